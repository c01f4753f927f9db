package scenery_test

import (
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/state/books"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

// harbour is a match over a floor at y = 0, whose clients see only 20 m.
type harbour struct {
	*harness.Test
	t     testing.TB
	spawn func() vec
}

func newHarbour(t testing.TB, plugins ...ecs.Plugin) *harbour {
	h := &harbour{t: t, spawn: func() vec { return vec{} }}
	server := &systems.Server{Interest: systems.Interest{Radius: 20}, Admit: func(systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Position: h.spawn()}, nil
	}}
	h.Test = harness.Start(t, harness.Config{Seed: 3, Server: server, Plugins: func() []ecs.Plugin { return append([]ecs.Plugin{scenery.Plugin{}}, plugins...) }})
	return h
}

func (h *harbour) join(rtt time.Duration) *harness.Player {
	return h.Enter(harness.PlayerConfig{FPS: 50, Link: simlink.Conditions{RTT: rtt, Jitter: 15 * ms, Loss: 0.05}})
}

// pen builds a floor of 3 m a side with its top at a place, and four thin walls round it.
func (h *harbour) pen(at vec) []ecs.Entity {
	parts := []ecs.Entity{build(h.t, h.App, vec{3, 0.2, 3}, at.Add(vec{0, -0.1, 0}))}
	for _, side := range []float64{-1.5, 1.5} {
		parts = append(parts, build(h.t, h.App, vec{0.1, 3, 3}, at.Add(vec{side, 1.5, 0})), build(h.t, h.App, vec{3, 3, 0.1}, at.Add(vec{0, 1.5, side})))
	}
	return parts
}

func (h *harbour) steerAll(parts []ecs.Entity, velocity vec) {
	for _, e := range parts {
		require.NoError(h.t, scenery.Steer(h.App, e, velocity, 0))
	}
}

func (h *harbour) topOf(floor ecs.Entity) vec {
	pose, _ := scenery.PoseOf(h.App, floor)
	return pose.Position.Add(vec{0, 0.1, 0})
}

// staysIn plays on with the player pressing against each wall, and requires it to end in the pen and never be below it.
func (h *harbour) staysIn(p *harness.Player, floor ecs.Entity) {
	for step := range 80 {
		way := exact.Forward(float64(90 * (step / 20)))
		if input := harness.Own[components.Input](p); input != nil {
			input.Stick = mgl64.Vec2{way[0], way[2]}
		}
		h.Play(50 * ms)
		require.Greater(h.t, harness.OnServer[components.Movement](p).Position[1], h.topOf(floor)[1]-0.01)
	}
	deck, _ := scenery.DeckOf(h.App, p.OnServer())
	assert.Equal(h.t, floor, deck)
	for _, c := range p.Corrections {
		assert.Equal(h.t, systems.CauseTeleport, c.Causes)
	}
}

func TestArrivingLandsInsideThePen(t *testing.T) {
	far := vec{700, 30, 0}
	for _, speed := range []float64{0, 30} {
		for _, height := range []float64{0, 1.2} {
			for _, how := range []string{"join", "teleport", "respawn"} {
				t.Run(fmt.Sprintf("%s at %g m/s from %g m up", how, speed, height), func(t *testing.T) {
					h := newHarbour(t)
					parts := h.pen(far)
					h.steerAll(parts, vec{0, 0, speed})
					place := func() vec { return h.topOf(parts[0]).Add(vec{0, height, 0}) }
					if how == "join" {
						h.spawn = place
					}
					p := h.join(300 * ms)
					harness.Own[components.Input](p).Stick = north
					h.Play(time.Second)
					switch how {
					case "teleport":
						require.NoError(t, h.Server.Teleport(p.OnServer(), place()))
					case "respawn":
						require.NoError(t, h.Server.Respawn(p.OnServer(), place(), 0))
					}
					h.staysIn(p, parts[0])
				})
			}
		}
	}
}

func TestAPenThatIsBuiltInTheTickOfATeleportHolds(t *testing.T) {
	for _, buildFirst := range []bool{true, false} {
		h, at := newHarbour(t), vec{3, 30, 0}
		p := h.join(300 * ms)
		harness.Own[components.Input](p).Stick = north
		h.Play(time.Second)
		var parts []ecs.Entity
		if buildFirst {
			parts = h.pen(at)
		}
		require.NoError(t, h.Server.Teleport(p.OnServer(), at))
		if !buildFirst {
			parts = h.pen(at)
		}
		h.staysIn(p, parts[0])
	}
}

func TestAShipOfManyPiecesKeepsItsRiderWhenItStartsAndStopsDead(t *testing.T) {
	h := newHarbour(t)
	parts := h.pen(vec{0, 30, 0})
	h.spawn = func() vec { return h.topOf(parts[0]) }
	p := h.join(200 * ms)
	for _, velocity := range []vec{{20, 0, 0}, {}, {0, 3, -15}, {0, 0, 15}, {}} {
		h.steerAll(parts, velocity)
		h.Play(time.Second)
	}
	h.staysIn(p, parts[0])
}

type blink struct {
	Go bool `net:"press"`
}

func TestAStepsTeleportWaitsForSceneryThatItsOwnerHasNotSeen(t *testing.T) {
	far := vec{700, 30, 0}
	h := newHarbour(t, ecs.Func("blink", func(app *ecs.App) error {
		input := systems.Input[blink](app)
		return systems.OnMove(app, systems.Abilities, "blink", func(m *systems.Move) {
			if input.Of(m).Go {
				m.Teleport(far)
			}
		})
	}))
	parts, p := h.pen(far), h.join(200*ms)
	h.Play(time.Second)
	require.True(t, p.Sees(parts[0]).IsZero())
	harness.Own[blink](p).Go = true
	h.Play(200 * ms)
	h.staysIn(p, parts[0])
	assert.Empty(t, p.Corrections)
}

func TestAMoveThatIsLongerThanAllItsOwnerKnowsStopsAtAWallBeyond(t *testing.T) {
	h := newHarbour(t, ecs.Func("leap", func(app *ecs.App) error {
		return systems.OnMove(app, systems.Abilities, "leap", func(m *systems.Move) {
			if m.Input.JumpHeld {
				m.Shift(vec{0, 0, -400})
			}
		})
	}))
	build(t, h.App, vec{9, 9, 0.1}, vec{0, 0, -300})
	p := h.join(200 * ms)
	harness.Own[components.Input](p).JumpHeld = true
	h.Play(2 * time.Second)
	assert.InDelta(t, -299.95+0.34, harness.OnServer[components.Movement](p).Position[2], 0.01)
	assert.Empty(t, p.Corrections)
}

func TestChangeLevelRemovesOldSceneryAndKeepsWhatIsBuiltNext(t *testing.T) {
	h := newHarbour(t)
	old, p := h.pen(vec{0, 1, 0}), h.join(100*ms)
	next := &collision.Level{Solid: meshOf(pit)}
	p.Client.LoadLevel = func(string) (*collision.Level, error) { return next, nil }
	despawned := harness.Listen[systems.Despawned](h.App)
	require.NoError(t, h.Server.ChangeLevel("next", next))
	require.ErrorContains(t, scenery.Steer(h.App, old[0], vec{1, 0, 0}, 0), "no body or zone")
	parts := h.pen(vec{1, 9, 0})
	require.NoError(t, h.Server.Respawn(p.OnServer(), h.topOf(parts[0]), 0))
	h.staysIn(p, parts[0])
	assert.ElementsMatch(t, old, despawned.Who)
	assert.Equal(t, piecesIn(h.App), piecesIn(p.App))
	assert.Len(t, piecesIn(p.App), len(parts))
}

func TestOneRoundWhomManyBlocksAreBuiltEndsOutsideThem(t *testing.T) {
	h := newHarbour(t)
	p := h.join(150 * ms)
	for i := range 8 * 8 * 8 {
		build(t, h.App, vec{0.5, 0.5, 0.5}, vec{float64(i%8)/2 - 1.75, float64(i/64)/2 + 0.25, float64(i/8%8)/2 - 1.75})
	}
	h.Play(2 * time.Second)
	at := harness.OnServer[components.Movement](p).Position
	assert.InDelta(t, 2.34, max(math.Abs(at[0]), math.Abs(at[2])), 0.5)
	assert.Greater(t, max(math.Abs(at[0]), math.Abs(at[2])), 2.33)
	assert.Empty(t, p.Corrections)
}

func TestARampThatIsHeardOfLateIsClimbedSmoothlyOnScreen(t *testing.T) {
	ramp := meshOf(collision.Must(collision.Ramp(vec{}, vec{0, 3, -4}, 4)))
	d := duel.New(t, rough, scenery.Plugin{Meshes: []*collision.Mesh{ramp}})
	d.Input().Stick = north
	d.Play(1)
	_, err := scenery.Build(d.App, scenery.Body{Mesh: ramp, Position: d.ServerBody().Position.Add(vec{0, 0, -0.4})})
	require.NoError(t, err)
	var drawn, simulated float64
	lastDrawn, last := duel.Own[components.Shown](d).Position, d.Body().Position
	d.Owner.AfterFrame = func(time.Duration) {
		drawn, simulated = max(drawn, exact.Distance(lastDrawn, duel.Own[components.Shown](d).Position)), max(simulated, exact.Distance(last, d.Body().Position))
		lastDrawn, last = duel.Own[components.Shown](d).Position, d.Body().Position
	}
	d.Play(0.6)
	assert.Greater(t, simulated, 0.3)
	assert.Less(t, drawn, 0.12)
}

func TestASaveComesBackAboardEvenOnARestartedServer(t *testing.T) {
	for _, hops := range []bool{false, true} {
		first := newHarbour(t)
		parts := first.pen(vec{0, 30, 0})
		first.spawn = func() vec { return first.topOf(parts[0]) }
		sailor := first.join(100 * ms)
		first.steerAll(parts, vec{15, 0, 0})
		first.Play(time.Second)
		harness.Own[components.Input](sailor).Jump = hops
		first.Play(300 * ms)
		data, err := save.Character(first.App, sailor.OnServer())
		require.NoError(t, err)

		second := newHarbour(t)
		second.pen(vec{0, 60, 0})
		parts = second.pen(first.topOf(parts[0]))
		second.steerAll(parts, vec{0, 0, -9})
		p := second.join(200 * ms)
		saved, err := save.Open(second.App, data)
		require.NoError(t, err)
		second.Play(time.Second)
		require.NoError(t, saved.Restore(p.OnServer()))
		second.staysIn(p, parts[0])
	}
}

func TestASwimmerGoesAlongWithAPoolAboardButNotWithATide(t *testing.T) {
	swim := func(ship, water vec, spin float64) vec {
		h := newHarbour(t)
		deck := build(t, h.App, vec{12, 0.2, 12}, vec{0, 9.9, 0})
		pool, err := scenery.Mark(h.App, collision.Zone{Size: vec{12, 8, 3}, Position: vec{0, 10, 0}, Water: true})
		require.NoError(t, err)
		h.spawn = func() vec { return vec{4, 11, 0} }
		p := h.join(200 * ms)
		h.Play(time.Second)
		require.NoError(t, errors.Join(scenery.Steer(h.App, deck, ship, spin), scenery.Steer(h.App, pool, water, spin)))
		h.Play(3 * time.Second)
		state, clock := harness.OnServer[components.Movement](p), harness.OnServer[components.Clock](p)
		assert.Equal(t, components.Swimming, state.Mode)
		assert.Empty(t, p.Corrections)
		return h.Server.LevelAt(clock.World).Body(int(ecs.Get[components.Scenery](h.App, deck).Number) - 1).Path.At(clock.World).ToLocal(state.Position)
	}
	want := swim(vec{}, vec{}, 0)
	assert.InDelta(t, 0, exact.Distance(want, swim(vec{12, 1, 0}, vec{12, 1, 0}, 30)), 0.01)
	assert.InDelta(t, 0, exact.Distance(want, swim(vec{}, vec{1, 0.2, 0}, 0)), 0.01)
}

func isWaiting(p *harness.Player) bool { return harness.Own[books.Books](p).Arrival.Waited > 0 }

func TestAPressDuringAWaitIsKept(t *testing.T) {
	h := newHarbour(t)
	h.pen(vec{700, 30, 0})
	h.spawn = func() vec { return vec{700, 30, 0} }
	p := h.join(200 * ms)
	for i := range 3000 {
		build(t, h.App, vec{0.01, 0.01, 0.01}, vec{float64(i%50) / 50, 29.5, float64(i/50) / 60})
	}
	floor := h.pen(vec{0, 30, 0})[0]
	jumps := harness.Listen[systems.Jumped](h.App)
	require.NoError(t, h.Server.Teleport(p.OnServer(), h.topOf(floor)))
	require.NoError(t, h.RunUntil(time.Second, func() bool { return isWaiting(p) }))
	harness.Own[components.Input](p).Jump = true
	h.Play(2 * time.Second)
	assert.Len(t, jumps.Events, 1)
}

func TestATeleportDoesNotWaitForPiecesThatAreFarOrOnlySteered(t *testing.T) {
	h := newHarbour(t)
	steered, p := []ecs.Entity{build(t, h.App, vec{1, 1, 1}, vec{6, 0, 0})}, h.join(200*ms)
	p.AfterFrame = func(time.Duration) { require.False(t, isWaiting(p)) }
	for tick := range 120 {
		h.steerAll(steered, exact.Forward(float64(tick)))
		if build(t, h.App, vec{1, 1, 1}, vec{40, float64(tick), 0}); tick == 60 {
			require.NoError(t, h.Server.Teleport(p.OnServer(), vec{0, 0, 3}))
		}
		h.Play(time.Second / 60)
	}
	assert.InDelta(t, 3, harness.Own[components.Movement](p).Position[2], 1e-9)
}
