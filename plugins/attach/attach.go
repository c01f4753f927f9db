package attach

import (
	"errors"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// MaxSeat is how far from its carrier's foot a seat can be, in metres.
	MaxSeat = 20
	// A rider waits findWithin for the first news of its carrier, and lostAfter for later news.
	findWithin, lostAfter = 2 * time.Second, 250 * time.Millisecond
)

// State is a character's ride.
type State struct {
	// Carrier is the character that is being ridden, or zero.
	Carrier components.NetID `net:"proxy,discrete"`
	// Seat is the offset from the carrier's feet to the rider's, when the carrier faces -Z.
	Seat mgl64.Vec3 `net:"proxy,discrete,step=0.001"`

	// adrift is how long the rider has been without news of its carrier, or away from its seat.
	adrift time.Duration
	// found says that a move has known of the carrier. teleports is the carrier's count of teleports in that move.
	found     bool
	teleports uint8
	// summoned says that the server has mounted the rider, which has yet to reach its carrier.
	summoned bool
	// seated says that the rider has reached its carrier at some time in this ride.
	seated bool `save:"-"`
	// anchor is the rider's latest waypoint on its carrier's own path, if anchored.
	anchored bool       `save:"-"`
	anchor   mgl64.Vec3 `save:"-"`
	// carried is the carrier's velocity. A rider that gets off keeps it, as it would a moving platform's.
	carried mgl64.Vec3
	leeway  float64
}

// Leeway returns how far, in metres, the rider can plausibly be drawn from its simulated position.
// The drawn carrier is smoothed, so the two differ by an amount that grows with recent motion.
func (s *State) Leeway() float64 { return s.leeway }

// These events reach the owner, the server and proxies.
type (
	// Mounted is the start of a ride.
	Mounted struct {
		Carrier components.NetID `net:"subject"`
	}
	// Dismounted is the end of a ride.
	Dismounted struct {
		Carrier components.NetID `net:"subject"`
	}
)

// Plugin lets any character ride any other.
type Plugin struct{}

// Rider starts and ends rides from a step.
type Rider struct{ rules *rules }

type rules struct {
	state      systems.StateHandle[State]
	sense      systems.SenseHandle
	mode       systems.ModeHandle
	mounted    systems.EventHandle[Mounted]
	dismounted systems.EventHandle[Dismounted]
	// built says that the app has the plugin.
	built bool
}

// Use lets a plugin's steps start and end rides. Call it from Build.
func Use(app *ecs.App) Rider {
	app.Include(Plugin{})
	return Rider{ecs.Resource[rules](app)}
}

// Build implements ecs.Plugin.
func (Plugin) Build(app *ecs.App) error {
	r := ecs.Resource[rules](app)
	*r = rules{
		state: systems.Predicted[State](app), sense: systems.Sense(app, 0), mode: systems.Mode(app, "attach", r.ride),
		mounted: systems.Event[Mounted](app).ForProxies(), dismounted: systems.Event[Dismounted](app).ForProxies(), built: true,
	}
	addDrawing(app)
	systems.Seated(app, r.state, func(s State) (components.NetID, mgl64.Vec3) { return s.Carrier, s.Seat })
	return errors.Join(
		r.pairEvents(app),
		systems.OnMove(app, systems.Finish, HoldStep, r.hold),
		systems.Effect(app, func(m *systems.Move, e mount) {
			if (Rider{r}).Mount(m, e.Carrier, e.Seat) {
				r.state.Of(m).summoned = true
			}
		}),
		systems.Effect(app, func(m *systems.Move, _ dismount) { Rider{r}.Dismount(m) }),
	)
}

// Names for ecs.Before and ecs.After.
const (
	// HoldStep ends a ride that something else has broken, in systems.Finish.
	HoldStep = "attach.hold"
	// DrawSystem fixes riders' components.Shown to their carriers', after the carriers' are set.
	DrawSystem = "attach.draw"
)

// Of returns the character's ride.
func (h Rider) Of(m *systems.Move) State { return *h.rules.state.Of(m) }

// Mount seats the character on a carrier, and ends any earlier ride. It reports false if the
// carrier is the character itself, or the seat is further than MaxSeat.
func (h Rider) Mount(m *systems.Move, carrier components.NetID, seat mgl64.Vec3) bool {
	if carrier == 0 || carrier == m.ID || !(exact.Len(seat) <= MaxSeat) {
		return false
	}
	r := h.rules
	h.Dismount(m)
	*r.state.Of(m) = State{Carrier: carrier, Seat: seat}
	m.State.Mode = r.mode.ID()
	m.State.ThrownLeft = 0
	r.sense.Ride(m, carrier)
	r.mounted.Emit(m, Mounted{carrier})
	return true
}

// Dismount ends the character's ride, if it has one.
func (h Rider) Dismount(m *systems.Move) {
	r := h.rules
	s := r.state.Of(m)
	if s.Carrier == 0 {
		return
	}
	r.dismounted.Emit(m, Dismounted{s.Carrier})
	if m.State.Mode == r.mode.ID() {
		if m.State.ThrownLeft > 0 {
			m.State.Velocity = m.State.Velocity.Add(s.carried)
		}
		m.State.Mode = components.Falling
		m.State.ThrownLeft = 0
		m.State.Inherited = s.carried
	}
	*s = State{}
	r.sense.Ride(m, 0)
}

func (r *rules) hold(m *systems.Move) {
	if m.State.Mode != r.mode.ID() {
		Rider{r}.Dismount(m)
	}
}

// ride is the mode's step.
func (r *rules) ride(m *systems.Move) {
	s := r.state.Of(m)
	if s.Carrier == 0 {
		// A save has no carrier. Keeping its speed would fling a restored rider off a ledge or a ship.
		m.Teleport(m.State.Position)
		return
	}
	theirs, _ := r.state.OfOther(m, s.Carrier)
	if m.State.ThrownLeft > 0 || theirs.Carrier == m.ID {
		Rider{r}.Dismount(m)
		m.State.Mode = components.Falling
		return
	}
	r.sense.Ride(m, s.Carrier)
	s.adrift += m.Delta
	switch carrier, known := r.sense.Find(m, s.Carrier); {
	case known:
		r.follow(m, s, &carrier)
	case s.adrift > findWithin || s.found && s.adrift > lostAfter:
		Rider{r}.Dismount(m)
	}
}

// pairEvents has the framework emit Mounted and Dismounted where the steps cannot, as at a respawn.
func (r *rules) pairEvents(app *ecs.App) error {
	return systems.Pair(app, systems.Span[Mounted, Dismounted]{
		Start: r.mounted, End: r.dismounted,
		EndOf: func(start Mounted) Dismounted { return Dismounted(start) },
		Ongoing: func(e ecs.Entity, report func(Mounted)) {
			if s := ecs.Get[State](app, e); s != nil && s.Carrier != 0 {
				report(Mounted{s.Carrier})
			}
		},
	})
}
