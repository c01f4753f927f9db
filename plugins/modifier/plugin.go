package modifier

import (
	"cmp"
	"errors"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/valid"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

// Plugin installs modifiers, with the built-in kinds and knockback.
type Plugin struct {
	// Instances is how many instances a character can have at once, of all kinds together, up to 48.
	// A kind that is held counts as one. The default is the number of kinds in the app, so that all can
	// be on at once, but at least 16. A systems.Kind defaults to the app's number, and tuning can raise
	// the number as far as the largest that is listed.
	Instances int
}

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	r := ecs.Resource[registry](app)
	r.app = app
	r.state = systems.Predicted[State](app)
	r.input = systems.Input[requests](app)
	r.sprint = systems.Optional[sprint.State](app)
	for _, k := range builtIn() {
		if err := r.define(k, provided); err != nil {
			return err
		}
	}
	systems.Attach[issued](app)
	app.AtStart(func() error {
		r.declareSize(p)
		return r.start()
	})
	ecs.On(app, r.dropUnsuited)
	systems.OnRespawn(app, r.endBehaviours)
	systems.OnSetKind(app, r.changeKind)
	save.Part(app, "modifiers", r.save, r.restore)
	return errors.Join(
		systems.Effect(app, r.takeSlot), systems.Effect(app, r.remove), r.declareEvents(), r.addKnockback(), r.addRule(),
		systems.OnMove(app, systems.Prepare, RestrictStep, r.restrictAll),
		systems.OnMove(app, systems.Abilities, AskStep, r.readRequests),
		systems.OnMove(app, systems.Adjust, StepName, r.adjust),
	)
}

// declareSize follows every plugin's Build, since the default size depends on the number of kinds.
func (r *registry) declareSize(p Plugin) {
	usual := min(max(len(r.byName), smallestDefault), maxPool)
	// Unless the app lists p, p belongs to one kind of character, whose small pool must not become the others'.
	if _, isListed := ecs.Listed[Plugin](r.app); p.Instances > usual || isListed && p.Instances != 0 {
		usual = p.Instances
	}
	r.config = systems.Config(r.app, p, func(own *Plugin) error {
		own.Instances = cmp.Or(own.Instances, usual)
		// Predicted state has a fixed size once the app has started.
		return valid.Range("modifier.Plugin.Instances", own.Instances, 1, cmp.Or(r.poolSize, maxPool))
	})
}
