package modifier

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

// inMove runs a function inside one real move of a character that has some kinds on.
func inMove(t testing.TB, kinds []Kind, run func(r *registry, m *systems.Move)) {
	server := &systems.Server{}
	app, err := ecs.New(server, Plugin{}, ecs.Func("probe", func(app *ecs.App) error {
		return systems.OnMove(app, systems.Finish, "probe", func(m *systems.Move) { run(ecs.Resource[registry](app), m) })
	}))
	require.NoError(t, err)
	e, err := server.Spawn(mgl64.Vec3{}, 0)
	require.NoError(t, err)
	for _, kind := range kinds {
		_, err = kind.Apply(app, e, 1, UntilRemoved, systems.Immediate())
		require.NoError(t, err)
	}
	require.NoError(t, app.Update(16*time.Millisecond))
}

func (r *registry) steps(m *systems.Move) {
	r.restrictAll(m)
	r.readRequests(m)
	r.adjust(m)
}

func TestSizes(t *testing.T) {
	assert.EqualValues(t, 64, unsafe.Sizeof(stack{}))
	assert.EqualValues(t, 16, unsafe.Sizeof(State{}))
}

func TestAMoveAllocatesNothing(t *testing.T) {
	inMove(t, builtIn(), func(r *registry, m *systems.Move) {
		assert.Zero(t, testing.AllocsPerRun(100, func() {
			boost := Stack{r, r.byName["boost"]}
			boost.Hold(m, 1)
			handle, _ := boost.Add(m, 1, time.Second)
			r.steps(m)
			boost.Remove(m, handle)
		}))
	})
}

func scramble[T any](random *rand.ChaCha8, value *T) {
	_, _ = random.Read(unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value)))
}

func TestNoBitsInTheStateCanPanicAStep(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	inMove(t, nil, func(r *registry, m *systems.Move) {
		for range 500 {
			for i := range r.inMove(m) {
				scramble(random, &r.inMove(m)[i])
			}
			scramble(random, r.input.Of(m))
			*r.state.Of(m) = State{active: random.Uint64(), carried: random.Uint64()%2 == 0}
			require.NotPanics(t, func() {
				r.add(m, addition{Kind: uint8(random.Uint64() % 9), Level: uint8(random.Uint64())})
				r.remove(m, removal{Kind: uint8(random.Uint64() % 9), Number: uint16(random.Uint64())})
				r.steps(m)
			})
		}
	})
}

func BenchmarkSteps(b *testing.B) {
	for name, kinds := range map[string][]Kind{"none": nil, "snare": {Snare}, "all seven": builtIn()} {
		b.Run(name, func(b *testing.B) {
			inMove(b, kinds, func(r *registry, m *systems.Move) {
				scale := m.Scale
				for b.Loop() {
					m.Scale = scale
					r.steps(m)
				}
			})
		})
	}
}
