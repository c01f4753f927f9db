package ability

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/valid"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

// StepName names the plugin's step in phase Abilities, for ecs.Before and ecs.After.
const StepName = "ability"

// Plugin runs abilities. Every Ability and Resource brings it, so a game need not list it.
type Plugin struct{}

// definition is one of an app's abilities.
type definition struct {
	id   ID
	name string
	// number stands for it in input. Abilities are numbered from 1, in order of name.
	number uint16
	config systems.ConfigHandle[Ability]
}

// registry is an app's abilities and resources. It is a resource, so that they can be built before Plugin.
type registry struct {
	events
	keys    systems.InputHandle[keys]
	state   systems.StateHandle[State]
	waiting systems.StateHandle[waiting]
	casting systems.StateHandle[Casting]
	// reserves is declared by the first Resource.
	reserves  systems.StateHandle[reserves]
	stamina   systems.OptionalHandle[stamina.State]
	pool      stamina.Pool
	modifiers systems.OptionalHandle[modifier.State]

	abilities  map[ID]*definition
	numbered   []*definition
	resources  map[ID]*source
	anyBinding bool
}

// Build implements ecs.Plugin.
func (Plugin) Build(app *ecs.App) error {
	r := ecs.Resource[registry](app)
	r.keys = systems.Input[keys](app)
	r.state = systems.Predicted[State](app)
	r.waiting = systems.Predicted[waiting](app)
	r.casting = systems.Predicted[Casting](app).Blend(blendCasting)
	r.stamina, r.pool = systems.Optional[stamina.State](app), stamina.Use(app)
	app.AtStart(func() error { return r.start(app) })
	r.modifiers = systems.Optional[modifier.State](app)
	systems.OnRespawn(app, r.respawn)
	systems.OnSetKind(app, r.changeKind)
	save.Part(app, "abilities", r.save, r.restore)
	return errors.Join(
		r.declare(app),
		r.declareEffects(app),
		systems.OnMove(app, systems.Abilities, StepName, r.step, ecs.Before(sprint.StepName).IfPresent()),
	)
}

func (r *registry) addAbility(d *definition) error {
	if twin := r.abilities[d.id]; twin != nil {
		return fmt.Errorf("abilities %q and %q have the same ID: rename one", twin.name, d.name)
	}
	if r.abilities == nil {
		r.abilities = map[ID]*definition{}
	}
	r.abilities[d.id] = d
	return valid.Range("the number of abilities", len(r.abilities), 1, math.MaxUint16)
}

// start numbers the abilities, and validates the costs of every kind's own versions.
func (r *registry) start(app *ecs.App) error {
	hasStamina := slices.ContainsFunc(app.Plugins(), func(p ecs.Built) bool { return p.Name == ecs.NameOf(stamina.Plugin{}) })
	r.numbered = slices.SortedFunc(maps.Values(r.abilities), func(a, b *definition) int { return cmp.Compare(a.name, b.name) })
	for i, d := range r.numbered {
		d.number = uint16(i + 1)
		for _, a := range d.config.All() {
			for _, name := range slices.Concat(a.Cost.names(), a.PulseCost.names()) {
				if r.resources[idOf(name)] == nil && (name != Stamina || !hasStamina) {
					return fmt.Errorf("ability %q costs %q, which the app lacks: list its plugin", d.name, name)
				}
			}
		}
	}
	return nil
}

// has reports whether the move's character has an ability.
func has(m *systems.Move, d *definition) bool {
	return slices.Contains(systems.Provided[*definition](m), d)
}
