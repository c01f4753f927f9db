package forced

import (
	"math/rand/v2"
	"testing"
	"time"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// eachMove runs a function in each of so many moves, just before the step "forced".
func eachMove(t testing.TB, moves int, run func(f *Mover, m *systems.Move)) {
	server := &systems.Server{}
	app, err := ecs.New(server, Plugin{Curves: map[string]Curve{"roll": {{Time: time.Minute}}}}, ecs.Func("probe", func(app *ecs.App) error {
		f := Use(app)
		return systems.OnMove(app, systems.Adjust, "probe", func(m *systems.Move) { run(f, m) })
	}))
	require.NoError(t, err)
	_, err = server.Spawn(mgl64.Vec3{}, 0)
	require.NoError(t, err)
	for range moves {
		require.NoError(t, app.Update(16*time.Millisecond))
	}
}

func TestSize(t *testing.T) { assert.EqualValues(t, 360, unsafe.Sizeof(State{})) }

func TestAMoveAllocatesNothing(t *testing.T) {
	eachMove(t, 1, func(f *Mover, m *systems.Move) {
		// Only the move's list of events grows, and less than once a run.
		assert.Zero(t, testing.AllocsPerRun(100, func() {
			_ = f.Start(m, Options{}, MoveTo(mgl64.Vec3{1}, time.Millisecond), Along("roll", 0))
			f.step(m)
		}))
	})
}

func TestNoBitsInTheStateCanPanicOrHangAStep(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	eachMove(t, 3000, func(f *Mover, m *systems.Move) {
		s := f.state.Of(m)
		*s = State{count: uint8(random.IntN(maxMoves + 2)), teleports: m.State.Teleports}
		for i := range s.moves {
			s.moves[i] = move{Elapsed: random.Uint32() >> random.IntN(33), Legs: uint16(random.IntN(4)), Additive: random.IntN(2) == 0}
		}
		for i := range s.legs {
			s.legs[i] = leg{
				Vector: [3]float32{1e30 * float32(random.IntN(2))}, Amount: float32(random.NormFloat64() * 1e9), Radius: random.Float32(),
				Ticks: random.Uint32() >> random.IntN(33), Of: uint16(random.IntN(3)), Shape: shape(random.IntN(6)),
			}
		}
		f.step(m)
		require.True(t, s.sound())
	})
}

func BenchmarkStep(b *testing.B) {
	for name, legs := range map[string][]Leg{"idle": nil, "dash": {Constant(mgl64.Vec3{16}, time.Minute)}} {
		b.Run(name, func(b *testing.B) {
			eachMove(b, 1, func(f *Mover, m *systems.Move) {
				_ = f.Start(m, Options{}, legs...)
				for b.Loop() {
					f.state.Of(m).moves[0].Elapsed = 0
					f.step(m)
				}
			})
		})
	}
}
