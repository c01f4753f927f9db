package stance

import (
	"cmp"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Eye is where a character looks from in its stance, on the owner, the server and
// proxies. Characters have it once any EyeHeight is set. A stance with none has
// its eye at 90% of its capsule's height, and no eye is above its capsule.
type Eye struct {
	// Height is in metres above the feet.
	Height float64 `net:"proxy,step=0.001"`
}

const usualEyeShare = 0.9

// declareEye gives characters an Eye, if the game has asked for one.
func (p *Plugin) declareEye(app *ecs.App) systems.OptionalHandle[Eye] {
	if cmp.Or(p.EyeHeight, p.Crouch.EyeHeight, p.Prone.EyeHeight) > 0 {
		// The first move fits it to the character's own capsule.
		systems.Predicted[Eye](app).Default(p.eye(nil, components.DefaultSettings().Capsule))
	}
	return systems.Optional[Eye](app)
}

// eye returns the eye of a character that stands in its own capsule. A nil posture is standing.
func (p *Plugin) eye(posture *Posture, own components.Capsule) Eye {
	height := p.EyeHeight
	if posture != nil {
		height = posture.EyeHeight
	}
	top := posture.capsule(own).Height
	return Eye{min(cmp.Or(height, usualEyeShare*top), top)}
}
