package navigate

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/nav"
)

// route is a follower's path, and its place on that path.
type route struct {
	// mesh is nil for a Straight order.
	mesh *mesh
	// capsule and passes are from the character's Settings when the mesh was chosen.
	capsule components.Capsule
	passes  components.Layers

	path nav.Path
	// next indexes the corner that the follower heads for, which it had in sight from anchor.
	next   int
	anchor flat
	// toCorner is the distance to that corner, and beyond is the length of the path after it.
	toCorner, beyond float64
	// toGo is how much further the follower must walk to arrive.
	toGo float64

	// aim is where the goal is now, and planned is where it was at plannedAt.
	aim, planned   mgl64.Vec3
	plannedAt      float64
	targetVelocity flat
	targetDeck     uint16
	// reach is the distance from the goal at which the follower has arrived.
	reach float64

	// queued says that the follower waits for a path, and outdated that its path is for an earlier goal.
	queued, outdated bool
	// offMesh says that the path is a straight line, made without the mesh.
	offMesh bool
	// shore is where the follower will get out of the water, if hasShore.
	shore    mgl64.Vec3
	hasShore bool
	// unreachable says that the path ends short of the goal, and that the game has been told.
	unreachable bool
}

// ahead returns the corners that the follower has yet to pass.
func (r *route) ahead() []nav.Corner { return r.path.Corners[min(r.next, len(r.path.Corners)):] }

func (r *route) last() *nav.Corner { return &r.path.Corners[len(r.path.Corners)-1] }

// left returns the length of the rest of the path.
func (r *route) left() float64 { return r.toCorner + r.beyond }

// replan puts a follower in the queue for a path.
func (n *navigator) replan(f *follower) {
	if !f.queued {
		f.queued = true
		n.unplanned = append(n.unplanned, f)
	}
}

// planWaiting finds paths for the followers at the head of the queue.
func (n *navigator) planWaiting() (err error) {
	served := 0
	for budget := n.config.PathsPerFrame; budget > 0 && served < len(n.unplanned); served++ {
		f := n.unplanned[served]
		f.queued = false
		// A follower that has left the ground asks again when it has crossed its link.
		if f.status == Idle || f.link != nil && f.crossing.Committed() || !n.locateGoal(f) {
			continue
		}
		if failed := n.chooseMesh(f); failed != nil {
			release(f.input)
			f.end()
			err = errors.Join(err, fmt.Errorf("the order of entity %d has ended: %w", f.entity.ID(), failed))
			continue
		}
		budget -= n.plan(f)
	}
	n.unplanned = slices.Delete(n.unplanned, 0, served)
	return err
}

func (n *navigator) chooseMesh(f *follower) (err error) {
	switch {
	case f.order.verb == goStraight:
		f.mesh = nil
	case f.mesh == nil || f.outdated || n.hasWrongMesh(f):
		f.capsule, f.passes = f.settings.Capsule, f.settings.Passes
		f.mesh, err = n.meshes.of(f.entity)
	}
	return err
}

func (n *navigator) hasWrongMesh(f *follower) bool {
	baked := &f.mesh.physique
	return f.mesh.retired || f.capsule != f.settings.Capsule || f.passes != f.settings.Passes ||
		baked.settings.Plane != f.settings.Plane || baked.lane != n.meshes.laneOf(f.settings, f.state)
}

// locateGoal brings aim and reach up to date. It ends the order, and reports false, if the target has gone.
func (n *navigator) locateGoal(f *follower) bool {
	const nearest = 0.02 // metres, since no character stops exactly
	f.aim, f.reach, f.targetVelocity, f.targetDeck = f.order.point, max(f.order.within, nearest), flat{}, 0
	if !f.order.hasTarget() {
		return true
	}
	var target *components.Movement
	if world := n.app.World(); world.Alive(f.order.target) {
		target = (*components.Movement)(world.Get(f.order.target, n.crowd.movement))
	}
	if target == nil {
		release(f.input)
		f.end()
		ecs.Emit(n.app, f.entity, Unreachable{Nearest: f.state.Position, Gone: true})
		return false
	}
	f.aim, f.targetDeck = target.Position, target.Deck
	if f.order.verb == chase {
		f.reach += target.Capsule.Radius + f.state.Capsule.Radius
		f.targetVelocity = flatOf(target.Velocity)
	}
	return true
}

// plan gives a follower a new path, and returns how many searches that took.
func (n *navigator) plan(f *follower) (searches int) {
	before, hadPath := f.left(), len(f.ahead()) > 0 && !f.outdated
	goalBefore, versionBefore := f.planned, f.path.Version
	var cornerBefore mgl64.Vec3
	if hadPath {
		cornerBefore = f.ahead()[0].Position
	} else {
		f.due = n.now
	}
	f.planned, f.plannedAt, f.outdated, f.offMesh, searches = f.aim, n.now, false, false, 1
	switch {
	case f.mesh == nil:
		f.goStraight(f.aim, nav.Complete)
	case f.order.verb == flee:
		searches = n.planFlight(f)
	default:
		f.mesh.Path(&f.path, f.state.Position, f.aim)
	}
	shoreBefore := f.shore
	n.chooseShore(f)
	if f.path.Status == nav.OffMesh || f.hasShore || f.sharesDeck() && f.path.Status == nav.Partial {
		f.returnToMesh()
	}
	f.headFor(0)
	if f.path.Corners[0].Link == nil && len(f.path.Corners) > 1 {
		f.headFor(1)
	}
	// Only the follower's own way counts as progress, and a change of goal, mesh or shore does not.
	if !hadPath {
		f.best = f.left()
	} else if f.aim != goalBefore || f.path.Version != versionBefore || f.shore != shoreBefore {
		f.best += f.left() - before
	}
	// The mesh may now have the body that the follower was skirting, and a better way round it.
	if f.path.Version != versionBefore && f.ahead()[0].Position != cornerBefore {
		f.skirting = 0
	}
	if f.link != nil && f.ahead()[0].Link != f.link {
		n.leaveLink(f)
	}
	n.noteReachable(f)
	return searches
}

func (f *follower) goStraight(to mgl64.Vec3, status nav.Status) {
	f.offMesh, f.path.Status = true, status
	f.path.Corners = append(f.path.Corners[:0], nav.Corner{Position: f.state.Position}, nav.Corner{Position: to})
}

// sharesDeck reports whether a chaser and its target stand on one body.
func (f *follower) sharesDeck() bool {
	return f.order.verb == chase && f.state.Deck != 0 && f.state.Deck == f.targetDeck
}

// returnToMesh is the plan of a follower that is not on the mesh. A swimmer heads for a shore, and a character
// that has been thrown for the nearest ground. A rider stays on its moving platform.
func (f *follower) returnToMesh() {
	const furthest = 16 // metres
	ground, found := f.shore, f.hasShore
	if !found {
		ground, found = f.mesh.Nearest(f.state.Position, furthest)
	}
	switch {
	case f.sharesDeck():
		f.goStraight(f.aim, nav.Complete)
	case found && f.state.Deck == 0:
		f.goStraight(ground, nav.OffMesh)
	default:
		f.goStraight(f.state.Position, nav.Partial)
	}
}

// noteReachable tells the game when the goal becomes unreachable.
func (n *navigator) noteReachable(f *follower) {
	if f.path.Status == nav.OffMesh {
		return
	}
	was, end := f.unreachable, f.last().Position
	// A complete path ends on the mesh, and a target may be beside the mesh or high over it.
	outOfReach := apart(end, f.aim) >= f.reach || f.aim[1]-end[1] > f.state.Capsule.Height+f.reach
	f.unreachable = f.path.Status == nav.Partial || f.order.verb == chase && outOfReach
	if f.unreachable && !was {
		ecs.Emit(n.app, f.entity, Unreachable{Nearest: end})
	}
	if was && !f.unreachable {
		f.stir() // or it would arrive, at rest among others that were shut out with it
	}
}

// headFor makes a corner the next.
func (f *follower) headFor(corner int) {
	f.next, f.anchor, f.beyond = corner, f.at, 0
	ahead := f.ahead()
	for i := 1; i < len(ahead); i++ {
		f.beyond += exact.Len(ahead[i].Position.Sub(ahead[i-1].Position))
	}
	f.wish, f.toCorner = flatOf(ahead[0].Position).sub(f.at).split()
}

// review asks for a new path if the old one may no longer be right. It reports whether there is a path to follow meanwhile.
func (n *navigator) review(f *follower) bool {
	// A follower that is off the mesh looks for it again this often, in seconds.
	const retry = 0.3
	if !n.locateGoal(f) {
		return false
	}
	if len(f.ahead()) == 0 || f.outdated {
		n.replan(f)
		return len(f.ahead()) > 0
	}
	if f.order.verb == chase {
		n.track(f)
	}
	switch {
	case f.mesh == nil, f.resting && f.status == AtGoal:
	case f.offMesh:
		if f.path.Status == nav.Partial {
			f.last().Position = f.state.Position // it has nowhere to go, and its deck may have moved
		}
		if n.now > f.plannedAt+retry {
			n.replan(f)
		}
	case n.hasWrongMesh(f), f.path.Version != f.mesh.Version(), f.hasLostSight():
		n.replan(f)
	}
	return true
}

// track moves the end of a chaser's path along with its target, or asks for a new path.
func (n *navigator) track(f *follower) {
	// The path is kept until the target has moved by this share of its length.
	const stale, least = 0.2, 0.05
	moved := exact.Len(f.aim.Sub(f.planned))
	if moved < least {
		return
	}
	if len(f.ahead()) == 1 && f.path.Status == nav.Complete {
		end, clear := f.aim, f.offMesh
		if !clear {
			end, clear = f.mesh.Straight(f.state.Position, f.aim)
			clear = clear && (len(n.config.Options.Costs) == 0 || f.mesh.Shortcut(f.state.Position, f.aim))
		}
		if clear {
			f.best += apart(end, f.state.Position) - apart(f.last().Position, f.state.Position)
			f.last().Position, f.planned, f.anchor = end, f.aim, f.at
			n.noteReachable(f)
			return
		}
	}
	if moved > max(stale*(f.left()+apart(f.last().Position, f.planned)), 4*least) {
		n.replan(f)
	}
}

// hasLostSight reports whether the follower has strayed to where it cannot walk straight to its next corner.
func (f *follower) hasLostSight() bool {
	const stray = 0.3 // metres
	corner := f.ahead()[0].Position
	if f.airborne || f.at.toSegment(f.anchor, flatOf(corner)) < stray {
		return false
	}
	f.anchor = f.at
	_, clear := f.mesh.Straight(f.state.Position, corner)
	return !clear
}

// advance moves on past the corners that the follower has reached or can cut, and measures what is left.
func (f *follower) advance() {
	// A follower looks past a corner from this near, in metres.
	const peek = 2.5
	f.wish, f.toCorner = flatOf(f.ahead()[0].Position).sub(f.at).split()
	for ahead := f.ahead(); len(ahead) > 1 && ahead[0].Link == nil; ahead = f.ahead() {
		corner, radius := flatOf(ahead[0].Position), f.state.Capsule.Radius
		passed := f.wish.dot(corner.sub(f.anchor)) <= 0
		reached := f.toCorner < radius/2 || passed && f.toCorner < 1.5*radius
		mayCut := (passed || f.toCorner < peek) && f.mesh != nil
		if !reached && (!mayCut || !f.mesh.Shortcut(f.state.Position, ahead[1].Position)) {
			break
		}
		f.headFor(f.next + 1)
	}
	switch {
	case f.outdated || f.path.Status == nav.OffMesh:
		f.toGo = math.Inf(1)
	case f.unreachable || f.order.verb == flee:
		f.toGo = f.left() - atPoint
	case f.order.verb == chase:
		f.toGo = f.left() + apart(f.last().Position, f.aim) - f.reach
	default:
		f.toGo = f.left() - f.reach
	}
}
