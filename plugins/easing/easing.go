package easing

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/internal/scene"
	"github.com/surefoot-go/surefoot/systems"
)

// unseen is a distance, in metres, that is dropped rather than decayed for ever.
const unseen = 1e-4

// Plugin eases every character's components.Shown, and gives it a Drawn.
type Plugin struct {
	// Step and Stance are the times in which what is left of a step, or of a change
	// of height, falls to about a third. Defaults 80 ms and 100 ms.
	Step, Stance time.Duration `net:"-"`
}

func (p *Plugin) complete() error {
	if p.Step < 0 || p.Stance < 0 {
		return fmt.Errorf("its Step is %v and its Stance %v, want neither below 0", p.Step, p.Stance)
	}
	p.Step, p.Stance = cmp.Or(p.Step, 80*time.Millisecond), cmp.Or(p.Stance, 100*time.Millisecond)
	return nil
}

// Drawn is how a character is eased. It is outside the simulation.
type Drawn struct {
	// Height follows the capsule's height. Place a camera by it.
	Height float64
	// Lift is what has been added to the height of Shown.Position. It is negative on
	// the way up, and never more than the character's StepHeight either way.
	Lift float64
}

// trail is a character's last frame.
type trail struct {
	known bool
	// plain and eased are Shown.Position before and after easing.
	plain, eased mgl64.Vec3
	teleports    uint8
	// walked is how long it has been on the ground with no teleport.
	walked time.Duration
}

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	config := systems.Config(app, p, (*Plugin).complete).ForProxies()
	var fading fader
	systems.Attach[Drawn](app)
	systems.Attach[trail](app)
	cast, trails := scene.CastOf[Drawn](app), scene.PartOf[trail](app)
	return scene.AddSystem(app, "easing", func(frame *scene.Scene) {
		cast.Each(func(one *scene.Character, drawn *Drawn) {
			c := character{Scene: frame, Character: one, drawn: drawn, last: trails.Of(one)}
			if frame.IsGuest(c.Entity) {
				c.behind = frame.Time - frame.ProxyTime
			}
			c.ease(fading.kept(config.For(c.Entity), frame.Delta))
		})
	})
}

// fader remembers the shares that the last character's times keep in one frame.
type fader struct {
	times                    Plugin
	frame                    time.Duration
	keptOfStep, keptOfStance float64
}

func (f *fader) kept(times *Plugin, frame time.Duration) (ofStep, ofStance float64) {
	if frame == 0 {
		return 1, 1
	}
	if frame != f.frame || *times != f.times {
		f.frame, f.times = frame, *times
		f.keptOfStep = exact.Exp(-float64(frame) / float64(times.Step))
		f.keptOfStance = exact.Exp(-float64(frame) / float64(times.Stance))
	}
	return f.keptOfStep, f.keptOfStance
}

type character struct {
	*scene.Scene
	*scene.Character
	drawn *Drawn
	last  *trail
	// behind is how much older Shown is than State.
	behind time.Duration
}

func (c *character) ease(keptOfStep, keptOfStance float64) {
	last, drawn, height := c.last, c.drawn, c.State.Capsule.Height
	position := c.Shown.Position
	if position == last.eased {
		position = last.plain // nothing has drawn it afresh, as while control changes hands
	}
	cut := !last.known || last.teleports != c.State.Teleports
	if cut {
		*drawn = Drawn{Height: height}
	}
	if cut || !c.State.Grounded() {
		last.walked = 0
	} else {
		// Until what is shown has walked too, it may yet fall or be teleported.
		if last.walked > 2*c.behind {
			drawn.Lift -= c.stepBetween(last.plain, position)
		}
		last.walked += c.Delta
	}
	if drawn.Lift = fade(drawn.Lift, keptOfStep); drawn.Lift != 0 {
		drawn.Lift = min(max(drawn.Lift, -c.Settings.StepHeight), c.Settings.StepHeight)
	}
	drawn.Height = height + fade(drawn.Height-height, keptOfStance)

	c.Shown.Position = position.Add(mgl64.Vec3{0, drawn.Lift, 0})
	*last = trail{known: true, plain: position, eased: c.Shown.Position, teleports: c.State.Teleports, walked: last.walked}
}

func fade(distance, kept float64) float64 {
	if math.Abs(distance) > unseen {
		return exact.Mul(distance, kept)
	}
	return 0
}
