package modifier

import (
	"errors"
	"fmt"
	"slices"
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
type permits struct{ allowed [maxRuled]uint8 }

// maxRuled is how many kinds can have an Allow.
const maxRuled = 64

// ruling is the effect that tells an owner its limit.
type ruling struct {
	Kind    uint16
	Allowed uint8
}

func (r *registry) addRule() error {
	r.refused = systems.Event[Refused](r.app)
	systems.Attach[permits](r.app)
	r.permitsID = arche.ComponentID[permits](r.app.World())
	return systems.Effect(r.app, func(m *systems.Move, ruled ruling) {
		if int(ruled.Kind) < len(r.kinds) {
			r.inMove(m).Bars.set(r.kinds[ruled.Kind], uint16(ruled.Allowed)+1)
		}
	})
}

func (r *registry) sendRuling(e ecs.Entity, k *kind, allowed uint8) error {
	return systems.Apply(r.app, e, ruling{k.index, allowed}, systems.Immediate())
}

func (r *registry) startRule() error {
	if r.onServer = systems.ServerOf(r.app) != nil; !r.onServer {
		return nil
	}
	// The step has barred the level already. The effect gives the correction its
	// cause, so that it is not taken for a desync.
	ecs.On(r.app, func(e ecs.Entity, refused Refused) {
		if k := r.byID[refused.Kind]; k != nil {
			_ = r.sendRuling(e, k, refused.Allowed) // fails only if e has just gone
		}
	})
	for _, k := range r.kinds {
		if k.hasRule = slices.ContainsFunc(k.versions, func(v *Kind) bool { return v.Allow != nil }); k.hasRule {
			k.rule = len(r.ruled)
			r.ruled = append(r.ruled, k)
		}
	}
	if len(r.ruled) > maxRuled {
		return fmt.Errorf("%d kinds of modifier have an Allow, over the limit of %d", len(r.ruled), maxRuled)
	}
	if len(r.ruled) == 0 {
		return nil
	}
	return r.app.AddSystem(ecs.Simulate, AllowSystem, r.consultRules, ecs.Before(systems.ServerMove))
}

func (r *registry) consultRules(time.Duration) (err error) {
	ecs.Each(r.app, func(e ecs.Entity, p *permits) {
		for _, k := range r.ruled {
			allowed := 0
			if own := k.forEntity(e); own.Allow != nil {
				allowed = min(max(own.Allow(r.app, e), 0), own.top())
			}
			rose := allowed > int(p.allowed[k.rule])
			p.allowed[k.rule] = uint8(allowed)
			if rose && permit(r.of(e).Bars.of(k), allowed) < allowed {
				err = errors.Join(err, r.sendRuling(e, k, uint8(allowed)))
			}
		}
	})
	return err
}

// enforce refuses a request within its first move, so that it gains nothing.
func (r *registry) enforce(m *systems.Move, k *kind, asked int) {
	var allowed uint8
	if k.hasRule {
		allowed = (*permits)(r.app.World().GetUnchecked(m.Entity, r.permitsID)).allowed[k.rule]
	}
	if bars := &r.inMove(m).Bars; permit(bars.of(k), asked) > int(allowed) {
		bars.set(k, uint16(allowed)+1)
		r.refused.Emit(m, Refused{k.id, uint8(asked), allowed})
	}
}
