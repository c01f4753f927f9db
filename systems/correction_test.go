package systems_test

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func TestAnImmediateEffectCostsOneCorrection(t *testing.T) {
	for _, link := range []simlink.Conditions{{}, lagged, rough, {RTT: 400 * ms, Jitter: 40 * ms, Loss: 0.15}} {
		p := newGame(t, nil, gears).join(link, 144)
		p.input().Stick = forward
		p.game.run(second)
		apply(p, freeze{1500 * ms}, systems.Immediate())
		p.game.run(second)
		assert.Zero(t, p.state().Velocity)
		p.game.run(2 * second)
		assert.InDelta(t, 5, exact.Len(p.state().Velocity), 1e-9, "it ends with no word from the server")
		p.restsInAgreement(1)
		assert.Equal(t, systems.CauseEffect, p.Corrections[0].Causes)
	}
}

func TestAPlantedDesyncIsReportedWithItsMoveAndField(t *testing.T) {
	type tally struct{ Sound, Count int32 }
	var shared int32 // both ends count in it, so they disagree
	leaky := ecs.Func("leaky", func(app *ecs.App) error {
		state := systems.Predicted[tally](app)
		return systems.OnMove(app, systems.Abilities, "leaky", func(m *systems.Move) {
			if m.Input.Jump {
				shared++
				*state.Of(m) = tally{7, shared}
			}
		})
	})
	p := newGame(t, nil, leaky).join(lagged, 60)
	p.game.run(second)
	p.input().Jump = true
	p.nextFrame()
	move := newestMove(p)
	p.restsInAgreement(1)
	require.Len(t, p.Corrections, 1)
	report := p.Corrections[0]
	assert.Equal(t, move, report.Move)
	assert.Zero(t, report.Causes)
	assert.Equal(t, []systems.Difference{{Field: "systems_test.tally.Count", Owner: "1", Server: "2"}}, report.Differences)
	assert.Contains(t, report.String(), "desync at move")
}

func TestWritesFromOutsideAreCorrectedAndExplained(t *testing.T) {
	p := newGame(t, nil).join(lagged, 144)
	p.game.run(second)
	onServer[components.Settings](p).Gait.Speed = 2
	p.input().Stick = forward
	p.game.run(second)
	assert.InDelta(t, 2, exact.Len(p.state().Velocity), 1e-9)
	p.restsInAgreement(1)
	assert.Equal(t, systems.CauseServerWrite, p.Corrections[0].Causes)
	assert.Equal(t, "components.Settings.Gait.Speed", p.Corrections[0].Differences[0].Field)

	p.state().Position[0] += 3
	p.restsInAgreement(2)
	assert.Equal(t, systems.CauseOwnerWrite, p.Corrections[1].Causes)
	assert.Zero(t, p.state().Position[0])
}

func TestBadSettingsAndNaNAreNamedAndSurvived(t *testing.T) {
	type fuel struct{ Litres float64 }
	tank := ecs.Func("tank", func(app *ecs.App) error {
		systems.Predicted[fuel](app).Default(fuel{40})
		return nil
	})
	p := newGame(t, nil, tank).join(lagged, 144)
	onServer[components.Settings](p).Gravity = -1
	require.ErrorContains(t, p.game.Run(second), "Gravity is -1")
	p.restsInAgreement(0)

	onServer[fuel](p).Litres = math.NaN()
	require.ErrorContains(t, p.game.Run(second), "fuel.Litres became NaN")
	p.restsInAgreement(1)
	assert.Equal(t, fuel{40}, *onServer[fuel](p))
}

func TestHooksRunAtTheirMoments(t *testing.T) {
	type note struct{ Gear uint8 }
	var log []string
	var p player
	hooks := ecs.Func("hooks", func(app *ecs.App) error {
		state := systems.Predicted[gearState](app)
		response := systems.Response(app, func(m *systems.Move) note { return note{state.Of(m).Gear + 100} })
		_ = systems.OnClaim(app, "claim", func(m *systems.Move, claim systems.Claim) {
			if len(log) == 0 {
				assert.InDelta(t, 2, claim.Position[0]-m.State.Position[0], 1e-3, "after the move, with the owner's result")
				log = append(log, "claim")
			}
		})
		_ = systems.OnCorrection(app, "correction", func(m *systems.Move) {
			assert.Zero(t, m.State.Position[0], "the server's state is in place")
			assert.Greater(t, m.State.Position[2], p.serverState().Position[2], "and nothing is replayed yet")
			assert.Equal(t, note{100}, response.Of(m))
			assert.Zero(t, m.Delta)
			log = append(log, "correction")
		})
		return systems.AfterReplay(app, "replayed", func(m *systems.Move, replay systems.Replay) {
			assert.Equal(t, mgl64.Vec3{2, 0, 0}, replay.Before.Sub(m.State.Position))
			assert.Equal(t, note{100}, response.Of(m))
			log = append(log, "replayed")
		})
	})
	p = newGame(t, nil, gears, hooks).join(lagged, 144)
	ecs.On(p.App, func(ecs.Entity, systems.Corrected) { log = append(log, "event") })
	p.input().Stick = forward
	p.game.run(second)
	require.Empty(t, log, "none runs while the two agree")
	p.state().Position[0] += 2
	p.game.run(second)
	assert.Equal(t, []string{"claim", "correction", "replayed", "event"}, log)
}

func TestAnErrorCheckForcesACorrection(t *testing.T) {
	var force bool
	var checks int
	check := ecs.Func("check", func(app *ecs.App) error {
		return systems.OnCheck(app, "check", func(*systems.Move, systems.Claim) (wrong bool) {
			checks++
			wrong, force = force, false
			return wrong
		})
	})
	p := newGame(t, nil, check).join(lagged, 144)
	p.restsInAgreement(0)
	assert.InDelta(t, 180, checks, 10)
	force = true
	p.restsInAgreement(1)
	require.Len(t, p.Corrections, 1)
	assert.Equal(t, systems.CauseCheck, p.Corrections[0].Causes)
	assert.Empty(t, p.Corrections[0].Differences)
}

func TestAStateTooLargeForADatagramIsCorrected(t *testing.T) {
	type atlas struct{ Cells [600]float64 }
	big := ecs.Func("big", func(app *ecs.App) error {
		systems.Predicted[atlas](app)
		return nil
	})
	p := newGame(t, nil, big).join(rough, 144)
	p.brawl(1)
	for i := range onServer[atlas](p).Cells {
		onServer[atlas](p).Cells[i] = math.Sqrt(float64(i))
	}
	p.game.run(2 * second)
	p.restsInAgreement(1)
	assert.Equal(t, *onServer[atlas](p), *own[atlas](p))
}

// hops records how far a position moves in each of a player's frames.
func hops(p player, position func() mgl64.Vec3) *[]float64 {
	var list []float64
	last, earlier := position(), p.AfterFrame
	p.AfterFrame = func(dt time.Duration) {
		if earlier != nil {
			earlier(dt)
		}
		list, last = append(list, exact.Distance(last, position())), position()
	}
	return &list
}

func largest(list []float64) (most float64) {
	for _, v := range list {
		most = max(most, v)
	}
	return most
}

func TestACorrectionIsSmoothedOutsideTheSimulation(t *testing.T) {
	for _, off := range []bool{false, true} {
		p := newGame(t, nil, gears).joinAs(harness.PlayerConfig{Link: lagged, Client: &systems.Client{NoSmoothing: off}})
		p.input().Stick = forward
		p.game.run(second)
		simulated := hops(p, func() mgl64.Vec3 { return p.state().Position })
		drawn := hops(p, func() mgl64.Vec3 { return own[components.Shown](p).Position })
		apply(p, freeze{2 * second}, systems.Immediate())
		p.game.run(second)
		assert.Greater(t, largest(*simulated), 0.7)
		if off {
			assert.Equal(t, *simulated, *drawn)
		} else {
			assert.Less(t, largest(*drawn), 0.08)
		}
		assert.Equal(t, p.state().Position, own[components.Shown](p).Position)
	}
}

func TestEventsAreDeliveredOnceThroughReplays(t *testing.T) {
	g := newGame(t, nil, gears)
	p, viewer := g.join(rough, 240), g.watch(rough, 50)
	mine, servers, viewers := heard[shifted](p.App), heard[shifted](g.App), heard[shifted](viewer.App)
	retracted := heard[systems.Retracted[shifted]](p.App)
	var want []shifted
	for gear := range uint8(40) {
		own[gearInput](p).Shift, want = true, append(want, shifted{gear + 1})
		apply(p, throw{mgl64.Vec3{1, 0, 0}}, systems.Immediate())
		g.run(70 * ms)
	}
	g.run(second)
	assert.Greater(t, len(p.Corrections), 20)
	assert.Equal(t, want, *mine)
	assert.Equal(t, want, *servers)
	assert.Equal(t, want, *viewers)
	assert.Empty(t, *retracted)
}

func TestAnEventThatDidNotHappenIsRetracted(t *testing.T) {
	g := newGame(t, nil, gears)
	p := g.join(lagged, 144)
	mine, retracted := heard[shifted](p.App), heard[systems.Retracted[shifted]](p.App)
	own[gearInput](p).Shift = true
	apply(p, freeze{second}, systems.Immediate())
	p.restsInAgreement(1)
	assert.Equal(t, []shifted{{1}}, *mine)
	assert.Equal(t, []systems.Retracted[shifted]{{Event: shifted{1}}}, *retracted)

	own[gearInput](p).Shift = true
	p.restsInAgreement(1)
	assert.Equal(t, []shifted{{1}, {1}}, *mine, "its number is free again")
}

func TestAServerEventAheadOfAPredictedOneIsNotMistakenForIt(t *testing.T) {
	g := newGame(t, nil, gears)
	p := g.join(lagged, 144)
	mine, retracted := heard[shifted](p.App), heard[systems.Retracted[shifted]](p.App)
	own[gearInput](p).Shift = true
	apply(p, setGear{9}, systems.Immediate())
	p.restsInAgreement(1)
	assert.Equal(t, []shifted{{1}, {9}}, *mine)
	assert.Empty(t, *retracted)
}

func TestShufflingPluginsChangesNothing(t *testing.T) {
	type trail struct{ Value uint64 }
	stir := func(name string, factor uint64) ecs.Plugin {
		return ecs.Func(name, func(app *ecs.App) error {
			state := systems.Predicted[trail](app)
			return systems.OnMove(app, systems.Abilities, name, func(m *systems.Move) {
				state.Of(m).Value = state.Of(m).Value*factor + 1 // order matters to this
				m.SetGait(components.Gait{Speed: float64(factor), Acceleration: 20, Braking: 20}, 1)
			})
		})
	}
	plugins := []ecs.Plugin{stir("a", 3), stir("b", 5), stir("c", 7), gears, systems.Movement{}}
	play := func(order ...int) (string, trail, components.Movement) {
		turn := 0
		match, err := harness.New(harness.Config{Plugins: func() (list []ecs.Plugin) {
			turn++ // the client gets yet another order
			for i := range order {
				list = append(list, plugins[order[(i+turn)%len(order)]])
			}
			return list
		}})
		require.NoError(t, err)
		p := game{match, t}.join(rough, 144)
		p.brawl(1)
		p.game.run(2 * second)
		p.restsInAgreement(0)
		return match.App.Schedule(), *onServer[trail](p), *p.state()
	}
	schedule, value, state := play(0, 1, 2, 3, 4)
	for _, order := range [][]int{{4, 3, 2, 1, 0}, {2, 0, 4, 1, 3}} {
		otherSchedule, otherValue, otherState := play(order...)
		assert.Equal(t, schedule, otherSchedule)
		assert.Equal(t, value, otherValue)
		assert.Equal(t, state, otherState)
	}
}

func TestOneCharactersFaultStopsNobodysSnapshots(t *testing.T) {
	g := newGame(t, nil)
	broken, runner, viewer := g.spawn(mgl64.Vec3{}), g.spawn(mgl64.Vec3{}), g.watch(lagged, 60)
	ecs.Get[components.Input](g.App, runner).Stick = east
	require.NoError(t, g.App.AddSystem(ecs.Input, "break", func(time.Duration) error {
		ecs.Get[components.Settings](g.App, broken).Gravity = math.NaN()
		return nil
	}))
	for range 120 {
		require.ErrorContains(t, g.Run(second), "Gravity is NaN")
	}
	assert.Greater(t, seen[components.Shown](viewer, runner).Position[0], 5.0)
}

func TestACorrectionArrivesWithMoreFramesInFlightThanMovesAreSaved(t *testing.T) {
	for fps, rtt := range map[float64]time.Duration{1500: 900 * ms, 4000: 300 * ms} {
		g := newGame(t, nil, gears)
		p := g.joinAs(harness.PlayerConfig{Link: simlink.Conditions{RTT: rtt}, FPS: fps, Client: &systems.Client{NoCombining: true}})
		p.input().Stick = forward
		g.run(second)
		apply(p, freeze{300 * ms}, systems.Immediate())
		p.restsInAgreement(1)
	}
}
