package turninplace

import (
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// playhead is the phase of the turn that a proxy's State.Time belongs to.
type playhead struct {
	phase Phase
	count uint8
	known bool
}

// animateProxies adds the system that fills in what proxies are not sent.
func animateProxies(app *ecs.App, config systems.ConfigHandle[Plugin]) error {
	systems.Attach[playhead](app)
	world := app.World()
	state, head := arche.ComponentID[State](world), arche.ComponentID[playhead](world)
	role, chosen := arche.ComponentID[components.Role](world), arche.ComponentID[Chosen](world)
	characters := arche.All(state, head, role, chosen)

	return app.AddSystem(ecs.Simulate, ProxySystem, func(dt time.Duration) error {
		for query := world.Query(&characters); query.Next(); {
			switch *(*components.Role)(query.Get(role)) {
			case components.Authority:
				query.Close() // a server has no proxies
				return nil
			case components.Proxy:
				s, playing := (*State)(query.Get(state)), (*playhead)(query.Get(head))
				if s.Phase == Idle {
					*playing, s.Time, s.Rate = playhead{Idle, s.Count, true}, 0, 0
					continue
				}
				p := config.For(query.Entity())
				p.advance(s, p.stepsOf(s, (*Chosen)(query.Get(chosen))), playing, dt)
			}
		}
		return nil
	}, ecs.After(systems.ClientInterpolate).IfPresent())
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
	case *head != was:
		s.Time = 0
	case s.Phase == Turning:
		s.Time = min(s.Time+scale(dt, s.Rate), step.duration())
	default:
		s.Time = min(s.Time+dt, step.Recovery)
	}
}
