package systems_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func TestInputActsInItsOwnFrame(t *testing.T) {
	p := newGame(t, nil).join(lagged, 144)
	p.input().Stick = forward
	p.nextFrame()
	assert.Negative(t, p.state().Position[2])
	assert.Zero(t, p.serverState().Position[2])
	assert.Equal(t, components.Predicted, *own[components.Role](p))
	assert.Equal(t, components.Authority, *onServer[components.Role](p))
}

func TestPredictionNeedsNoCorrectionOnAnyLink(t *testing.T) {
	awful := simlink.Conditions{RTT: 250 * ms, Jitter: 50 * ms, Loss: 0.2, Duplicates: 0.1}
	for _, link := range []simlink.Conditions{{}, lagged, rough, awful} {
		for _, fps := range []float64{30, 60, 144, 1000} {
			if link == awful && fps == 30 {
				continue // a run of losses there outlasts the time balance
			}
			t.Run(fmt.Sprint(link, fps), func(t *testing.T) {
				g := newGame(t, nil, gears)
				p := g.join(link, fps)
				ownJumps, serverJumps := heard[systems.Jumped](p.App), heard[systems.Jumped](g.App)
				p.brawl(3)
				g.run(20 * second)
				p.restsInAgreement(0)
				assert.NotEmpty(t, *ownJumps)
				assert.Len(t, *serverJumps, len(*ownJumps))
				assert.Zero(t, p.Client.Stats().Malformed+p.serverStats().Malformed)
			})
		}
	}
}

func TestCombiningSendsFewerMovesForTheSameOutcome(t *testing.T) {
	play := func(noCombining bool) (moves uint64, end mgl64.Vec3) {
		g := newGame(t, nil)
		p := g.joinAs(harness.PlayerConfig{Link: lagged, FPS: 240, Client: &systems.Client{NoCombining: noCombining}})
		p.nextFrame()
		p.input().Stick = forward
		p.BeforeFrame = func(dt time.Duration) { p.input().Yaw += 40 * dt.Seconds() }
		g.run(3 * second)
		moves = p.Client.Stats().Moves
		assert.InDelta(t, 60, float64(p.Client.Stats().PacketsOut)/3, 10)
		p.restsInAgreement(0)
		return moves, p.state().Position
	}
	combined, there := play(false)
	separate, here := play(true)
	assert.InDelta(t, 60, float64(combined)/3, 4)
	assert.InDelta(t, 240, float64(separate)/3, 12)
	assert.Less(t, exact.Distance(there, here), 0.005)
}

func TestDistanceDoesNotDependOnFrameRate(t *testing.T) {
	var distances []float64
	for _, fps := range []float64{5, 20, 60, 2000, 10000} {
		p := newGame(t, nil).join(simlink.Conditions{}, fps)
		p.nextFrame()
		p.input().Stick = forward
		p.game.run(4 * second)
		p.restsInAgreement(0)
		distances = append(distances, -p.state().Position[2])
	}
	for _, distance := range distances {
		assert.InEpsilon(t, distances[0], distance, 0.005)
	}
}

func TestAPressActsOnceHoweverFramesFall(t *testing.T) {
	for _, fps := range []float64{5, 500, 20000} {
		g := newGame(t, nil, gears)
		p := g.join(lagged, fps)
		for range 10 {
			own[gearInput](p).Shift = true
			g.run(403 * ms)
		}
		p.restsInAgreement(0)
		assert.EqualValues(t, 10, onServer[gearState](p).Gear, "at %v fps", fps)
	}
}

// sentAtOnce reports whether the frame after a change sends a packet, just after one has gone.
func sentAtOnce(p player, change func()) bool {
	for sent := p.Client.Stats().PacketsOut; p.Client.Stats().PacketsOut == sent; {
		p.nextFrame()
	}
	p.nextFrame()
	before := p.Client.Stats().PacketsOut
	change()
	p.nextFrame()
	return p.Client.Stats().PacketsOut > before
}

func TestAStateChangeIsSentInItsFrame(t *testing.T) {
	p := newGame(t, nil, gears).join(lagged, 1000)
	assert.False(t, sentAtOnce(p, func() {}))
	assert.False(t, sentAtOnce(p, func() { p.input().Yaw = 40 }), "the view")
	assert.False(t, sentAtOnce(p, func() { own[gearInput](p).Lean = 1 }), "a float")
	assert.True(t, sentAtOnce(p, func() { own[gearInput](p).Boost = true }), "a bool in state")
	assert.True(t, sentAtOnce(p, func() { own[gearInput](p).Shift = true }), "a press")
	p.restsInAgreement(0)
	assert.True(t, sentAtOnce(p, func() { p.state().Position[0]++ }), "a write from outside")
}

func TestPluginsDecideWhatMayWaitOrCombine(t *testing.T) {
	type mood struct{ Level int8 }
	options := ecs.Func("options", func(app *ecs.App) error {
		input := systems.Input[gearInput](app).CombineWhen(func(first, next *gearInput) bool { return next.Lean >= first.Lean })
		systems.Predicted[gearState](app).DelayWhen(func(before, after *gearState) bool { return before.Lean >= 0 || after.Lean < 0 })
		moods := systems.Input[mood](app)
		return systems.OnMove(app, systems.Abilities, "options", func(m *systems.Move) {
			if moods.Of(m).Level > 0 && input.Of(m).Lean == 0 {
				m.Seal()
			}
		})
	})
	p := newGame(t, nil, gears, options).join(lagged, 1000)
	combines := func(lean float64) bool {
		var before int
		sentAtOnce(p, func() { before, own[gearInput](p).Lean = int(newestMove(p)), lean })
		return int(newestMove(p)) == before
	}
	assert.True(t, combines(0.5))
	assert.False(t, combines(-1))
	assert.True(t, sentAtOnce(p, func() { own[gearInput](p).Lean = 0 }), "DelayWhen")
	assert.True(t, sentAtOnce(p, func() { own[mood](p).Level = 1 }), "Seal")
	p.restsInAgreement(0)
}

func newestMove(p player) int64 {
	moves := p.Client.SavedMoves()
	return moves[len(moves)-1].Number
}

func TestInputIsQuantizedBeforeTheOwnerSimulatesIt(t *testing.T) {
	p := newGame(t, nil, gears).join(lagged, 144)
	for written, simulated := range map[float64]float64{0.3: 0.25, -7: -1, math.Inf(1): 1, math.NaN(): 0} {
		own[gearInput](p).Lean = written
		p.nextFrame()
		assert.Equal(t, simulated, own[gearState](p).Lean)
	}
	*p.input() = components.Input{Stick: mgl64.Vec2{30, -40}, Yaw: 450, Pitch: 200}
	p.game.run(second)
	assert.InDelta(t, 0, exact.Distance(mgl64.Vec3{3, 0, -4}, p.serverState().Velocity), 1e-3)
	assert.Equal(t, [2]float64{90, 90}, [2]float64{p.serverState().ViewYaw, p.serverState().ViewPitch})
	assert.Equal(t, mgl64.Vec2{0.6, -0.8}, onServer[components.Input](p).Stick, "the server's game sees the input")

	*p.input() = components.Input{Stick: mgl64.Vec2{math.NaN(), math.Inf(1)}, Yaw: math.Inf(1), Pitch: math.NaN()}
	p.game.run(second)
	p.restsInAgreement(0)
}

func TestACustomCodecCarriesInput(t *testing.T) {
	type aim struct{ Range float64 }
	type aimed struct{ Range float64 }
	plugin := func(limit uint64) ecs.Plugin {
		return ecs.Func("aim", func(app *ecs.App) error {
			input := systems.Input[aim](app).Codec(40,
				func(w *net.BitWriter, in *aim) { w.Bits(uint64(math.Sqrt(in.Range)), 40) },
				func(r *net.BitReader, in *aim) {
					root := r.Bits(40)
					if in.Range = float64(root) * float64(root); root > limit {
						r.Fail(assert.AnError)
					}
				})
			state := systems.Predicted[aimed](app)
			return systems.OnMove(app, systems.Abilities, "aim", func(m *systems.Move) { state.Of(m).Range = input.Of(m).Range })
		})
	}
	p := newGame(t, nil, plugin(1<<36)).join(lagged, 144)
	own[aim](p).Range = 1<<70 + 1<<20
	p.restsInAgreement(0)
	assert.Equal(t, float64(1<<70), onServer[aimed](p).Range)

	own[aim](p).Range = 1 << 76
	p.game.run(second)
	require.Positive(t, p.serverStats().Malformed, "the codec's refusal drops the packet")
	assert.Equal(t, float64(1<<70), onServer[aimed](p).Range)
}

func TestTheUplinkIsSmall(t *testing.T) {
	for rtt, bytes := range map[time.Duration]uint64{100 * ms: 3500, 500 * ms: 5000} {
		p := newGame(t, nil, gears).join(simlink.Conditions{RTT: rtt}, 144)
		before := p.Client.Stats()
		p.brawl(2)
		p.game.run(20 * second)
		assert.LessOrEqual(t, (p.Client.Stats().PacketsOut-before.PacketsOut)/20, uint64(65))
		assert.LessOrEqual(t, (p.Client.Stats().BytesOut-before.BytesOut)/20, bytes)
	}
}

func TestTheRandomSourceIsPredicted(t *testing.T) {
	type luck struct{ Sum uint64 }
	dice := ecs.Func("dice", func(app *ecs.App) error {
		state := systems.Predicted[luck](app)
		return systems.OnMove(app, systems.Abilities, "dice", func(m *systems.Move) {
			if m.Input.Jump {
				state.Of(m).Sum += m.Rand().Uint64N(1 << 40)
			}
		})
	})
	g := newGame(t, nil, dice)
	a, b := g.join(rough, 144), g.join(rough, 240)
	a.input().Jump, b.input().Jump = true, true
	a.restsInAgreement(0)
	b.restsInAgreement(0)
	assert.Equal(t, *own[luck](a), *onServer[luck](a))
	assert.NotEqual(t, *own[luck](a), *own[luck](b))
}

func TestNoPredictionDrawsTheAcknowledgedState(t *testing.T) {
	p := newGame(t, nil).join(simlink.Conditions{RTT: 200 * ms}, 144)
	p.Client.NoPrediction, p.input().Stick = true, forward
	p.game.run(2 * second)
	assert.InDelta(t, 1.2, own[components.Shown](p).Position[2]-p.state().Position[2], 0.25)
}
