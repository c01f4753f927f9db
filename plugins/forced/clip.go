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

// Clip is a named curve, which can turn the body too. It is a plugin: list it on the
// server and on every client, and Along follows it by its name.
type Clip struct {
	Name  string
	Curve Curve
	// Yaws has the body's yaw at each key, in degrees to the left. They do not
	// wrap, so a spin runs from 0 to 360. While the clip overrides a character, the
	// body faces Along's yaw plus what it has turned since time 0, unless the move
	// has NoTurn. With no Yaws, the body turns as usual.
	Yaws []float64

	baked bakedClip
}

// PluginName lets an app list many clips.
func (c Clip) PluginName() string { return fmt.Sprintf("forced.Clip(%s)", c.Name) }

// Build implements ecs.Plugin. It brings Plugin with it.
func (c Clip) Build(app *ecs.App) error {
	config := systems.Config(app, c, (*Clip).complete).ForProxies("Curve")
	// As text, a curve of many keys is still one fact of the handshake.
	baked := &config.ForKind("").baked
	systems.Tuning(app, struct{ Curve, Yaws string }{fmt.Sprint(baked.keys), fmt.Sprint(baked.yaws)})
	return Use(app).clips.add(c.Name, config)
}

func (c *Clip) complete() error {
	if err := c.validate(); err != nil {
		return fmt.Errorf("curve %q: %w", c.Name, err)
	}
	c.baked = c.fromTimeZero()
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
func (c Clip) fromTimeZero() (curve bakedClip) {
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

// face turns the body as the overriding leg has it at one of its times.
func (f *Mover) face(m *systems.Move, l *leg, ticks uint32) {
	curve := f.clips.of(m, l)
	if curve == nil || curve.yaws == nil || m.NoTurn {
		return
	}
	m.State.Yaw = exact.WrapAngle(float64(l.Amount) + curve.turned(ticks))
	m.OwnFacing = true
}

// Curves lists the name and length of each clip, as the app has it, in order of name.
// Call it once the app has started.
func (f *Mover) Curves() iter.Seq2[string, time.Duration] {
	return func(yield func(string, time.Duration) bool) {
		for _, clip := range f.clips {
			if !yield(clip.name, clip.config.ForKind("").baked.keys.length()) {
				return
			}
		}
	}
}

// Length returns how long a character's own version of a clip lasts. curve is the clip's place in Curves.
func (f *Mover) Length(e ecs.Entity, curve int) time.Duration {
	return f.clips[curve].config.For(e).baked.keys.length()
}

// Following returns the clip that the character follows, as its index in Curves, and the time that the clip has
// played. It is the overriding move's clip if there is one, and otherwise the newest additive move's.
func (f *Mover) Following(m *systems.Move) (curve int, elapsed time.Duration, ok bool) {
	s := f.state.Of(m)
	if s == nil || !s.sound() {
		return 0, 0, false
	}
	found, ruler := -1, s.ruler()
	for i, move := range s.live() {
		if !f.clips.has(s.current(i)) {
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
	return int(s.current(found).Of), time.Duration(s.moves[found].Elapsed) * tick, true
}
