package forced

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// Clip is a curve that can turn the body too. It is a plugin: list it on the
// server and on every client, and Along follows it by its name.
type Clip struct {
	Name  string
	Curve Curve
	// Yaws has the body's yaw at each key, in degrees to the left. They do not
	// wrap, so a spin runs from 0 to 360. While the clip overrides a character, the
	// body faces Along's yaw plus what it has turned since time 0, unless the move
	// has NoTurn. With no Yaws, the body turns as usual.
	Yaws []float64
}

// PluginName lets an app list many clips.
func (c Clip) PluginName() string { return fmt.Sprintf("forced.Clip(%s)", c.Name) }

// Build implements ecs.Plugin. It brings Plugin with it.
func (c Clip) Build(app *ecs.App) error {
	if err := Use(app).curves.add(c); err != nil {
		return err
	}
	curve := c.fromTimeZero()
	systems.Tuning(app, struct{ Curve, Yaws string }{fmt.Sprint(curve.keys), fmt.Sprint(curve.yaws)})
	return nil
}

func (c Clip) validate() error {
	if len(c.Yaws) != 0 && len(c.Yaws) != len(c.Curve) {
		return fmt.Errorf("it has %d Yaws for %d keys, want one for each or none", len(c.Yaws), len(c.Curve))
	}
	for i, yaw := range c.Yaws {
		if !inReach(yaw) {
			return fmt.Errorf("key %d has the yaw %g, want a number within %g", i, yaw, maxDistance)
		}
	}
	return c.Curve.validate()
}

// fromTimeZero copies a valid clip, and gives it a key at time 0 if it has none.
func (c Clip) fromTimeZero() namedCurve {
	curve := namedCurve{name: c.Name}
	if c.Curve[0].Time > 0 {
		curve.keys = Curve{{}}
	}
	if len(c.Yaws) > 0 {
		curve.yaws = slices.Concat(make([]float64, len(curve.keys)), c.Yaws)
	}
	curve.keys = append(curve.keys, c.Curve...)
	curve.rises = curve.keys.rises()
	return curve
}

// of returns the curve that a leg follows, or nil.
func (c curves) of(l *leg) *namedCurve {
	if l.Shape != onCurve || int(l.Curve) >= len(c) {
		return nil
	}
	return &c[l.Curve]
}

// face turns the body as the overriding leg has it at one of its times.
func (c curves) face(m *systems.Move, l *leg, ticks uint32) {
	curve := c.of(l)
	if curve == nil || curve.yaws == nil || m.NoTurn {
		return
	}
	m.State.Yaw = exact.WrapAngle(float64(l.Amount) + curve.turned(ticks))
	m.OwnFacing = true
}

// Curves lists the name and length of each curve and clip in order of name, once
// the app has started.
func (f *Mover) Curves() iter.Seq2[string, time.Duration] {
	return func(yield func(string, time.Duration) bool) {
		for _, curve := range f.curves {
			if !yield(curve.name, curve.keys.length()) {
				return
			}
		}
	}
}

// Following returns the curve or clip that the character follows, as its place in
// Curves, and for how long it has. That is the overriding move's if it is on one,
// and otherwise the newest additive move's.
func (f *Mover) Following(m *systems.Move) (curve int, elapsed time.Duration, ok bool) {
	s := f.state.Of(m)
	if s == nil || !s.sound() {
		return 0, 0, false
	}
	found, ruler := -1, s.ruler()
	for i, move := range s.live() {
		if f.curves.of(s.current(i)) == nil {
			continue
		}
		if i == ruler {
			found = i
			break
		}
		if move.Additive {
			found = i
		}
	}
	if found < 0 {
		return 0, 0, false
	}
	return int(s.current(found).Curve), time.Duration(s.moves[found].Elapsed) * tick, true
}
