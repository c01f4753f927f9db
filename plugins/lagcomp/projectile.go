package lagcomp

import (
	"errors"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/systems"
)

// Projectile is the component to draw. Each projectile has it on exactly one
// entity in each world: the server's, its owner's and everyone else's.
type Projectile[T any] struct {
	Position mgl64.Vec3 `net:"position,step=0.002"`
	// Velocity is relative to the deck that it was launched from, for as long as it is over that.
	Velocity mgl64.Vec3 `net:"step=0.01"`
	// Age is the seconds that it has flown.
	Age     float64 `net:"step=0.0001"`
	Shooter components.NetID
	// Data is the game's own. It is replicated, by its tags.
	Data T
}

// Flight is a projectile during one frame of its flight.
type Flight[T any] struct {
	Projectile[T]
	Entity ecs.Entity
	// Seconds is the frame's length.
	Seconds float64

	app  *ecs.App
	shot Shot
	deck *carrier
}

// Shot returns the projectile's position and direction, in the world as its shooter sees it at this
// point of the flight. It is for Overlap.
func (f *Flight[T]) Shot() Shot {
	age := time.Duration(f.Age * float64(time.Second))
	return Shot{f.Position, exact.Normalize(f.Velocity), f.shot.WorldTime + age, f.shot.ProxyTime + age, f.Shooter}
}

// Advance moves the projectile by its velocity, up to the first thing in its way, whether that
// stands or moves. After a hit, Velocity is relative to the wall. The ray's Length is not used.
func (f *Flight[T]) Advance(ray Ray) (Hit, bool) {
	shot, own := f.Shot(), exact.Scale(f.Velocity, f.Seconds)
	length, took := exact.Len(own), time.Duration(f.Seconds*float64(time.Second))
	if !(length <= farthest && ray.Radius >= 0) {
		return Hit{}, false
	}
	v := viewOf(f.app, &shot)
	way := f.deck.after(v.level, f.Position.Add(own), took).Sub(f.Position)
	wall, found := v.level.SweepDuring(ball(f.Position, ray.Radius), way, took)
	hit, found := wallOf(&wall, found, length)
	if length > 0 {
		along := line{f.Position, shot.Direction}
		if v.client != nil { // characters are on their decks as this frame draws them
			along.origin = f.deck.after(v.level, f.Position, v.client.Time()-shot.WorldTime)
		}
		hit, found = v.characterOr(hit, found, along, &ray, nil)
	}
	switch {
	case !found:
		f.Position = f.Position.Add(own)
		return Hit{}, false
	case !hit.Character.IsZero():
		f.Position = exact.AddScaled(f.Position, shot.Direction, hit.Distance)
	default:
		f.deck.strike(v.level, &wall, way, took, &f.Position, &f.Velocity)
	}
	return hit, true
}

// Withdrawn tells the owner's game that a projectile which it was shown in
// flight is gone: the server ended it first, or never made it.
type Withdrawn[T any] struct{ Projectile[T] }

// Launcher launches projectiles from a step.
type Launcher[T any] struct {
	launched systems.EventHandle[launch[T]]
}

type launch[T any] struct {
	Shot  Shot
	Speed float32
	Data  T
}

// Launch starts a projectile along a shot, at a speed in m/s.
func (l Launcher[T]) Launch(m *systems.Move, shot Shot, speed float64, data T) {
	l.launched.Emit(m, launch[T]{shot, float32(speed), data})
}

func (l *launch[T]) projectile() Projectile[T] {
	velocity := exact.Scale(exact.Normalize(l.Shot.Direction), float64(l.Speed))
	return Projectile[T]{Position: l.Shot.Origin, Velocity: velocity, Shooter: l.Shot.Shooter, Data: l.Data}
}

// onThisEnd puts a launch from a swaying deck on the deck that will carry the projectile: the drawn deck
// on a client, and the simulated deck on the server.
func (l launch[T]) onThisEnd(app *ecs.App) launch[T] {
	v := viewOf(app, &l.Shot)
	switch s, sways := v.swayOf(&l.Shot); {
	case sways && v.server == nil:
		l.Shot.Origin = s.drawn.origin
	case sways:
		l.Shot.Direction = s.aboard.way
	}
	return l
}

// key names a launch by its time and its way, hashed apart: a correction may
// change one, but seldom both.
type key struct{ Time, Way uint16 }

func (l *launch[T]) key() key {
	const odd = 0x9e3779b97f4a7c15
	var way uint64
	for _, v := range l.Shot.Direction {
		way = (way ^ way>>32 ^ math.Float64bits(v)) * odd
	}
	return key{uint16(l.Shot.WorldTime / (grain / 4)), uint16(way >> 48)}
}

// replica is what travels. It is not the Projectile itself, so that the owner's
// game never sees the server's copy beside its own.
type replica[T any] struct {
	Projectile[T]
	Key    key `net:"owner"`
	Aboard aboard
}

// Projectiles declares a kind of projectile whose own data is a T: a struct of
// numbers and bools, of up to 56 bytes. Call it from Build.
//
// fly moves a projectile for a frame and reports whether it flies on. It may change the world. It runs
// on the server, where it should do the damage, and on the owner, who thus sees its projectile leave at
// once and stop where it will.
func Projectiles[T any](app *ecs.App, fly func(f *Flight[T]) (flying bool)) Launcher[T] {
	name := FlySystem[T]()
	if fly == nil {
		_ = app.Fail(errors.New(name + " has no function"))
	}
	app.Include(Plugin{})
	systems.Replicated[replica[T]](app).Blend(func(shown, from, to *replica[T], _ float64) {
		if from.Aboard.Deck != to.Aboard.Deck {
			shown.Aboard.Deck = 0 // the two are in different spaces
		}
	})
	app.AtStart(func() error {
		flyer := flyer[T]{app: app, fly: fly}
		if client := systems.ClientOf(app); client != nil {
			return app.AddSystem(ecs.Draw, name, newForecast(flyer, client).frame, ecs.After(attach.DrawSystem).IfPresent(), ecs.After("easing").IfPresent())
		}
		return app.AddSystem(ecs.Simulate, name, newSalvo(flyer).tick, ecs.After(systems.ServerMove))
	})
	return Launcher[T]{systems.Event[launch[T]](app)}
}

// flyer runs the game's fly.
type flyer[T any] struct {
	app    *ecs.App
	fly    func(*Flight[T]) bool
	flight Flight[T]
}

// step works on a copy, since fly may move components about.
func (f *flyer[T]) step(e ecs.Entity, p Projectile[T], shot Shot, deck *carrier, dt time.Duration) (Projectile[T], bool) {
	f.flight = Flight[T]{Projectile: p, Entity: e, Seconds: dt.Seconds(), app: f.app, shot: shot, deck: deck}
	f.carry(deck) // an update of the deck may have come since the last frame
	flying := f.fly(&f.flight)
	f.flight.Age += dt.Seconds()
	f.carry(deck)
	return f.flight.Projectile, flying && ecs.Alive(f.app, e)
}

func (f *flyer[T]) carry(deck *carrier) {
	if deck.deck != 0 {
		now := f.flight.Shot()
		deck.carry(levelOf(f.app, &now), &f.flight.Position, &f.flight.Velocity)
	}
}
