package modifier

import (
	"errors"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// The owner predicts that it may have any level that is not barred. The server
// changes what is barred only where the owner would otherwise predict wrongly:
// as it asks for too much, and as the rule comes to allow more.

// permits is the server's answer from each kind's Allow, for this tick. Steps
// may run on several goroutines, so the rules are called ahead of them.
type permits struct{ allowed [maxKinds]uint8 }

// ruling is the effect that tells an owner its limit.
type ruling struct{ Kind, Allowed uint8 }

func (r *registry) addRule() error {
	r.refused = systems.Event[Refused](r.app)
	systems.Attach[permits](r.app)
	r.permits = arche.ComponentID[permits](r.app.World())
	return systems.Effect(r.app, func(m *systems.Move, ruled ruling) {
		if int(ruled.Kind) < len(r.kinds) {
			r.inMove(m)[ruled.Kind].Barred = uint16(ruled.Allowed) + 1
		}
	})
}

func (r *registry) startRule() error {
	if r.onServer = systems.ServerOf(r.app) != nil; !r.onServer {
		return nil
	}
	// The step has barred the level already. The effect gives the correction its
	// cause, so that it is not taken for a desync.
	ecs.On(r.app, func(e ecs.Entity, refused Refused) {
		if k := r.withID(refused.Kind); k != nil {
			_ = systems.Apply(r.app, e, ruling{k.index, refused.Allowed}, systems.Immediate()) // fails only if e has just gone
		}
	})
	for _, k := range r.kinds {
		if k.Allow != nil {
			r.ruled = append(r.ruled, k)
		}
	}
	if len(r.ruled) == 0 {
		return nil
	}
	return r.app.AddSystem(ecs.Simulate, AllowSystem, r.consultRules, ecs.Before("server.move"))
}

func (r *registry) consultRules(time.Duration) (err error) {
	ecs.Each(r.app, func(e ecs.Entity, p *permits) {
		for _, k := range r.ruled {
			allowed := min(max(k.Allow(r.app, e), 0), k.top())
			rose := allowed > int(p.allowed[k.index])
			if p.allowed[k.index] = uint8(allowed); rose && r.of(e)[k.index].permit(allowed) < allowed {
				err = errors.Join(err, systems.Apply(r.app, e, ruling{k.index, uint8(allowed)}, systems.Immediate()))
			}
		}
	})
	return err
}

// enforce refuses a request within its first move, so that it gains nothing.
func (r *registry) enforce(m *systems.Move, k *kind, s *stack, asked int) {
	allowed := (*permits)(r.app.World().GetUnchecked(m.Entity, r.permits)).allowed[k.index]
	if s.permit(asked) > int(allowed) {
		s.Barred = uint16(allowed) + 1
		r.refused.Emit(m, Refused{k.id, uint8(asked), allowed})
	}
}
