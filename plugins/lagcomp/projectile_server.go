package lagcomp

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// salvo is the server's projectiles of one kind.
type salvo[T any] struct {
	flyer[T]
	flying []*round
	// now is the server's time at the last tick.
	now time.Duration
}

type round struct {
	entity ecs.Entity
	shot   Shot
	deck   carrier
}

func newSalvo[T any](f flyer[T]) *salvo[T] {
	s := &salvo[T]{flyer: f}
	ecs.On(s.app, func(shooter ecs.Entity, l launch[T]) {
		e, key := s.app.World().NewEntity(), l.key()
		l = l.onThisEnd(s.app)
		ecs.Set(s.app, e, l.projectile())
		r := &round{e, l.Shot, carrierOf(s.app, &l.Shot)}
		sent := replica[T]{Projectile: l.projectile(), Key: key}
		sent.Aboard.note(&r.deck, sent.Position)
		ecs.Set(s.app, e, sent)
		if owner := ecs.Get[components.Owner](s.app, shooter); owner != nil {
			ecs.Set(s.app, e, *owner)
		}
		_, _ = systems.ServerOf(s.app).Replicate(e) // a handler may always do so
		s.flying = append(s.flying, r)
	})
	return s
}

func (s *salvo[T]) tick(time.Duration) error {
	// The server's clock leaves out most of a hitch.
	dt := systems.ServerOf(s.app).Time() - s.now
	s.now += dt
	s.flying = slices.DeleteFunc(s.flying, func(r *round) bool {
		before := ecs.Get[Projectile[T]](s.app, r.entity)
		if before == nil {
			return true
		}
		after, flying := s.step(r.entity, *before, r.shot, &r.deck, dt)
		if sent := ecs.Get[replica[T]](s.app, r.entity); sent != nil {
			sent.Projectile = after
			sent.Aboard.note(&r.deck, after.Position)
			ecs.Set(s.app, r.entity, after)
		}
		if !flying {
			_ = systems.ServerOf(s.app).Despawn(r.entity) // fails only if it is gone already
		}
		return !flying
	})
	return nil
}
