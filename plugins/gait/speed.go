package gait

import (
	"math"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// speedometer is the resource through which AtSpeed finds a character's gaits.
type speedometer struct{ config *systems.ConfigHandle[Plugin] }

// AtSpeed reports whether a character moves over the ground at 98% or more of a gait's top speed, whichever
// gait it has asked for. It is for choosing an animation, on the owner, the server or a proxy, so a slowed
// runner may be only at the speed of a walk. A proxy is measured against its kind's parameters.
func AtSpeed(app *ecs.App, e ecs.Entity, g Gait) bool {
	const nearly = 0.98
	config, state, settings := ecs.Resource[speedometer](app).config, ecs.Get[components.Movement](app, e), ecs.Get[components.Settings](app, e)
	if config == nil || state == nil || settings == nil || g > Strafe {
		return false
	}
	p, run := config.For(e), settings.Gait.Speed
	top := [...]float64{Run: run, Stroll: p.Stroll.Speed, Walk: p.Walk.Speed, Strafe: p.Strafe.Speed}[g]
	velocity := state.OwnVelocity()
	return math.Hypot(velocity[0], velocity[2]) >= nearly*min(top, run)
}
