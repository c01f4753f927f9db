package nav

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// LinkKind says how a link is taken.
type LinkKind uint8

const (
	// Jump goes up, down or across a gap. It may pass up through a one-way floor.
	Jump LinkKind = iota + 1
	// Drop walks off a ledge.
	Drop
	// DropThrough goes down through a one-way floor.
	DropThrough
	// Ladder climbs up or down.
	Ladder
)

// String returns the kind in lower case.
func (k LinkKind) String() string {
	return [...]string{"none", "jump", "drop", "drop through", "ladder", "unknown"}[min(k, Ladder+1)]
}

// Link is a one-way connection between two places on a mesh that is not a walk. The bake has run the
// motor through each jump and drop, steered by a Crossing. For a ladder, it has swept the capsule along
// the way. A mesh shares its links, so do not change a Link.
type Link struct {
	Kind     LinkKind
	From, To mgl64.Vec3
	// Seconds is about how long the link takes to cross.
	Seconds float64

	style
	// rolling says that it also works at a run, so a character that is in line need not stop first.
	rolling bool
	// rungs is where a climber's axis is, in plan. facing is the way that it faces, or zero if it may come from either side.
	rungs, facing geom.Vec
	// cost is in metres of plain ground.
	cost float64
}

// style is a way to take a jump or a drop. The bake tries several.
type style struct {
	// runUp is how far past From the jump is pressed, in radii.
	runUp float64
	// pace is the share of top speed to use.
	pace float64
	// patient spreads the way over the whole flight, which clears an overhang. Otherwise the character gets over To early.
	patient  bool
	airJumps uint8
}

// Progress is how a Crossing stands.
type Progress uint8

const (
	// Underway asks for another call in the next frame.
	Underway Progress = iota
	// Crossed says that the character stands at the link's end.
	Crossed
	// Failed says that the character has landed elsewhere, or has taken too long. Find a new path.
	Failed
)

// Crossing steers one character over one link. The zero value is ready to start.
type Crossing struct {
	stage stage
	// seconds counts from the start of the line-up, and then from its end.
	seconds float64
}

type stage uint8

const (
	liningUp stage = iota
	settingOff
	// pressed has asked for the jump or the drop, and is still on the floor.
	pressed
	aloft
)

// Committed reports whether the character has set off, so that a new path should wait.
func (c *Crossing) Committed() bool { return c.stage != liningUp }

// Steer writes one frame's input: Stick, Rise, Jump, JumpHeld and Drop. Call it in place of other steering, from when the
// character has a straight walk of a metre or two to the link's start, until it returns Crossed or Failed.
func (c *Crossing) Steer(l *Link, state *components.Movement, s *components.Settings, seconds float64, in *components.Input) Progress {
	const longestLineUp = 5
	// A climb may take any time while it gets on, since the game sets its speed.
	if climbs := l.Kind == Ladder && state.Mode >= components.FirstCustomMode; !climbs || state.Velocity[1]*(l.To[1]-state.Position[1]) <= 0 {
		c.seconds += seconds
	}
	p := pilot{Link: l, state: state, settings: s, input: in, frame: max(seconds, 1e-3), at: geom.From(state.Position), velocity: geom.From(state.Velocity).Flat()}
	if s.Plane == components.SideScrolling {
		p.at.Z = l.From[2]
	}
	in.Stick, in.Rise, in.JumpHeld = mgl64.Vec2{}, 0, false
	if c.stage == liningUp && p.lineUp() {
		c.stage, c.seconds = settingOff, 0
	}
	progress := Underway
	switch {
	case c.stage == liningUp && c.seconds > longestLineUp, c.stage != liningUp && c.seconds > float64(4*l.Seconds)+2:
		progress = Failed
	case c.stage == liningUp:
	case p.at.Y < min(l.From[1], l.To[1])-s.Capsule.Height, state.Mode == components.Swimming:
		progress = Failed
	case l.Kind == Ladder:
		progress = p.climb(c)
	default:
		progress = p.leap(c)
	}
	if progress != Underway {
		in.Stick, in.Rise, in.JumpHeld = mgl64.Vec2{}, 0, false
	}
	return progress
}

// pilot is one frame of a Crossing.
type pilot struct {
	*Link
	state        *components.Movement
	settings     *components.Settings
	input        *components.Input
	frame        float64
	at, velocity geom.Vec
}

// The most by which a character that sets off may miss From, in radii, and the most that it may drift, as a share of its speed.
const (
	startSlack = 0.3
	startDrift = 0.1
)

func (p *pilot) push(stick geom.Vec) { p.input.Stick = mgl64.Vec2{stick.X, stick.Z} }

// way returns the link's direction in plan, which is zero if it goes straight up or down.
func (l *Link) way() geom.Vec { return geom.From(l.To.Sub(l.From)).Flat().Unit() }

// approach walks to a point in plan, and slows so as to stop there.
func (p *pilot) approach(target geom.Vec) {
	s, to := p.settings, target.Sub(p.at).Flat()
	distance, braking := to.Len(), max(s.Gait.Braking+s.BrakingFriction, 1)
	if grip := p.state.Grip; grip > 0 {
		braking *= grip
	}
	speed := min(math.Sqrt(braking*distance), float64(distance*min(8, 0.7/p.frame))+float64(startDrift*s.Gait.Speed/4))
	own := to.Unit().Scale(min(speed, s.Gait.Speed))
	if p.state.Grounded() {
		own = own.Sub(geom.From(p.state.Inherited).Flat()) // a conveyor's part
	}
	p.push(own.Scale(1 / max(s.Gait.Speed, own.Len(), 1e-3)))
}

// lineUp brings the character to From, and reports when it may set off.
func (p *pilot) lineUp() bool {
	radius, way, to := p.settings.Capsule.Radius, p.way(), geom.From(p.From).Sub(p.at)
	ready := p.state.Grounded() && math.Abs(to.Y) <= p.settings.StepHeight+radius
	to = to.Flat()
	if p.Kind == Ladder && (ready && to.Len() < radius || p.state.Mode >= components.FirstCustomMode) {
		return true
	}
	slack, drift := float64(startSlack*radius), float64(startDrift*p.settings.Gait.Speed)
	if ready && to.Len() <= slack && p.velocity.Len() <= drift {
		return true
	}
	ahead, speed := to.Dot(way), p.velocity.Dot(way)
	if p.rolling && p.state.Inherited == (mgl64.Vec3{}) && ahead >= -slack && speed > 0 && math.Abs(cross(way, to)) <= slack+float64(ahead/4) && math.Abs(cross(way, p.velocity)) <= float64(2*drift)+ahead {
		p.push(to.AddScaled(way, radius).Unit())
		return ready && ahead <= slack && math.Abs(cross(way, to)) <= slack
	}
	p.approach(geom.From(p.From))
	return false
}

// arrive walks the last of the way, once the character is on the floor that To is on.
func (p *pilot) arrive() (progress Progress, onFloor bool) {
	radius, to := p.settings.Capsule.Radius, geom.From(p.To).Sub(p.at)
	distance := to.Flat().Len()
	if !p.state.Grounded() || math.Abs(to.Y) > max(p.settings.StepHeight, radius/2)+float64(min(distance, 3*radius)/2) {
		return Underway, false
	}
	if distance <= radius {
		return Crossed, true
	}
	p.approach(geom.From(p.To))
	return Underway, true
}

// leap takes a jump or a drop.
func (p *pilot) leap(c *Crossing) Progress {
	s, way := p.settings, p.way()
	p.input.JumpHeld = p.Kind == Jump
	switch {
	case p.state.Mode == components.Falling && c.stage == settingOff && p.Kind == Jump:
		p.input.Jump, c.stage = true, pressed // late, but coyote time or an air jump may save it
	case p.state.Mode != components.Walking:
		c.stage = aloft
		p.fly()
	case c.stage == aloft || p.Kind == Drop:
		if progress, onFloor := p.arrive(); onFloor {
			return progress
		}
		if p.Kind != Drop || p.at.Y < p.To[1] {
			return Failed
		}
		// A drop may brush the ledge, or a slope on the way down.
		p.push(geom.From(p.To).Sub(p.at).Flat().Unit().Scale(p.pace))
	case p.Kind == DropThrough:
		p.input.Drop = p.input.Drop || c.stage == settingOff
		c.stage = pressed
	default:
		ahead := p.at.Sub(geom.From(p.From)).AddScaled(p.velocity, p.frame).Dot(way)
		if c.stage == settingOff && (p.runUp == 0 || ahead >= p.runUp*s.Capsule.Radius) {
			p.input.Jump, c.stage = true, pressed
		}
		if !p.patient {
			p.push(way.Scale(p.pace))
		}
	}
	return Underway
}

// fly steers in the air so as to come down on To.
func (p *pilot) fly() {
	s, to, rising := p.settings, geom.From(p.To).Sub(p.at), p.state.Velocity[1]
	if p.state.AirJumpsUsed < p.airJumps && rising <= 0 {
		p.input.Jump = true
	}
	left := (rising + math.Sqrt(max(float64(rising*rising)-float64(2*s.Gravity*to.Y), 0))) / max(s.Gravity, 1e-3)
	to = to.Flat()
	rate, speed := s.Gait.Acceleration*s.AirControl, to.Len()/max(left, p.frame)
	if !p.patient {
		speed = max(speed, math.Sqrt(rate*to.Len()))
	}
	// In the air, any push of the stick accelerates in full.
	if change := to.Unit().Scale(min(speed, s.Gait.Speed)).Sub(p.velocity); change.Len() > rate*p.frame/2 {
		p.push(change.Unit())
	}
}

// climb takes a ladder, with the input that package ladder expects.
func (p *pilot) climb(c *Crossing) Progress {
	radius, rise := p.settings.Capsule.Radius, p.To[1]-p.at.Y
	toRungs, toEnd := p.rungs.Sub(p.at).Flat(), geom.From(p.To).Sub(p.at).Flat()
	up := math.Copysign(1, p.To[1]-p.From[1])
	if p.state.Mode >= components.FirstCustomMode {
		c.stage = max(c.stage, pressed)
	}
	switch {
	case c.stage == settingOff:
		p.approach(p.rungs)
		if toRungs.Len() < radius {
			p.input.Rise = up
		}
		if p.facing != (geom.Vec{}) && up < 0 && toRungs.Len() < 2*radius {
			p.input.Rise = up // the ladder is in reach as soon as the character is over the edge
		}
	case p.state.Mode < components.FirstCustomMode:
		if progress, onFloor := p.arrive(); onFloor {
			return progress
		}
		if p.state.Grounded() {
			return Failed
		}
		p.fly()
	case p.facing == (geom.Vec{}) && toEnd.Len() > radius && (c.stage == aloft || rise < 0 && rise > -radius):
		// The floor is beside the ladder.
		c.stage = aloft
		p.push(toEnd.Unit())
		p.input.Rise = geom.Clamp(rise/radius+0.3, 0, 1)
	default:
		p.input.Rise = up
	}
	return Underway
}
