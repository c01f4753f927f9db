package course_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/internal/course"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/plugins/slide"
	"github.com/surefoot-go/surefoot/plugins/wallrun"
	"github.com/surefoot-go/surefoot/systems"
)

// laps is a server whose characters slide, run on a wall and climb a hurdle, over and over.
type laps struct {
	app     *ecs.App
	runners []ecs.Entity
	ticks   int
}

func newLaps(t testing.TB, runners int, plugins ...ecs.Plugin) *laps {
	level := &collision.Level{Solid: course.Mesh(t, course.Box(-1, 0, -5, 0, 6, 20), course.Box(0, 0, -10.4, 5, 1, -10))}
	server := &systems.Server{}
	app, err := ecs.New(append(plugins, systems.Movement{Level: level}, server)...)
	require.NoError(t, err)
	l := &laps{app: app}
	for i := range runners {
		e, err := server.Spawn(vec{0.5, 0, 14 - 28*float64(i)/float64(runners)}, 0)
		require.NoError(t, err)
		l.runners = append(l.runners, e)
	}
	return l
}

func (l *laps) tick() error {
	l.ticks++
	for _, e := range l.runners {
		state, input := ecs.Get[components.Movement](l.app, e), ecs.Get[components.Input](l.app, e)
		z := state.Position[2]
		input.Stick, input.Jump = mgl64.Vec2{0, -1}, state.Grounded() && (z < 4 && z > 3 || z < -9 && z > -10)
		if sliding := ecs.Get[slide.Input](l.app, e); sliding != nil {
			sliding.Slide = z > 6
		}
		if z < -14 {
			state.Position[2] += 28
		}
	}
	return l.app.Update(time.Second / 60)
}

var traversal = []ecs.Plugin{mantle.Plugin{}, slide.Plugin{MinSpeed: 4}, wallrun.Plugin{}}

func BenchmarkLaps(b *testing.B) {
	for _, plugins := range [][]ecs.Plugin{nil, traversal} {
		for _, runners := range []int{20, 200} {
			b.Run(fmt.Sprint(len(plugins), " plugins, ", runners, " runners"), func(b *testing.B) {
				l := newLaps(b, runners, plugins...)
				for b.Loop() {
					require.NoError(b, l.tick())
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(l.ticks*runners), "ns/move")
			})
		}
	}
}

func TestLapsAllocateNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector empties the pool of queries")
	}
	l, starts := newLaps(t, 4, traversal...), [3]int{}
	ecs.On(l.app, func(ecs.Entity, mantle.Started) { starts[0]++ })
	ecs.On(l.app, func(ecs.Entity, slide.Started) { starts[1]++ })
	ecs.On(l.app, func(ecs.Entity, wallrun.Started) { starts[2]++ })
	assert.Zero(t, testing.AllocsPerRun(2, func() {
		for range 500 {
			if err := l.tick(); err != nil {
				t.Fatal(err)
			}
		}
	}))
	assert.NotContains(t, starts, 0)
}
