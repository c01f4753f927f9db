package navigate

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
)

// A follower decides this often, in seconds, and holds its input in between.
const thinkMoving, thinkResting = 1.0 / 15, 1.0 / 5

// follower is a character with an order.
type follower struct {
	entity ecs.Entity
	status Status
	// fresh says that the plugin's system has not run since the order was given.
	fresh bool
	// resting says that the follower has stopped, and leaves its stick alone.
	resting bool

	// These are the character's components. They are valid only while seen equals crowd.round.
	seen     uint64
	state    *components.Movement
	settings *components.Settings
	input    *components.Input
	at       flat

	// thought is when the follower last decided, and due is when it next does.
	thought, due float64
	// stick is what it holds, and gaze is the yaw that it turns to.
	stick flat
	gaze  float64
	// wish is the direction of its path.
	wish flat
	jolts

	order Order
	route
	avoidance
	courtesy
	progress
	rest
	passage
}

// begin starts an order. The old path serves until there is a new one.
func (f *follower) begin(order *Order) {
	if f.status == Idle || f.resting {
		f.path.Corners, f.stick, f.jolts = f.path.Corners[:0], flat{}, jolts{}
	}
	f.order, f.status, f.fresh, f.resting = *order, Moving, true, false
	f.outdated, f.unreachable, f.gaze = true, false, math.NaN()
	f.progress, f.rest = progress{}, rest{}
	if order.verb == patrol {
		f.order.point = order.points[0]
	}
}

func (f *follower) end() { f.status = Idle }

// release lets go of all that a follower holds.
func release(input *components.Input) {
	input.Stick, input.Rise, input.JumpHeld = mgl64.Vec2{}, 0, false
}

// drive writes a follower's input for one frame.
func (n *navigator) drive(f *follower) {
	f.fresh = false
	if f.resting && f.order.finishes() && f.isTakenOver() {
		f.end()
		return
	}
	n.feelJolts(f)
	if f.link == nil && n.now >= f.due {
		n.think(f)
	}
	if f.link != nil {
		n.cross(f)
	} else if !f.resting && f.status != Idle {
		f.input.Stick = mgl64.Vec2{f.stick.x, f.stick.z}
	}
	if !f.order.keepsView && !math.IsNaN(f.gaze) {
		turn, most := exact.Turn(f.input.Yaw, f.gaze), f.settings.TurnRate*n.frame
		f.input.Yaw = exact.WrapAngle(f.input.Yaw + min(max(turn, -most), most))
		if math.Abs(turn) <= most && f.resting {
			f.gaze = math.NaN()
		}
	}
}

// think decides on a follower's stick.
func (n *navigator) think(f *follower) {
	elapsed := min(n.now-f.thought, thinkResting)
	f.thought = n.now
	f.schedule(n.now, thinkMoving)
	f.stick = flat{}
	if !n.review(f) || f.reeling > n.now {
		return
	}
	f.advance()
	if n.crowd.near = n.crowd.near[:0]; !f.order.alone {
		n.crowd.look(f)
		n.separate(f)
	}
	if n.now < f.asideUntil {
		n.stepAside(f)
		return
	}
	if n.settle(f) {
		f.schedule(n.now, thinkResting)
		return
	}
	if n.approachLink(f, elapsed) {
		f.hold(flat{}, 0, false)
		return
	}
	if f.skirting != 0 {
		n.skirt(f)
	}
	speed := f.speedLimit()
	way, share, obstacle := n.avoid(f, speed)
	f.hold(way, speed*share, obstacle == nil)
	f.lookAlong(f.wish.add(way.scale(2 * share)))
	f.swim()
	n.watch(f, obstacle, elapsed)
	if own := flatOf(f.state.Velocity).length(); own > 0 && obstacle == nil {
		f.due = min(f.due, n.now+min(f.toCorner, f.toGo/2)/own)
	}
}

// schedule sets the next decision. Each follower has its own beat, so that every frame has an equal share of the work.
func (f *follower) schedule(now, period float64) {
	phase := phaseOf(f.entity.ID())
	f.due = (math.Floor(float64(now/period)-phase) + 1 + phase) * period
}

// phaseOf spreads any run of numbers evenly from 0 to 1.
func phaseOf(number uint32) float64 {
	const goldenTurn = 0x9e3779b9
	return float64(float64(number*goldenTurn) / (1 << 32))
}

func (f *follower) gait() *components.Gait {
	switch f.state.Mode {
	case components.Swimming:
		return &f.settings.Swim
	case components.Flying:
		return &f.settings.Fly
	}
	return &f.settings.Gait
}

// speedLimit returns the speed from which the follower can take its next turn, and stop at its goal.
func (f *follower) speedLimit() float64 {
	// It plans on half of its braking. drift is how far it may swing wide of a turn, in metres.
	const drift, crawl = 0.3, 0.8
	grip := 1.0
	if f.state.Grounded() && f.state.Grip > 0 {
		grip = f.state.Grip
	}
	braking, top := max(f.gait().Braking, f.settings.BrakingFriction)*grip, f.gait().Speed*f.order.pace
	limit := math.Sqrt(braking*(max(f.toGo, 0)+atPoint)) + max(0, f.targetVelocity.dot(f.wish))
	if ahead := f.ahead(); len(ahead) > 1 && f.toCorner*braking < 4*top*top {
		sharpness := 1.0
		if then := flatOf(ahead[1].Position).sub(flatOf(ahead[0].Position)).unit(); ahead[0].Link == nil && then.dot(f.wish) > 0 {
			sharpness = math.Abs(then.dot(f.wish.right()))
		}
		turning := max(drift*f.settings.Friction*grip/max(sharpness, 1e-3), crawl)
		limit = min(limit, math.Sqrt(float64(turning*turning)+float64(braking*f.toCorner)))
	}
	// The stick scales top speed, so a sprinter or a boosted character needs less of it to slow down.
	if own := flatOf(f.state.OwnVelocity()).length(); own > limit && own > f.gait().Speed {
		limit *= f.gait().Speed / own
	}
	return min(limit, top)
}

// hold sets the stick for a speed over the ground, on a conveyor too. With trim, it leans against any sideways drift.
func (f *follower) hold(way flat, speed float64, trim bool) {
	if top := f.gait().Speed; top > 0 {
		if right := way.right(); trim {
			const lean = 0.6
			way = way.scale(max(speed, 1)).sub(right.scale(lean * flatOf(f.state.Velocity).dot(right))).unit()
		}
		own := way.scale(speed).sub(f.conveyor())
		f.stick = own.scale(1 / max(top, own.length()))
	}
}

// conveyor returns the velocity that the floor gives the follower.
func (f *follower) conveyor() flat {
	if !f.state.Grounded() {
		return flat{}
	}
	return flatOf(f.state.Inherited)
}

func (f *follower) lookAlong(way flat) {
	if way != (flat{}) {
		f.gaze = exact.YawOf(way.atHeight(0))
	}
}

// swim keeps a swimmer at the surface, and takes a flyer to the height of its path.
func (f *follower) swim() {
	switch f.state.Mode {
	case components.Swimming:
		f.input.Rise = 1
	case components.Flying:
		f.input.Rise = min(max(f.ahead()[0].Position[1]-f.state.Position[1], -1), 1)
	default:
		f.input.Rise = 0
	}
	if f.state.Grounded() && !f.input.Jump {
		f.input.JumpHeld = false
	}
}

// hop jumps, if the game lets followers jump.
func (n *navigator) hop(f *follower) {
	if !n.config.Options.NoJumps && f.state.Mode != components.Falling {
		f.input.Jump, f.input.JumpHeld = true, true
	}
}
