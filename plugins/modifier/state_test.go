package modifier

import (
	"math"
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
	assert.EqualValues(t, 88, unsafe.Sizeof(slot{}))
	assert.EqualValues(t, 60, unsafe.Sizeof(State{})+unsafe.Sizeof(header{}))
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

func TestDataAllocatesNothing(t *testing.T) {
	inMove(t, nil, func(r *registry, m *systems.Move) {
		r.hooks = []hook{{"halve", func(_ *systems.Move, instance Instance) (Instance, bool) {
			instance.Strength /= 2
			return instance, true
		}}}
		var carried int32
		assert.Zero(t, testing.AllocsPerRun(100, func() {
			slow := Stack{r, r.byName["slow"]}
			_, _ = slow.AddWith(m, Options{Duration: time.Second, Speed: new(0.77), Payload: Pack(int32(7))})
			r.steps(m)
			var room [defaultLimit]Instance
			carried, _ = Unpack[int32](slow.Instances(m, room[:0])[0].Payload)
		}))
		assert.EqualValues(t, 7, carried)
	})
}

func randomize[T any](random *rand.ChaCha8, value *T) {
	_, _ = random.Read(unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value)))
}

func TestNoBitsInTheStateCanPanicAStep(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	inMove(t, nil, func(r *registry, m *systems.Move) {
		for range 500 {
			parts := r.inMove(m)
			randomize(random, parts.header)
			for i := range parts.slots {
				s := &parts.slots[i]
				randomize(random, s)
				s.Kind %= 9
				s.IsHold, s.OwnSpeed, s.Issued = random.Uint64()%2 == 0, random.Uint64()%2 == 0, random.Uint64()%2 == 0
			}
			randomize(random, r.input.Of(m))
			*r.state.Of(m) = State{active: true, carried: random.Uint64()%2 == 0}
			require.NotPanics(t, func() {
				r.list(nil, m.Entity, nil)
				r.takeSlot(m, slot{Kind: uint16(random.Uint64() % 9), Level: uint8(random.Uint64())})
				r.remove(m, selection{Kind: uint16(random.Uint64() % 9), Scope: scope(random.Uint64() % 5)})
				r.steps(m)
			})
		}
	})
}

func TestAWordIsFiniteAndKeepsItsBits(t *testing.T) {
	for _, bits := range []uint32{0, 1, 1 << 23, 1<<30 - 1, 1 << 30, 1<<31 - 1} {
		w := wordOf(bits)
		assert.Less(t, math.Abs(float64(w)), 2.0)
		assert.Equal(t, bits, word(float64(w)).bits())
	}
}

func TestAnIconTellsAnyTimeLeftAtAnyWorldTime(t *testing.T) {
	k := &kind{index: maxKinds - 1, levels: make([]parameters, maxLevels+1)}
	for _, now := range []time.Duration{0, 409 * time.Second, 8191 * time.Second, 400 * 24 * time.Hour} {
		for left, within := range map[time.Duration]time.Duration{
			time.Second: 25 * time.Millisecond, 3 * time.Minute: 25 * time.Millisecond,
			time.Hour: time.Second / 2, maxDuration: 15 * time.Second,
		} {
			s := slot{Level: maxLevels, Left: ticksOf(left), Source: 1<<31 - 1}
			s.show(k, now)
			shown := s.Icon
			assert.InDelta(t, left, durationOf(shown.left(now)), float64(within))
			assert.Equal(t, tick, durationOf(shown.left(now+left+time.Minute)), "overdue")
			assert.Equal(t, k.index, shown.kind())
			assert.Equal(t, maxLevels, shown.level())
			assert.EqualValues(t, 1<<31-1, shown.source())
		}
	}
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
