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
func inMove(t testing.TB, plugin Plugin, kinds []Kind, run func(r *registry, m *systems.Move)) {
	server := &systems.Server{}
	app, err := ecs.New(server, plugin, ecs.Func("probe", func(app *ecs.App) error {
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
	assert.EqualValues(t, 64, unsafe.Sizeof(slot{}))
	assert.EqualValues(t, 16, unsafe.Sizeof(State{}))
}

var stores = map[string]Plugin{"stacks": {}, "pool": {Instances: defaultPool}}

func TestAMoveAllocatesNothing(t *testing.T) {
	for name, plugin := range stores {
		inMove(t, plugin, builtIn(), func(r *registry, m *systems.Move) {
			assert.Zero(t, testing.AllocsPerRun(100, func() {
				boost := Stack{r, r.byName["boost"]}
				boost.Hold(m, 1)
				handle, _ := boost.Add(m, 1, time.Second)
				r.steps(m)
				boost.Remove(m, handle)
			}), name)
		})
	}
}

func TestDataAllocatesNothing(t *testing.T) {
	inMove(t, stores["pool"], nil, func(r *registry, m *systems.Move) {
		r.hooks = []hook{{"halve", func(_ *systems.Move, instance Instance) (Instance, bool) {
			instance.Strength /= 2
			return instance, true
		}}}
		var carried int32
		assert.Zero(t, testing.AllocsPerRun(100, func() {
			slow := Stack{r, r.byName["slow"]}
			_, _ = slow.AddWith(m, Options{Duration: time.Second, Speed: new(0.77), Payload: Pack(int32(7))})
			r.steps(m)
			var room [maxInstances]Instance
			carried, _ = Unpack[int32](slow.Instances(m, room[:0])[0].Payload)
		}))
		assert.EqualValues(t, 7, carried)
	})
}

func scramble[T any](random *rand.ChaCha8, value *T) {
	_, _ = random.Read(unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value)))
}

func TestNoBitsInTheStateCanPanicAStep(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for _, plugin := range stores {
		inMove(t, plugin, nil, func(r *registry, m *systems.Move) {
			for range 500 {
				if r.stacks != nil {
					for i := range r.stacks.inMove(m) {
						scramble(random, &r.stacks.inMove(m)[i])
					}
				} else {
					scramblePool(random, r.pool.inMove(m))
				}
				scramble(random, r.input.Of(m))
				*r.state.Of(m) = State{active: random.Uint64(), carried: random.Uint64()%2 == 0}
				require.NotPanics(t, func() {
					r.list(nil, m.Entity, nil)
					r.add(m, addition{Kind: uint8(random.Uint64() % 9), Level: uint8(random.Uint64())})
					r.remove(m, removal{Kind: uint8(random.Uint64() % 9), Number: uint16(random.Uint64())})
					r.steps(m)
				})
			}
		})
	}
}

func scramblePool(random *rand.ChaCha8, parts poolParts) {
	for i := range parts.slots {
		s := &parts.slots[i]
		scramble(random, s)
		scramble(random, &parts.icons[i])
		s.Kind %= 9
		s.IsHold = random.Uint64()%2 == 0
		s.OwnSpeed = random.Uint64()%2 == 0
	}
}

func TestAWordIsFiniteAndKeepsItsBits(t *testing.T) {
	for _, bits := range []uint32{0, 1, 1 << 23, 1<<30 - 1, 1 << 30, 1<<31 - 1} {
		w := wordOf(bits)
		assert.Less(t, math.Abs(float64(w)), 2.0)
		assert.Equal(t, bits, word(float64(w)).bits())
	}
}

func TestAnIconTellsAnyTimeLeftAtAnyWorldTime(t *testing.T) {
	k := &kind{index: maxKinds - 1, levels: make([]figures, maxLevels+1)}
	for _, now := range []time.Duration{0, 409 * time.Second, 8191 * time.Second, 400 * 24 * time.Hour} {
		for left, within := range map[time.Duration]time.Duration{
			time.Second: 25 * time.Millisecond, 3 * time.Minute: 25 * time.Millisecond,
			time.Hour: time.Second / 2, maxDuration: 15 * time.Second,
		} {
			var shown icon
			shown.show(k, &slot{Level: maxLevels, Left: ticksOf(left), Source: 1<<31 - 1}, now)
			assert.InDelta(t, left, durationOf(shown.left(now)), float64(within))
			assert.Equal(t, tick, durationOf(shown.left(now+left+time.Minute)), "overdue")
			assert.Equal(t, k.index, shown.kind())
			assert.Equal(t, maxLevels, shown.level())
			assert.EqualValues(t, 1<<31-1, shown.source())
		}
	}
}

func BenchmarkSteps(b *testing.B) {
	for store, plugin := range stores {
		for name, kinds := range map[string][]Kind{"none": nil, "snare": {Snare}, "all seven": builtIn()} {
			b.Run(store+"/"+name, func(b *testing.B) {
				inMove(b, plugin, kinds, func(r *registry, m *systems.Move) {
					scale := m.Scale
					for b.Loop() {
						m.Scale = scale
						r.steps(m)
					}
				})
			})
		}
	}
}
