package scenery

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/systems"
)

// Loose describes an object that flies, bounces and rolls on the level and the scenery. It moves
// as a ball about Position. Characters, shots and other loose objects pass through it, unless it is Solid.
type Loose struct {
	Radius float64
	// Solid makes it a crate: a cube round the ball, which is a body whenever it is at rest.
	Solid bool
	// Flight is a key of the plugin's Flights. Without one it flies as Ball, or if Solid as Crate.
	Flight             string
	Position, Velocity mgl64.Vec3
	Yaw, Spin          float64
	// Tag is the game's own, to tell a client what to draw.
	Tag uint16
}

// Lost tells the server's game that a loose object has fallen below Level.FallOutHeight, or in a level that
// has none by 1 km. The object is despawned 0.1 s later, unless the game has brought it back with Place.
type Lost struct{}

// Flight is how a loose object moves. Like a step, it must give the same bits on every end, and depend only on its arguments.
type Flight interface {
	// Fly returns the object's pose a number of seconds after level.Time. An object is at rest once it has
	// had no velocity or spin for a whole call, until Fly would move it again.
	Fly(object Piece, level collision.Moment, seconds float64) collision.Pose
}

// FlightFunc makes a Flight of a function.
type FlightFunc func(object Piece, level collision.Moment, seconds float64) collision.Pose

// Fly implements Flight.
func (f FlightFunc) Fly(object Piece, level collision.Moment, seconds float64) collision.Pose {
	return f(object, level, seconds)
}

// Radius returns a loose object's radius.
func (p Piece) Radius() float64 { return float64(p.Form.Size[0] / 2) }

var (
	errLoose    = errors.New("it is a loose object: use Kick")
	errNotLoose = errors.New("it is no loose object: use Steer")
)

// Toss makes a loose object on the server. With an error it changes nothing.
func Toss(app *ecs.App, l Loose) (ecs.Entity, error) {
	return addNow(app, "tossing an object", func(s *world.Scenery, now time.Duration) (components.Form, world.Motion, error) {
		form, err := l.form(s)
		return form, l.launch(now), err
	})
}

// Kick gives a loose object a velocity and a spin, on the server. It takes the object from a character that holds it.
func Kick(app *ecs.App, e ecs.Entity, velocity mgl64.Vec3, spin float64) error {
	return change(app, e, "kicking", func(c *components.Scenery) error {
		if c.Form.Loose == 0 {
			return errNotLoose
		}
		c.Motion.Velocity, c.Motion.Spin = velocity, spin
		return nil
	})
}

func (l *Loose) launch(t time.Duration) world.Motion {
	return world.Launch(collision.Pose{Position: l.Position, Yaw: l.Yaw, Velocity: l.Velocity, Spin: l.Spin}, t)
}

// These are the first of an app's flights.
const (
	ballFlight = iota
	crateFlight
)

func (l *Loose) form(s *world.Scenery) (components.Form, error) {
	form := components.Form{Solid: l.Solid, Size: mgl64.Vec3{2 * l.Radius, 2 * l.Radius, 2 * l.Radius}, Tag: l.Tag}
	flight := crateFlight
	if !l.Solid {
		form.Shape, flight = components.SphereShape, ballFlight
	}
	if l.Flight != "" {
		flight = slices.IndexFunc(s.Flights, func(f world.Flight) bool { return f.Name == l.Flight })
	}
	switch form.Loose = uint8(flight + 1); {
	case flight < 0:
		return form, fmt.Errorf("its Flight %q is not among scenery.Plugin's Flights", l.Flight)
	case !(l.Radius >= 0.01 && l.Radius <= 100):
		return form, fmt.Errorf("its Radius is %v, want 0.01 to 100 m", l.Radius)
	}
	return form, nil
}

// listFlights numbers the built-in flights and the game's, alike on every end.
func listFlights(named map[string]Flight) ([]world.Flight, error) {
	flights := []world.Flight{ballFlight: adapt("", Ball), crateFlight: adapt("", Crate)}
	if most := math.MaxUint8 - len(flights); len(named) > most {
		return nil, fmt.Errorf("it has %d Flights, want at most %d", len(named), most)
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if name == "" || named[name] == nil {
			return nil, fmt.Errorf("its Flights[%q] has no name or is nil", name)
		}
		if bounce, isBounce := named[name].(Bounce); isBounce {
			if err := bounce.validate(); err != nil {
				return nil, fmt.Errorf("its Flights[%q]: %w", name, err)
			}
		}
		flights = append(flights, adapt(name, named[name]))
	}
	return flights, nil
}

func adapt(name string, flight Flight) world.Flight {
	return world.Flight{Name: name, Fly: func(id components.NetID, form *components.Form, pose collision.Pose, level collision.Moment) collision.Pose {
		return flight.Fly(Piece{ID: id, Form: *form, Pose: pose}, level, world.FlightStep.Seconds())
	}}
}

// holderPose returns where an app draws a character. A dedicated server draws none, and gives where the character is.
func holderPose(app *ecs.App, id components.NetID) (collision.Pose, bool) {
	e, _ := systems.Find(app, id)
	state, shown := ecs.Get[components.Movement](app, e), ecs.Get[components.Shown](app, e)
	if state == nil || shown == nil {
		return collision.Pose{}, false
	}
	if server := systems.ServerOf(app); server != nil && !server.Hosted {
		return collision.Pose{Position: state.Position, Yaw: state.Yaw, Velocity: state.Velocity}, true
	}
	return collision.Pose{Position: shown.Position, Yaw: shown.Yaw, Velocity: state.Velocity}, true
}

// resampleLoose keeps the server's loose objects going.
func resampleLoose(app *ecs.App, s *world.Scenery) {
	holds := func(k *world.Track, holder components.NetID) bool {
		e, _ := systems.Find(app, holder)
		edits := ecs.Get[world.Edits](app, e)
		return edits != nil && edits.Holding == uint64(k.ID)
	}
	s.Resample(holds, func(k *world.Track, motion world.Motion) {
		if e, _ := systems.Find(app, k.ID); ecs.Get[components.Scenery](app, e) != nil {
			setMotion(app, s, e, motion)
		}
	}, func(k *world.Track, again bool) {
		if e, _ := systems.Find(app, k.ID); again {
			_ = systems.ServerOf(app).Despawn(e) // it fails only if the game has removed the entity
		} else {
			ecs.Emit(app, e, Lost{})
		}
	})
}
