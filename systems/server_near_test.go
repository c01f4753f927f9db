package systems_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// Rewinding every character is the right answer.
func TestTheCharactersNearALineIncludeAllThatRewindingPutsThere(t *testing.T) {
	type point = mgl64.Vec3
	for name, bandwidth := range map[string]int{"a wide link": 0, "a narrow link": 4000} {
		t.Run(name, func(t *testing.T) {
			settings := components.DefaultSettings()
			settings.Blocks = true
			level := &collision.Level{Solid: collision.Must(collision.NewMesh(collision.Box(point{-500, -1, -500}, point{500, 0, 500})))}
			level.Bodies = []collision.Body{{
				Name: "ferry", Mesh: collision.Must(collision.NewMesh(collision.Box(point{-6, 0, -6}, point{6, 0.2, 6}))),
				Path: collision.Shuttle{From: point{-20, 0, 15}, To: point{20, 0, 15}, Period: 8 * time.Second, Spin: 30},
			}}
			m := harness.Start(t, harness.Config{Seed: 1, Server: &systems.Server{Limits: systems.Limits{Bandwidth: bandwidth}}, Plugins: func() []ecs.Plugin {
				return []ecs.Plugin{systems.Movement{Level: level, Settings: &settings}, scenery.Plugin{}}
			}})
			random := rand.New(rand.NewPCG(1, 2))
			about := func(reach float64) point { return point{reach * random.NormFloat64(), 0, reach * random.NormFloat64()} }
			ship, err := scenery.Build(m.App, scenery.Body{Size: point{14, 0.4, 14}, Position: point{0, 0, -12}})
			require.NoError(t, err)
			var players []*harness.Player
			var all, near []ecs.Entity
			for range 3 {
				p := m.Enter(harness.PlayerConfig{FPS: 45, Link: simlink.Conditions{RTT: 200 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.03}})
				players, all = append(players, p), append(all, p.OnServer())
			}
			for range 40 {
				all = append(all, m.Spawn(about(15).Add(point{0, 0.3, 0})))
			}
			var row []ecs.Entity
			for i := range 10 {
				row = append(row, m.Spawn(point{float64(2 * i), 0, 300}))
			}
			for beat := range 130 {
				for i, e := range all {
					way := about(8).Sub(ecs.Get[components.Movement](m.App, e).Position.Mul(0.3))
					input := ecs.Get[components.Input](m.App, e)
					if i < len(players) {
						input = harness.Own[components.Input](players[i])
					}
					if random.IntN(6) == 0 {
						input.Stick, input.Jump = mgl64.Vec2{way[0], way[2]}, random.IntN(3) == 0
					}
				}
				switch beat % 60 {
				case 10:
					require.NoError(t, scenery.Drive(m.App, ship, about(9), time.Second))
				case 20:
					players[beat/60%3].Link.Outage(700 * time.Millisecond)
				case 30, 45:
					require.NoError(t, m.Server.Teleport(all[random.IntN(len(all))], about(15).Add(point{0, 1, 0})))
				}
				m.Play(time.Duration(60+random.IntN(80)) * time.Millisecond)
				client, now := players[random.IntN(3)].ID(), m.Server.Time()
				proxyTime := now - time.Duration(random.Float64()*random.Float64()*float64(2*time.Second))
				for _, e := range all {
					pose, _, existed := m.Server.RewindFor(client, e, proxyTime, now+time.Duration(random.IntN(200)-100)*time.Millisecond)
					side := pose.Position.Add(point{pose.Capsule.Radius, random.Float64() * pose.Capsule.Height, 0})
					near = m.Server.AppendNearLine(near[:0], client, side.Add(point{0, 9, 1}), side.Sub(point{0, 9, 1}), 0, proxyTime)
					require.True(t, !existed || assert.Contains(t, near, e), "at beat %d, %v back", beat, now-proxyTime)
				}
			}
			near = m.Server.AppendNearLine(nil, 0, point{6, 1, 290}, point{6, 1, 310}, 0.1, m.Server.Time())
			assert.Equal(t, row[3:4], slices.DeleteFunc(near, func(e ecs.Entity) bool { return !slices.Contains(row, e) }))
		})
	}
}

// A viewer draws a character that has left a deck as if the deck still carried it, far outside the deck's own path.
func TestTheCharactersNearALineIncludeThoseThatLeaveDecksOrChangeSize(t *testing.T) {
	type point = mgl64.Vec3
	pad := collision.Must(collision.NewMesh(collision.Box(point{-1, 0, -1}, point{1, 0.2, 1})))
	for name, scene := range map[string]struct {
		path collision.Path
		// A piece of scenery is steered with these.
		velocity point
		spin     float64
		tucks    bool
	}{
		"a short shuttle":           {path: collision.Shuttle{From: point{-0.5, 0, 0}, To: point{0.5, 0, 0}, Period: 400 * time.Millisecond}},
		"a piston":                  {path: collision.Shuttle{To: point{0, 0.5, 0}, Period: 300 * time.Millisecond}},
		"a turntable":               {path: collision.Shuttle{From: point{-0.5, 0, 0}, To: point{0.5, 0, 0}, Period: 400 * time.Millisecond, Spin: 120}},
		"a piece that spins":        {spin: 120},
		"a piece that is shaken":    {velocity: point{9, 0, 0}},
		"a lift that starts late":   {path: collision.Shuttle{To: point{0, 3, 0}, Period: 2 * time.Second, Start: 2 * time.Second}},
		"a character that tucks up": {tucks: true},
	} {
		t.Run(name, func(t *testing.T) {
			level := &collision.Level{Solid: collision.Must(collision.NewMesh(collision.Box(point{-500, -7, -500}, point{500, -6, 500})))}
			if scene.path != nil {
				level.Bodies = []collision.Body{{Name: "pad", Mesh: pad, Path: scene.path}}
			}
			m := harness.Start(t, harness.Config{Seed: 1, Plugins: func() []ecs.Plugin {
				return []ecs.Plugin{systems.Movement{Level: level}, scenery.Plugin{}}
			}})
			m.Server.PrepareNearLine()
			steer := func(float64) {}
			if scene.path == nil && !scene.tucks {
				piece, err := scenery.Build(m.App, scenery.Body{Size: point{2, 0.2, 2}})
				require.NoError(t, err)
				steer = func(sign float64) {
					require.NoError(t, scenery.Steer(m.App, piece, scene.velocity.Mul(sign), scene.spin))
				}
			}
			random := rand.New(rand.NewPCG(1, 2))
			var all, near []ecs.Entity
			for beat := range 160 {
				steer(float64((beat+1)/2%2*2 - 1))
				if beat%8 == 0 && beat < 100 {
					all = append(all, m.Spawn(point{0, 0.6, 0}))
				}
				for _, e := range all {
					state, input := ecs.Get[components.Movement](m.App, e), ecs.Get[components.Input](m.App, e)
					if input.Jump = false; !scene.tucks && state.Grounded() && input.Stick == (mgl64.Vec2{}) && random.IntN(4) == 0 {
						input.Stick, input.Jump = mgl64.Vec2{random.NormFloat64(), random.NormFloat64()}, random.IntN(3) > 0
						state.Velocity = point{input.Stick[0], 0, input.Stick[1]}.Mul(8)
					}
					if scene.tucks && state.Grounded() && state.Capsule.Height > 1 {
						state.Capsule.Height, state.Position[1] = 1, state.Position[1]+state.Capsule.Height-1
						ecs.Get[components.Settings](m.App, e).Capsule = state.Capsule
					}
				}
				m.Play(50 * time.Millisecond)
				now := m.Server.Time()
				for _, e := range all {
					for range 8 {
						proxyTime := now - time.Duration(random.Float64()*float64(time.Second))
						pose, _, existed := m.Server.RewindFor(0, e, proxyTime, now+time.Duration(random.IntN(300)-100)*time.Millisecond)
						for _, part := range []point{pose.Position, pose.Position.Add(point{0, pose.Capsule.Height, 0})} {
							near = m.Server.AppendNearLine(near[:0], 0, part, part, 0, proxyTime)
							require.True(t, !existed || slices.Contains(near, e), "at beat %d, %v back, at %v", beat, now-proxyTime, part)
						}
					}
				}
			}
		})
	}
}
