package turninplace

import (
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/internal/perkind"
	"github.com/surefoot-go/surefoot/systems"
)

// playhead is the phase of the turn that a proxy's State.Time belongs to.
type playhead struct {
	phase Phase
	count uint8
	known bool
}

// animateProxies adds the system that fills in what proxies are not sent.
func (p Plugin) animateProxies(app *ecs.App) error {
	turners := perkind.New(app, p, func(p Plugin) turner {
		_ = p.complete() // Build reports a bad value
		return turner{Plugin: p, sets: p.allSets()}
	})
	systems.Attach[playhead](app)
	world := app.World()
	state, head := arche.ComponentID[State](world), arche.ComponentID[playhead](world)
	role := arche.ComponentID[components.Role](world)
	characters := arche.All(state, head, role)

	return app.AddSystem(ecs.Simulate, ProxySystem, func(dt time.Duration) error {
		for query := world.Query(&characters); query.Next(); {
			switch *(*components.Role)(query.Get(role)) {
			case components.Authority:
				query.Close() // a server has no proxies
				return nil
			case components.Proxy:
				e, s := query.Entity(), (*State)(query.Get(state))
				t := turners.Of(e)
				var chosen *Chosen
				if len(t.Sets) > 0 {
					chosen = ecs.Get[Chosen](app, e)
				}
				t.advance(s, t.stepsOf(s, chosen), (*playhead)(query.Get(head)), dt)
			}
		}
		return nil
	}, ecs.After("client.interpolate").IfPresent())
}

func (p *Plugin) advance(s *State, steps []Step, head *playhead, dt time.Duration) {
	was := *head
	*head = playhead{s.Phase, s.Count, true}
	step := &steps[min(int(s.Step), len(steps)-1)]
	s.Rate = p.rateOf(s)

	switch {
	case s.Phase == Turning && !was.known:
		// First seen in mid-turn: the offset is the best guess at how much is left.
		s.Time = step.timeWith(exact.Mul(s.Offset, s.side()))
	case s.Phase == Idle || *head != was:
		s.Time = 0
	case s.Phase == Turning:
		s.Time = min(s.Time+scale(dt, s.Rate), step.duration())
	default:
		s.Time = min(s.Time+dt, step.Recovery)
	}
}
