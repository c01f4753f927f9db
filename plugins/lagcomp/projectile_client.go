package lagcomp

import (
	"iter"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// patience is how long, beyond its link's delay, the owner waits for the server's copy.
	patience = 400 * time.Millisecond
	// steering is the seconds in which the gap to the server's path falls to a third.
	steering = 0.15
	// outlived is by how many seconds the server's copy must outlast the owner's
	// for the owner to have been wrong about its end.
	outlived = 0.1
	// longestFrame is as much as the framework simulates of one frame.
	longestFrame = 250 * time.Millisecond
)

// forecast is a client's projectiles of one kind.
type forecast[T any] struct {
	flyer[T]
	client  *systems.Client
	guesses []*guess[T]
	// arrivals are the server's entities that have just come.
	arrivals []ecs.Entity
}

// guess is a projectile that the owner flies by itself, a round trip and the
// interpolation delay ahead of what it hears from the server.
type guess[T any] struct {
	Projectile[T]
	launch launch[T]
	deck   carrier
	// entity is what the game sees, until it has ended. twin is the server's copy, once it has come.
	entity, twin ecs.Entity
	waited       time.Duration
	// path reaches back to the twin's age. offset moves it onto the twin's path.
	path   []waypoint
	offset mgl64.Vec3
}

type waypoint struct {
	age      float64
	position mgl64.Vec3
	over     carrier
}

func newForecast[T any](flyer flyer[T], client *systems.Client) *forecast[T] {
	f := &forecast[T]{flyer: flyer, client: client}
	ecs.On(f.app, func(_ ecs.Entity, l launch[T]) {
		here := l.onThisEnd(f.app)
		g := &guess[T]{Projectile: here.projectile(), launch: l, deck: carrierOf(f.app, &here.Shot), entity: f.app.World().NewEntity()}
		g.path = []waypoint{{0, g.Position, g.deck}}
		ecs.Set(f.app, g.entity, g.Projectile)
		f.guesses = append(f.guesses, g)
	})
	ecs.On(f.app, func(_ ecs.Entity, r systems.Retracted[launch[T]]) {
		if i := f.unmatched(r.Event.key(), slices.Backward); i >= 0 {
			f.withdraw(f.guesses[i])
			f.guesses = slices.Delete(f.guesses, i, i+1)
		}
	})
	ecs.On(f.app, func(e ecs.Entity, _ systems.Spawned) { f.arrivals = append(f.arrivals, e) })
	return f
}

// unmatched returns the guess with a key, or else the first in the given order
// that has half of it and is still in flight, or else -1.
func (f *forecast[T]) unmatched(wanted key, order func([]*guess[T]) iter.Seq2[int, *guess[T]]) int {
	likeliest := -1
	for i, g := range order(f.guesses) {
		switch k := g.launch.key(); {
		case !g.twin.IsZero():
		case k == wanted:
			return i
		case likeliest < 0 && (k.Time == wanted.Time || k.Way == wanted.Way) && ecs.Alive(f.app, g.entity):
			likeliest = i
		}
	}
	return likeliest
}

func (f *forecast[T]) frame(dt time.Duration) error {
	for _, e := range f.arrivals {
		f.receive(e)
	}
	f.arrivals = f.arrivals[:0]
	ecs.Each(f.app, func(e ecs.Entity, sent *replica[T]) {
		if shown := ecs.Get[Projectile[T]](f.app, e); shown != nil {
			*shown = sent.Projectile
			if shift := ecs.Get[deckShift](f.app, e); shift != nil {
				shift.follow(f.client.Level(), &sent.Aboard, sent.Position, dt)
				shown.Position = shown.Position.Add(shift.By)
			}
		}
	})
	f.guesses = slices.DeleteFunc(f.guesses, func(g *guess[T]) bool { return !f.follow(g, min(dt, longestFrame)) })
	return nil
}

// receive matches one of the server's projectiles to a guess, or else shows it.
func (f *forecast[T]) receive(e ecs.Entity) {
	sent := ecs.Get[replica[T]](f.app, e)
	if sent == nil {
		return
	}
	if ecs.Get[components.Owner](f.app, e).Client != 0 {
		if i := f.unmatched(sent.Key, slices.All); i >= 0 {
			f.guesses[i].twin = e
			return
		}
	}
	ecs.Set(f.app, e, sent.Projectile)
	ecs.Set(f.app, e, deckShift{})
}

// follow plays a guess's frame, and reports whether it is still needed.
func (f *forecast[T]) follow(g *guess[T], dt time.Duration) bool {
	stats, sent := f.client.Stats(), ecs.Get[replica[T]](f.app, g.twin)
	if !f.client.Stalled() { // the server will launch it when the move arrives
		g.waited += dt
	}
	overdue := g.twin.IsZero() && (g.waited > stats.RTT+max(stats.ProxyDelay, 0)+patience || !f.client.Joined())
	switch {
	case overdue || !g.twin.IsZero() && sent == nil:
		f.withdraw(g)
		return false
	case ecs.Alive(f.app, g.entity):
		if sent != nil {
			g.steer(sent, dt)
		}
		f.advance(g, dt)
	case sent != nil && sent.Age > g.Age+outlived:
		ecs.Set(f.app, g.twin, sent.Projectile)
		return false
	}
	return true
}

func (f *forecast[T]) advance(g *guess[T], dt time.Duration) {
	var flying bool
	if g.Projectile, flying = f.step(g.entity, g.Projectile, g.launch.Shot, &g.deck, dt); !flying {
		ecs.RemoveEntity(f.app, g.entity)
		return
	}
	// The flight's time may be a little behind the frame's, and a deck's past is not smoothed.
	shown := g.Projectile
	shown.Position = g.deck.after(f.client.Level(), g.Position, 0)
	ecs.Set(f.app, g.entity, shown)
	g.path = append(g.path, waypoint{g.Age, g.Position.Sub(g.offset), g.deck})
}

// steer closes the gap between where the server has the projectile, and where
// the owner had it at the same age.
func (g *guess[T]) steer(truth *replica[T], dt time.Duration) {
	for len(g.path) > 2 && g.path[1].age <= truth.Age {
		g.path = g.path[1:]
	}
	if len(g.path) < 2 || g.path[1].age <= g.path[0].age {
		return
	}
	from, to := g.path[0], g.path[1]
	position, share := truth.Position, (truth.Age-from.age)/(to.age-from.age)
	// The two ends have a deck in different places while a change of course is smoothed.
	if on := &truth.Aboard; on.isOn(&from.over) && on.isOn(&to.over) {
		position = exact.Lerp(from.over.pose.ToWorld(on.Local), to.over.pose.ToWorld(on.Local), share)
	}
	gap := position.Sub(exact.Lerp(from.position, to.position, share))
	shift := exact.Scale(gap.Sub(g.offset), 1-exact.Exp(-dt.Seconds()/steering))
	g.Position, g.offset = g.Position.Add(shift), g.offset.Add(shift)
}

func (f *forecast[T]) withdraw(g *guess[T]) {
	if ecs.Alive(f.app, g.entity) {
		ecs.Emit(f.app, g.entity, Withdrawn[T]{g.Projectile})
		ecs.RemoveEntity(f.app, g.entity)
	}
}
