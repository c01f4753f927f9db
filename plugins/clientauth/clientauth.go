package clientauth

import (
	"errors"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	millimetre = 0.001
	// gapMemory is how long a measured gap stands. An owner that still differed would have claimed again.
	gapMemory = 250 * time.Millisecond
)

// Rejected tells the server's game that an owner with a grant claimed to be at
// the reject distance or beyond. That may be a cheat, or a very bad link.
type Rejected struct {
	// Position is the server's, and Claim the owner's.
	Position, Claim mgl64.Vec3
	Distance        float64
}

// allowance goes with each correction. It says what share of its own position the
// owner may keep, and within what budget.
type allowance struct {
	Share, Budget, AirBudget float32
	// Deliveries counts the effects that came with a grant, and wraps.
	Deliveries uint8
}

// informed is the owner's count of the deliveries that it has heard of.
type informed struct{ deliveries uint8 }

// Names for ecs.Before and ecs.After.
const (
	// ExpireSystem drops each Stack's ended grants and refills its budget, in
	// ecs.Receive once the server's clock has advanced.
	ExpireSystem = "clientauth.expire"
	// HookName names the plugin's hooks on systems.OnClaim and systems.AfterReplay.
	HookName = "clientauth"
)

type authority struct {
	app       *ecs.App
	config    systems.ConfigHandle[Plugin]
	allowance systems.ResponseHandle[allowance]
	// sources has the sources of every kind of character.
	sources map[Source]*sourceState
	// off refuses every grant.
	off bool
}

// sourceState is a source's number, from 1, and whether the server has switched the source off.
type sourceState struct {
	number int
	off    bool
}

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	systems.Attach[Stack](app)
	systems.Attach[informed](app)
	a := ecs.Resource[authority](app)
	*a = authority{app: app, config: systems.Config(app, p, (*Plugin).complete), sources: map[Source]*sourceState{}}
	app.AtStart(a.listSources)
	a.allowance = systems.Response(app, a.allow)
	return errors.Join(
		app.AddSystem(ecs.Receive, ExpireSystem, a.expire, ecs.After(systems.ServerReceive).IfPresent()),
		systems.OnClaim(app, HookName, a.hear),
		systems.AfterReplay(app, HookName, a.keep),
	)
}

func (a *authority) listSources() error {
	for _, p := range a.config.All() {
		for name := range p.Sources {
			if a.sources[name] == nil {
				a.sources[name] = &sourceState{number: len(a.sources) + 1}
			}
		}
	}
	return nil
}

func (a *authority) now() time.Duration { return systems.ServerOf(a.app).Time() }

// expire brings every stack up to the server's time.
func (a *authority) expire(time.Duration) error {
	server := systems.ServerOf(a.app)
	if server == nil {
		return nil
	}
	now := server.Time()
	ecs.Each(a.app, func(e ecs.Entity, s *Stack) { s.update(now, a.config.For(e)) })
	return nil
}

// hear moves the server's character towards its owner's claim.
func (a *authority) hear(m *systems.Move, claim systems.Claim) {
	p, s, now := a.config.Of(m), ecs.Get[Stack](a.app, m.Entity), a.now()
	if s.status.Grants == 0 {
		return
	}
	if s.heard != now {
		s.heard = now
		s.taken = 0
		s.refused = 0
	}
	gap := claim.Position.Sub(m.State.Position)
	distance := exact.Len(gap)
	switch {
	case distance >= s.status.Reject:
		if s.refused = 1; now >= s.quietUntil {
			s.quietUntil = now + p.RejectedEvery
			ecs.Emit(a.app, m.Entity, Rejected{m.State.Position, claim.Position, distance})
		}
	case distance >= p.MinGap:
		take := min(distance, max(0, s.status.Accept-s.taken))
		s.refused = (distance - take) / (distance + s.taken)
		cost := shift(m, exact.Scale(gap, take/distance), s.left())
		s.spend(cost, now, p)
	}
}

// allow fills a correction's allowance. An effect's correction leaves before any
// claim has shown a gap, and the owner acts on the first copy: no gap means all of it.
func (a *authority) allow(m *systems.Move) allowance {
	s, now := ecs.Get[Stack](a.app, m.Entity), a.now()
	if s.status.Grants == 0 {
		return allowance{Deliveries: s.deliveries}
	}
	share, left := 1.0, s.left()
	if now-s.heard < gapMemory {
		share -= s.refused
	}
	return allowance{float32(share), float32(left.total), float32(left.air), s.deliveries}
}

// keep moves the owner back towards where it was before a correction.
func (a *authority) keep(m *systems.Move, replay systems.Replay) {
	allowed, known := a.allowance.Of(m), ecs.Get[informed](a.app, m.Entity)
	// Which copy of an effect's correction arrives is chance, and a late one may have
	// measured a burst of packets. The server makes up that gap in the next ticks.
	if allowed.Deliveries != known.deliveries && allowed.Share > 0 {
		allowed.Share = 1
	}
	known.deliveries = allowed.Deliveries
	// Rounded as a claim is, a gap counts here only if it will count on the server.
	// Below that the owner gives way, and the two agree to the bit.
	before := replay.Before
	for axis, v := range before {
		before[axis] = math.Round(v*1000) / 1000
	}
	if gap := before.Sub(m.State.Position); allowed.Share > 0 && exact.Len(gap) >= a.config.Of(m).MinGap {
		shift(m, exact.Scale(gap, min(float64(allowed.Share), 1)), distances{float64(allowed.Budget), float64(allowed.AirBudget)})
	}
}

// shift moves a character by as much as a budget allows, and returns the cost.
func shift(m *systems.Move, by mgl64.Vec3, budget distances) distances {
	start := *m.State
	if start.Grounded() {
		by[1] = 0 // a walker's height comes from the floor
		moved := shiftUpTo(m, by, budget.total)
		if m.State.Grounded() || moved <= budget.air {
			return costOf(moved, m.State.Grounded())
		}
		// Only trying shows that a shift leaves a ledge, and this one cannot afford to.
		*m.State = start
	}
	moved := shiftUpTo(m, by, budget.air)
	return costOf(moved, start.Grounded() && m.State.Grounded())
}

func shiftUpTo(m *systems.Move, by mgl64.Vec3, most float64) float64 {
	length := exact.Len(by)
	// Less than this is what rounding leaves of a spent budget.
	if !(min(length, most) > 1e-6) {
		return 0
	}
	return exact.Len(m.Shift(exact.Scale(by, min(1, most/length))))
}

func costOf(moved float64, grounded bool) distances {
	if grounded {
		return distances{total: moved}
	}
	return distances{moved, moved}
}
