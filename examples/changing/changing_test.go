package changing_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/changing"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

type vec = mgl64.Vec3

const ms = time.Millisecond

var north = mgl64.Vec2{0, -1}

// game has two players, 1 m apart along X, at 200 and 60 ms. Neither may ever be corrected.
type game struct {
	*harness.Test
	t          *testing.T
	slow, fast *harness.Player
}

func newGame(t *testing.T, plugins ...ecs.Plugin) *game {
	server := &systems.Server{Admit: func(a systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Position: vec{float64(a.Client) - 1.5, 0, 0}}, nil
	}}
	match := harness.Start(t, harness.Config{Server: server, Seed: 1, Plugins: func() []ecs.Plugin { return plugins }})
	join := func(roundTrip time.Duration, fps float64) *harness.Player {
		p := match.Enter(harness.PlayerConfig{Link: simlink.Conditions{RTT: roundTrip, Jitter: 15 * ms, Loss: 0.05}, FPS: fps})
		t.Cleanup(func() { assert.Empty(t, p.Corrections) })
		return p
	}
	g := &game{match, t, join(200*ms, 144), join(60*ms, 50)}
	g.Play(time.Second)
	return g
}

func (g *game) made(e ecs.Entity, err error) ecs.Entity {
	require.NoError(g.t, err)
	return e
}

func stick(p *harness.Player, way mgl64.Vec2) { harness.Own[components.Input](p).Stick = way }

func body(p *harness.Player) *components.Movement { return harness.Own[components.Movement](p) }

func TestTheyKeepTheRules(t *testing.T) {
	level := &collision.Level{Zones: []collision.Zone{
		{Name: "mud", Tag: changing.MudTag, Size: vec{4, 1, 4}},
		{Name: "pad", Tag: changing.PadTag, Size: vec{2, 1, 2}, Position: vec{3, 0, 0}, Data: [4]float32{0, 5}},
	}}
	var err error
	level.Solid, err = collision.NewMesh(collision.Box(vec{-500, -1, -500}, vec{500, 0, 500}))
	require.NoError(t, err)
	plugintest.Check(t, changing.JumpPads, plugintest.With(changing.Mud, changing.Crates), plugintest.Level(level, vec{}))
}

func TestMudSlowsUntilItIsGone(t *testing.T) {
	g := newGame(t, changing.Mud)
	stick(g.slow, north)
	g.Play(time.Second)
	splash := g.made(changing.Splash(g.App, body(g.slow).Position.Add(vec{0, 0, -3})))
	g.Play(time.Second)
	assert.InDelta(t, -3, body(g.slow).Velocity[2], 0.01)
	require.NoError(t, g.Server.Despawn(splash))
	g.Play(600 * ms)
	assert.InDelta(t, -5, body(g.slow).Velocity[2], 0.01)
}

func TestAThinPadThrowsOnceInALongFrame(t *testing.T) {
	g := newGame(t, changing.JumpPads, scenery.Plugin{})
	require.NoError(t, g.slow.SetFPS(8))
	g.made(scenery.Mark(g.App, collision.Zone{Tag: changing.PadTag, Position: vec{0, 0, -6}, Size: vec{4, 0.8, 0.01}, Data: [4]float32{0, 9, -5}}))
	entered, left := harness.Listen[scenery.Entered](g.App), harness.Listen[scenery.Left](g.slow.App)
	stick(g.slow, north)
	require.NoError(t, g.RunUntil(4*time.Second, func() bool { return body(g.slow).Position[1] > 3 }))
	g.Play(2 * time.Second)
	assert.Len(t, entered.Events, 1)
	assert.Len(t, left.Events, 1)
}

func TestOneOfTwoRivalsKeepsTheCoin(t *testing.T) {
	g := newGame(t, changing.Coins)
	coin := g.made(scenery.Mark(g.App, collision.Zone{Tag: changing.CoinTag, Shape: components.SphereShape, Position: vec{0, 1, -4}, Size: vec{1}}))
	takenBack := harness.Listen[changing.TakenBack](g.slow.App)
	stick(g.slow, north)
	stick(g.fast, north)
	require.NoError(t, g.RunUntil(3*time.Second, func() bool { return harness.Own[changing.Purse](g.slow).Coins == 1 }))
	assert.Zero(t, harness.OnServer[changing.Purse](g.slow).Coins, "it is taken before the server knows")
	g.Play(2 * time.Second)
	assert.Len(t, takenBack.Events, 1)
	for p, coins := range map[*harness.Player]int32{g.slow: 0, g.fast: 1} {
		assert.Equal(t, coins, harness.Own[changing.Purse](p).Coins)
		assert.Equal(t, coins, harness.OnServer[changing.Purse](p).Coins)
		assert.True(t, p.Sees(coin).IsZero())
	}
}

func TestABulletHitsJustWhenItTouchesOnTheVictimsScreen(t *testing.T) {
	g := newGame(t, changing.Hazards)
	victim, random := g.slow, rand.New(rand.NewPCG(1, 1))
	nearest, hits := map[components.NetID]float64{}, map[components.NetID]bool{}
	victim.AfterFrame = func(time.Duration) {
		foot, capsule := harness.Own[components.Shown](victim).Position, body(victim).Capsule
		ecs.Each(victim.App, func(e ecs.Entity, _ *components.Scenery) {
			pose, _ := scenery.PoseOf(victim.App, e)
			gap := math.Hypot(pose.Position[0]-foot[0], pose.Position[2]-foot[2]) - capsule.Radius - changing.BulletRadius
			if was, seen := nearest[systems.IDOf(victim.App, e)]; !seen || gap < was {
				nearest[systems.IDOf(victim.App, e)] = gap
			}
		})
	}
	ecs.On(g.App, func(who ecs.Entity, e scenery.Entered) { hits[e.ID] = hits[e.ID] || who == victim.OnServer() })
	count := 0
	for range 72 {
		stick(victim, mgl64.Vec2{float64(random.IntN(3) - 1), 0})
		at := harness.OnServer[components.Movement](victim).Position
		bullet := g.made(changing.Shoot(g.App, at.Add(vec{0, 1, -10}), vec{0, 0, 20}))
		id := systems.IDOf(g.App, bullet)
		g.Play(time.Second)
		require.NoError(t, g.Server.Despawn(bullet))
		if hits[id] {
			count++
			// The touch may lie between two frames.
			assert.Less(t, nearest[id], 0.02)
		} else {
			assert.Positive(t, nearest[id])
		}
	}
	assert.Greater(t, count, 10)
	assert.Less(t, count, 62)
}

func TestALiftComesWhenCalledAndDoesNotOvershoot(t *testing.T) {
	g := newGame(t, changing.Lift{Body: scenery.Body{Size: vec{4, 0.2, 4}, Position: vec{0, 5, -6}}})
	button := func(at vec, height float32) {
		g.made(scenery.Mark(g.App, collision.Zone{Tag: changing.ButtonTag, Position: at, Size: vec{2, 1, 1}, Data: [4]float32{height}}))
	}
	button(vec{}, 0.1)
	button(vec{0, 0, -5.5}, 6)
	g.Play(3 * time.Second)
	stick(g.slow, north)
	require.NoError(t, g.RunUntil(3*time.Second, func() bool { return body(g.slow).Position[2] < -5 }))
	stick(g.slow, mgl64.Vec2{})
	g.slow.AfterFrame = func(time.Duration) {
		require.True(t, body(g.slow).Grounded())
		require.Less(t, harness.Own[components.Shown](g.slow).Position[1], 6.11)
	}
	g.Play(4 * time.Second)
	assert.InDelta(t, 6.1, body(g.slow).Position[1], 0.005)
}

func TestRidersStayPutOnEveryScreenWhileOneSteers(t *testing.T) {
	settings := components.DefaultSettings()
	settings.Blocks = true
	g := newGame(t, changing.Ships, systems.Movement{Settings: &settings})
	ship := g.made(scenery.Build(g.App, scenery.Body{Tag: changing.ShipTag, Size: vec{8, 0.3, 14}, Position: vec{0, 0.16, 4}}))
	g.Play(time.Second)
	var worst, jerk float64
	for _, viewer := range []*harness.Player{g.slow, g.fast} {
		first, last := map[*harness.Player]vec{}, [2]vec{}
		frames := 0
		viewer.AfterFrame = func(dt time.Duration) {
			deck, _ := scenery.PoseOf(viewer.App, viewer.Sees(ship))
			for _, rider := range []*harness.Player{g.slow, g.fast} {
				place := deck.ToLocal(harness.Seen[components.Shown](viewer, rider.OnServer()).Position)
				if frames == 0 {
					first[rider] = place
				}
				worst = max(worst, exact.Distance(place, first[rider]))
			}
			if frames++; frames > 2 {
				jerk = max(jerk, exact.Len(deck.Position.Sub(last[1]).Sub(last[1].Sub(last[0])))/dt.Seconds())
			}
			last = [2]vec{last[1], deck.Position}
		}
	}
	for _, helm := range []changing.Helm{{Throttle: 1}, {Throttle: 1, Rudder: 1}, {Throttle: 1, Rudder: -1}, {Throttle: -1, Rudder: 1}} {
		*harness.Own[changing.Helm](g.slow) = helm
		g.Play(3 * time.Second)
	}
	t.Logf("riders stray %.3f m, and the deck's speed changes by %.2f m/s in a frame", worst, jerk)
	pose, _ := scenery.PoseOf(g.App, ship)
	assert.Greater(t, exact.Len(pose.Position), 40.0)
	assert.Less(t, worst, 0.03)
	assert.Less(t, jerk, 2.0)

	g.slow.AfterFrame, g.fast.AfterFrame = nil, nil
	g.fast.BeforeFrame = func(time.Duration) {
		way := exact.Normalize(harness.Seen[components.Shown](g.fast, g.slow.OnServer()).Position.Sub(harness.Own[components.Shown](g.fast).Position))
		stick(g.fast, mgl64.Vec2{way[0], way[2]})
	}
	g.Play(2 * time.Second)
	onDeck := func(p *harness.Player) vec {
		riding := harness.OnServer[components.Clock](p).Riding
		return collision.Pose{Position: riding.Position, Yaw: riding.Yaw}.ToLocal(harness.OnServer[components.Movement](p).Position)
	}
	assert.InDelta(t, 2*settings.Capsule.Radius, exact.Distance(onDeck(g.slow), onDeck(g.fast)), 0.06, "they block each other")
}

func TestTwoPushACrateUpToAWall(t *testing.T) {
	g := newGame(t, changing.Crates)
	crate := g.made(scenery.Build(g.App, scenery.Body{Tag: changing.CrateTag, Size: vec{2, 2, 2}, Position: vec{0, 1, -3}}))
	g.made(scenery.Build(g.App, scenery.Body{Size: vec{9, 3, 1}, Position: vec{0, 1, -15}}))
	stick(g.slow, north)
	stick(g.fast, north)
	g.Play(3 * time.Second)
	pose, _ := scenery.PoseOf(g.App, crate)
	assert.InDelta(t, -2*changing.CrateSpeed, pose.Velocity[2], 0.01)
	g.Play(6 * time.Second)
	pose, _ = scenery.PoseOf(g.App, crate)
	assert.InDelta(t, -13.5, pose.Position[2], 0.16)
	assert.InDelta(t, pose.Position[2]+1+body(g.slow).Capsule.Radius, body(g.slow).Position[2], 0.01)
}
