package plugintest

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// generator plays as a restless player would: it holds each input for a while,
// so that moves combine and timers run out.
type generator struct {
	random  *rand.Rand
	catalog *catalog.Catalog
	// turnRate is the view's, in degrees a second, and bearing the stick's from the view.
	turnRate, bearing, tilt float64
}

// every reports whether something that happens about once a period does so in dt.
func every(random *rand.Rand, period, dt time.Duration) bool {
	return random.Int64N(int64(period)) < int64(dt)
}

func (g *generator) frame(app *ecs.App, e ecs.Entity, dt time.Duration) {
	for _, input := range g.catalog.Inputs {
		value := app.World().Get(e, input.Component)
		if input.Layout.Type == reflect.TypeFor[components.Input]() {
			g.steer((*components.Input)(value), dt)
			continue
		}
		for i := range input.Layout.Fields {
			field := &input.Layout.Fields[i]
			if !every(g.random, 600*ms, dt) {
				continue
			}
			target := reflect.NewAt(field.Type, unsafe.Add(value, field.Offset)).Elem()
			g.choose(field, target)
			if !g.sendable(input, value) {
				target.SetZero()
			}
		}
	}
}

// sendable reports whether the input's codec, if any, takes a value.
func (g *generator) sendable(input *catalog.Input, value unsafe.Pointer) bool {
	var scratch catalog.CodecScratch
	move := slices.Clone(g.catalog.Moves.Zero)
	input.Encode(move, value, &scratch)
	return input.Decode(input.Layout.New(), move, &scratch) == nil
}

func (g *generator) steer(input *components.Input, dt time.Duration) {
	if every(g.random, 500*ms, dt) {
		// Many abilities want the stick at rest, or ahead.
		g.tilt = pick(g.random, 0, 0, 1, 1, 1, g.random.Float64())
		g.bearing = pick(g.random, 0, 360*g.random.Float64())
		g.turnRate = pick(g.random, 0, 720*g.random.Float64()-360)
		input.Pitch = pick(g.random, 0, 180*g.random.Float64()-90)
		input.Rise = pick(g.random, 0, 0, 1, -1.0)
		input.JumpHeld = g.random.IntN(2) == 0
	}
	if every(g.random, 3*time.Second, dt) {
		input.Yaw += 360 * g.random.Float64()
	}
	input.Yaw = exact.WrapAngle(input.Yaw + float64(g.turnRate*dt.Seconds()))
	way := exact.Scale(exact.Forward(input.Yaw+g.bearing), g.tilt)
	input.Stick, input.Jump = mgl64.Vec2{way[0], way[2]}, every(g.random, 2*time.Second, dt)
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// choose favours zero, small numbers and the ends of the range, where mistakes gather.
func (g *generator) choose(field *schema.Field, target reflect.Value) {
	low, high := rangeOf(field)
	anywhere := exact.Mix(low, high, g.random.Float64())
	if target.CanFloat() {
		target.SetFloat(min(max(pick(g.random, 0, low, high, anywhere, anywhere), low), high))
		return
	}
	number := min(max(pick(g.random, 0, 0, 1, 1, 2, 3, low, high, math.Round(anywhere)), low), high)
	switch {
	case target.CanInt():
		target.SetInt(int64(number))
	case target.CanUint():
		target.SetUint(uint64(number))
	default:
		target.SetBool(field.Press || !target.Bool())
	}
}

func rangeOf(field *schema.Field) (low, high float64) {
	// A float64 holds whole numbers of up to this many bits.
	span := math.Ldexp(1, min(8*field.Size, 53))
	switch {
	case field.HasMax:
		return field.Min, field.Max
	case field.Angle:
		return -180, 180
	case field.IsFloat():
		return -1, 1
	case field.Kind >= reflect.Int && field.Kind <= reflect.Int64:
		return -span / 2, span/2 - 1
	}
	return 0, span - 1
}
