package stamina

import (
	"errors"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

// State is a character's stamina. Proxies see only whether it is drained.
type State struct {
	Value   float64
	Drained bool `net:"proxy"`
}

// Events for the owner, the server and proxies.
type (
	// Drained is stamina reaching zero.
	Drained struct{}
	// Recovered is the end of being drained.
	Recovered struct{}
)

// Effects for systems.Apply. The result stops at zero and at Plugin.Max.
type (
	// Set replaces a character's stamina.
	Set struct{ Value float64 }
	// Add adds to a character's stamina, or takes from it if Amount is negative.
	Add struct{ Amount float64 }
)

// Names for ecs.Before and ecs.After.
const (
	// SprintStep forbids a tired character to sprint, in phase Abilities just before sprint's step.
	SprintStep = "sprint.stamina"
	// StepName is the step that drains and regains, in phase Adjust.
	StepName = "stamina"
	// ChangeSystem emits Changed, in ecs.Simulate after the frame's moves.
	ChangeSystem = "stamina.changes"
)

// effort carries a Pool.Drain to the next run of the step, which may be in the next move.
type effort struct{ Draining bool }

type keeper struct {
	ledger
	config    systems.ConfigHandle[Plugin]
	sprint    systems.OptionalHandle[sprint.State]
	held      systems.OptionalHandle[sprint.Held]
	recovered systems.EventHandle[Recovered]
}

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	config := systems.Config(app, p, (*Plugin).complete)
	systems.DefaultFrom(config, systems.Predicted[State](app), func(p *Plugin) State { return State{Value: p.Max} })
	k := &keeper{
		config: config,
		ledger: ledger{
			installed: true,
			state:     systems.Optional[State](app),
			effort:    systems.Predicted[effort](app),
			drained:   systems.Event[Drained](app).ForProxies(),
		},
		sprint:    systems.Optional[sprint.State](app),
		held:      systems.Optional[sprint.Held](app),
		recovered: systems.Event[Recovered](app).ForProxies(),
	}
	*ecs.Resource[ledger](app) = k.ledger
	return errors.Join(
		k.pairEvents(app),
		reportChanges(app),
		systems.Effect(app, func(m *systems.Move, set Set) { k.set(m, set.Value) }),
		systems.Effect(app, func(m *systems.Move, add Add) { k.set(m, k.state.Of(m).Value+add.Amount) }),
		systems.OnMove(app, systems.Abilities, SprintStep, k.limitSprint, ecs.After("stance").IfPresent(), ecs.Before(sprint.StepName).IfPresent()),
		systems.OnMove(app, systems.Adjust, StepName, k.step),
	)
}

// limitSprint forbids a sprint to a character that is too tired to start one or go on.
func (k *keeper) limitSprint(m *systems.Move) {
	p, s := k.config.Of(m), k.state.Of(m)
	if s.Drained || s.Value <= 0 || s.Value < *p.SprintShare*p.Max && !k.sprintIsOn(m) {
		m.SprintScale = 0
	}
}

func (k *keeper) sprintIsOn(m *systems.Move) bool {
	inEffect, held := k.sprint.Of(m), k.held.Of(m)
	return inEffect != nil && inEffect.Level > 0 || held != nil && held.Level > 0
}

func (k *keeper) step(m *systems.Move) {
	p, s := k.config.Of(m), k.state.Of(m)
	k.set(m, s.Value) // the server's game may have written it
	if s.Drained {
		m.Scale.Speed *= *p.DrainedSpeed
		m.Scale.Acceleration *= *p.DrainedAcceleration
		m.Scale.Braking *= *p.DrainedBraking
	}
	if sprinting := k.sprint.Of(m); sprinting != nil && sprinting.Level > 0 {
		Pool{&k.ledger}.Drain(m, p.Drain[min(int(sprinting.Level), len(p.Drain))-1])
	}
	if effort := k.effort.Of(m); effort.Draining {
		effort.Draining = false
	} else if s.Value < p.Max {
		k.set(m, p.rested(s, m.Seconds))
	}
}

// rested returns the value after a rest, whose rate changes at the instant of recovery.
func (p *Plugin) rested(s *State, seconds float64) float64 {
	if !s.Drained {
		return s.Value + exact.Mul(*p.Regain, seconds)
	}
	value, enough := s.Value+exact.Mul(*p.DrainedRegain, seconds), exact.Mul(*p.RecoverShare, p.Max)
	if value <= enough {
		return value
	}
	return enough + exact.Mul(*p.Regain, (value-enough) / *p.DrainedRegain)
}

func (k *keeper) set(m *systems.Move, value float64) {
	p, s := k.config.Of(m), k.state.Of(m)
	k.write(m, s, min(value, p.Max))
	if s.Drained && s.Value > 0 && s.Value >= *p.RecoverShare*p.Max {
		s.Drained = false
		k.recovered.Emit(m, Recovered{})
	}
}

// pairEvents has the framework emit Drained and Recovered where the step cannot, as at a respawn.
func (k *keeper) pairEvents(app *ecs.App) error {
	return systems.Pair(app, systems.Span[Drained, Recovered]{
		Start: k.drained, End: k.recovered,
		EndOf: func(Drained) Recovered { return Recovered{} },
		Ongoing: func(e ecs.Entity, report func(Drained)) {
			if s := ecs.Get[State](app, e); s != nil && s.Drained {
				report(Drained{})
			}
		},
	})
}
