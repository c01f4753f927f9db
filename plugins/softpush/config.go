package softpush

import (
	"cmp"
	"math"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/valid"
	"github.com/surefoot-go/surefoot/systems"
)

// Plugin adds a soft push between characters.
type Plugin struct {
	// Speed is how fast the character is pushed when it fully overlaps a character of equal Weight, in m/s. No crowd
	// pushes it at over twice that speed. With zero it pushes others and is never pushed. Default 2.
	Speed *float64
	// Weight shares a push out: of two characters, each gives way in proportion to the other's weight. Default 1.
	Weight float64
	// Ignores lists layers whose characters do not push this character.
	Ignores components.Layers
	// Capsule is the largest capsule that any character will have. Set it only if capsules grow during
	// play. The default covers the Settings of the app and of its kinds. Tuning it has no effect.
	Capsule components.Capsule
}

// complete fills in the defaults, and reports a bad value.
func (p *Plugin) complete() error {
	p.Weight = cmp.Or(p.Weight, 1)
	return cmp.Or(
		valid.Default("Speed", &p.Speed, 2, 0, 100),
		valid.Range("Weight", p.Weight, 0.001, 1e6),
		valid.Range("Capsule.Radius", p.Capsule.Radius, 0, 30),
		valid.Range("Capsule.Height", p.Capsule.Height, 0, 60),
	)
}

// reachOf returns the greatest distance between the feet of two of an app's characters that overlap.
func reachOf(app *ecs.App, values []*Plugin) float64 {
	var largest components.Capsule
	include := func(c components.Capsule) {
		largest = components.Capsule{Radius: max(largest.Radius, c.Radius), Height: max(largest.Height, c.Height)}
	}
	for _, p := range values {
		include(p.Capsule)
	}
	for _, built := range app.Plugins() {
		if settings := settingsOf(built.Plugin); settings != nil {
			include(settings.Capsule)
		}
	}
	const farthestSense = 100
	return min(math.Sqrt(float64(4*largest.Radius*largest.Radius)+float64(largest.Height*largest.Height)), farthestSense)
}

func settingsOf(plugin ecs.Plugin) *components.Settings {
	switch p := plugin.(type) {
	case *systems.Movement:
		return settingsOf(*p)
	case systems.Movement:
		return cmp.Or(p.Settings, new(components.DefaultSettings()))
	case *systems.Kind:
		return p.Settings
	case systems.Kind:
		return p.Settings
	}
	return nil
}
