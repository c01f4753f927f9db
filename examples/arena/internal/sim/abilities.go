package sim

import (
	"errors"
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/dash"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

// abilities returns the four plugins of every scenario, and the plugins that this scenario uses.
func (s *scenario) abilities() []ecs.Plugin {
	var sprinting sprint.Plugin
	if s.sprintKick != 0 {
		sprinting.OnStart = func(m *systems.Move, _ uint8) {
			m.State.Velocity = exact.AddScaled(m.State.Velocity, exact.Forward(m.State.Yaw), s.sprintKick)
		}
	}
	var modifiers modifier.Plugin
	if s.hasScales() {
		modifiers.Instances = 8 * len(lastingEffects)
	}
	plugins := []ecs.Plugin{sprinting, modifiers, turninplace.Plugin{}, clientauth.Plugin{}}
	if s.builds() {
		plugins = append(plugins, scenery.Plugin{})
	}
	if s.stamina {
		plugins = append(plugins, stamina.Plugin{})
	}
	if slices.ContainsFunc(s.steps, func(s step) bool { return s.stance != "" }) {
		plugins = append(plugins, stance.Plugin{})
	}
	if slices.ContainsFunc(s.steps, func(s step) bool { return s.dash }) {
		plugins = append(plugins, dash.Plugin{})
	}
	return plugins
}

func (s *scenario) hasScales() bool {
	return slices.ContainsFunc(s.steps, func(s step) bool { return s.scale != nil })
}

var stances = map[string]stance.Stance{"stand": stance.Stand, "crouch": stance.Crouch, "prone": stance.Prone}

// useAbilities writes a step's input on the owner.
func useAbilities(app *ecs.App, e ecs.Entity, s *step) {
	take(&ecs.Get[sprint.Input](app, e).Level, s.sprint)
	if s.stance != "" {
		ecs.Get[stance.Input](app, e).Stance = stances[s.stance]
	}
	if s.dash {
		ecs.Get[dash.Input](app, e).Dash = true
	}
}

var lastingEffects = map[string]modifier.Kind{
	"snare": modifier.Snare, "root": modifier.Root, "stun": modifier.Stun, "boost": modifier.Boost, "slowfall": modifier.SlowFall,
}

// affect does a step's part on the server.
func affect(app *ecs.App, e ecs.Entity, s *step) (err error) {
	delivery := systems.Immediate()
	switch s.delivery {
	case "authority":
		delivery = clientauth.Delivery(clientauth.Default)
	case "acknowledged":
		delivery = systems.Acknowledged()
	}
	switch kind, lasting := lastingEffects[s.effect]; {
	case s.scale != nil:
		_, err = kind.ApplyWith(app, e, modifier.Options{Duration: s.lasts, Speed: s.scale}, delivery)
	case lasting:
		_, err = kind.Apply(app, e, 1, s.lasts, delivery)
	case s.effect == "knockback":
		err = modifier.Knockback(app, e, s.velocity, delivery)
	}
	if s.grant {
		err = errors.Join(err, clientauth.Grant(app, e, clientauth.Default))
	}
	if s.setStamina != nil {
		err = errors.Join(err, systems.Apply(app, e, stamina.Set{Value: *s.setStamina}, systems.Immediate()))
	}
	return err
}

func poseOf(app *ecs.App, e ecs.Entity) pose {
	p := pose{
		Yaw:        unsignedZero(ecs.Get[components.Movement](app, e).Yaw),
		TurnOffset: unsignedZero(ecs.Get[turninplace.State](app, e).Offset),
		Sprint:     ecs.Get[sprint.State](app, e).Level,
		Stance:     stance.Stand.String(),
	}
	if state := ecs.Get[stance.State](app, e); state != nil {
		p.Stance = state.Stance.String()
	}
	return p
}

func staminaOf(app *ecs.App, e ecs.Entity) float64 {
	if state := ecs.Get[stamina.State](app, e); state != nil {
		return state.Value
	}
	return maxStamina
}

// listen adds the name of each event that an app's game is given to events.
func listen(app *ecs.App, events *[]string) {
	hear[systems.Jumped](app, events, "jump")
	hear[systems.Landed](app, events, "land")
	hear[systems.Teleported](app, events, "teleport")
	hear[systems.Squeezed](app, events, "squeezed")
	hear[systems.ClockAbuse](app, events, "clock_abuse")
	hear[clientauth.Rejected](app, events, "authority_rejected")
	hear[sprint.Started](app, events, "sprint_start")
	hear[sprint.Stopped](app, events, "sprint_stop")
	hear[turninplace.Started](app, events, "turn_start")
	hear[turninplace.Ended](app, events, "turn_end")
	hear[modifier.Added](app, events, "effect_start")
	hear[modifier.Removed](app, events, "effect_end")
	hear[modifier.KnockedBack](app, events, "knockback")
	hear[stamina.Drained](app, events, "drained")
	hear[stamina.Recovered](app, events, "recovered")
	hear[stance.Changed](app, events, "stance")
	hear[dash.Dashed](app, events, "dash")
}

func hear[T any](app *ecs.App, events *[]string, name string) {
	ecs.On(app, func(ecs.Entity, T) { *events = append(*events, name) })
	ecs.On(app, func(ecs.Entity, systems.Retracted[T]) { *events = append(*events, name+"_retracted") })
}
