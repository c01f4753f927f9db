package navigate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/valid"
)

// Order is what a follower is to do. It is a value, so one order can be given to many characters.
type Order struct {
	terms
	// points are a patrol's.
	points []mgl64.Vec3
}

// terms are the comparable part of an Order.
type terms struct {
	verb verb
	goal
	// within is how near is near enough, or for Flee how far is far enough.
	within, pace     float64
	pause            time.Duration
	keepsView, alone bool
}

// goal is a place or a character. Followers with the same goal gather round it as one pack.
type goal struct {
	point  mgl64.Vec3
	target ecs.Entity
}

type verb uint8

const (
	goTo verb = iota + 1
	goStraight
	chase
	patrol
	flee
)

// These are the default distances of Order.Within, in metres.
const atPoint, atCharacter = 0.15, 0.3

// To goes to a point. A point near the mesh is moved onto the mesh.
func To(point mgl64.Vec3) Order {
	return Order{terms: terms{verb: goTo, goal: goal{point: point}, within: atPoint, pace: 1}}
}

// Straight goes to a point in a straight line, and ignores the mesh, the point's height and any
// ledge. It is for places that the mesh lacks: a moving platform, deep water, a crawlway.
func Straight(point mgl64.Vec3) Order {
	o := To(point)
	o.verb = goStraight
	return o
}

// Chase follows a target for as long as the target exists, and faces it on arriving.
func Chase(target ecs.Entity) Order {
	return Order{terms: terms{verb: chase, goal: goal{target: target}, within: atCharacter, pace: 1}}
}

// Patrol goes to two or more points in turn, and then starts again.
func Patrol(points ...mgl64.Vec3) Order {
	return Order{terms{verb: patrol, within: atPoint, pace: 1}, slices.Clone(points)}
}

// Flee keeps at least a distance from a threat, for as long as the threat exists.
func Flee(threat ecs.Entity, metres float64) Order {
	return Order{terms: terms{verb: flee, goal: goal{target: threat}, within: metres, pace: 1}}
}

// Within returns the order with another distance at which the follower has arrived, measured along its
// path. For a point the default is 0.15 m. For Chase it is the gap between the capsules, 0.3 m by
// default. It has no effect on Flee.
func (o Order) Within(metres float64) Order {
	if o.verb != flee {
		o.within = metres
	}
	return o
}

// AtPace returns the order with a share of the character's top speed, from 0.01 to 1. A jump takes the speed that it needs.
func (o Order) AtPace(share float64) Order {
	o.pace = share
	return o
}

// Pausing returns a Patrol that stands at each point for a time.
func (o Order) Pausing(pause time.Duration) Order {
	o.pause = pause
	return o
}

// KeepingView returns an order that leaves Input.Yaw to the game. By default a follower looks where it goes.
func (o Order) KeepingView() Order {
	o.keepsView = true
	return o
}

// Alone returns an order whose follower does not steer round other characters.
func (o Order) Alone() Order {
	o.alone = true
	return o
}

// equals ignores which of its points a patrol is bound for.
func (o *Order) equals(other *Order) bool {
	own := o.terms
	if o.verb == patrol {
		own.point = other.point
	}
	return own == other.terms && slices.Equal(o.points, other.points)
}

// finishes reports whether the order is done once the follower has arrived.
func (o *Order) finishes() bool { return o.verb == goTo || o.verb == goStraight }

func (o *Order) hasTarget() bool { return o.verb == chase || o.verb == flee }

func (o *Order) validate(app *ecs.App, e ecs.Entity) error {
	const furthest = 1e7
	switch {
	case o.verb == 0:
		return errors.New("the order is empty: make it with To, Straight, Chase, Patrol or Flee")
	case o.verb == patrol && len(o.points) < 2:
		return fmt.Errorf("the patrol has %d points, want at least 2", len(o.points))
	case o.hasTarget() && o.target == e:
		return errors.New("a character cannot chase or flee itself")
	case o.hasTarget() && ecs.Get[components.Movement](app, o.target) == nil:
		return fmt.Errorf("the target, entity %d, is no character", o.target.ID())
	}
	err := cmp.Or(
		valid.Range("the point's distance from the origin", exact.Len(o.point), 0, furthest),
		valid.Range("the distance", o.within, 0, 1e4),
		valid.Range("the pace", o.pace, 0.01, 1),
		valid.Range("the pause", o.pause, 0, 24*time.Hour),
	)
	for _, point := range o.points {
		err = cmp.Or(err, valid.Range("a point's distance from the origin", exact.Len(point), 0, furthest))
	}
	return err
}

// Go gives a character an order, in place of any other. On a server the character must have no
// owner, and on a client it must be the client's own. With an error nothing changes.
//
// Giving a follower the order that it already has does nothing, so a game can call Go in every frame.
func Go(app *ecs.App, e ecs.Entity, order Order) error {
	if err := give(app, e, &order); err != nil {
		return fmt.Errorf("giving entity %d an order: %w", e.ID(), err)
	}
	return nil
}

func give(app *ecs.App, e ecs.Entity, order *Order) error {
	n, err := navigatorOf(app)
	if err != nil {
		return err
	}
	if err := cmp.Or(n.mayControl(e), order.validate(app, e)); err != nil {
		return err
	}
	if f := n.followerOf(e); f != nil && f.order.equals(order) && !f.hasLeftItsPoint() {
		return nil
	}
	if order.verb != goStraight {
		if _, err := n.meshes.of(e); err != nil {
			return err
		}
	}
	f := n.enlist(e)
	f.begin(order)
	n.replan(f)
	return nil
}

// Stop ends a character's order, if it has one, and centres its stick.
func Stop(app *ecs.App, e ecs.Entity) {
	if f := ecs.Resource[navigator](app).followerOf(e); f != nil {
		if input := ecs.Get[components.Input](app, e); input != nil && !f.resting {
			release(input)
		}
		f.end()
	}
}

func navigatorOf(app *ecs.App) (*navigator, error) {
	n := ecs.Resource[navigator](app)
	switch {
	case n.app == nil:
		return nil, errors.New("the app has no navigate.Plugin")
	case n.meshes.level == nil:
		return nil, errors.New("the app has not started")
	}
	return n, nil
}

// mayControl returns an error unless the app's input moves the character.
func (n *navigator) mayControl(e ecs.Entity) error {
	switch {
	case ecs.Get[components.Movement](n.app, e) == nil:
		return errors.New("it is no character")
	case !n.controls(e, ecs.Get[components.Owner](n.app, e)):
		return errors.New("another app controls it: a client orders its own character, and the server those with no owner")
	}
	return nil
}
