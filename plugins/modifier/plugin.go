package modifier

import (
	"errors"
	"fmt"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

// Plugin installs modifiers, with the built-in kinds and knockback.
type Plugin struct {
	// Instances gives each character a pool of so many instances, up to 48, which
	// all kinds share. It then costs the same however many kinds there are.
	// Options, tags, hooks and more than 64 kinds need a pool.
	//
	// At zero, an app that declares any of those gets a pool of 16. Any other has
	// a stack of 8 plain instances for each kind.
	Instances int
}

// Events of a kind's resolved level. They reach the owner, the server and proxies.
type (
	// Added is a kind coming on.
	Added struct {
		Kind  ID
		Level uint8
	}
	// Changed is a kind going from one level to another.
	Changed struct {
		Kind     ID
		From, To uint8
	}
	// Removed is a kind going off. Level is the last that it had.
	Removed struct {
		Kind  ID
		Level uint8
	}
)

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	if p.Instances < 0 || p.Instances > maxPool {
		return fmt.Errorf("modifier.Plugin.Instances is %d, want 0 to %d", p.Instances, maxPool)
	}
	r := ecs.Resource[registry](app)
	if r.started() && p.Instances != 0 && p.Instances != r.poolSize {
		return fmt.Errorf("modifier.Plugin.Instances is %d, but it was fixed at %d as the app started, for every kind of character", p.Instances, r.poolSize)
	}
	r.app = app
	r.poolSize = max(r.poolSize, p.Instances)
	r.state = systems.Predicted[State](app)
	r.input = systems.Input[requests](app)
	r.sprint = systems.Optional[sprint.State](app)
	for _, k := range builtIn() {
		if err := r.define(k, provided); err != nil {
			return err
		}
	}
	app.AtStart(r.start)
	save.Part(app, "modifiers", r.save, r.restore)
	return errors.Join(
		r.addEffects(), r.addKnockback(), r.addRule(),
		systems.OnMove(app, systems.Prepare, RestrictStep, r.restrictAll),
		systems.OnMove(app, systems.Abilities, AskStep, r.readRequests),
		systems.OnMove(app, systems.Adjust, StepName, r.adjust),
	)
}
