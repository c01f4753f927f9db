package ladder

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// gap is between a climber and the wall, and reach is the most at a grab.
	gap, reach = 0.05, 0.2
	// clearance is how far above the top a climber steps in, and how near the ground it steps off.
	clearance = 0.03
	// firm is the least push that grabs, so that a resting stick never does.
	firm = 0.2
)

// seenBy returns the ladder as one character has it.
func (f frame) seenBy(m *systems.Move) frame {
	f.sideOn = m.Settings.Plane == components.SideScrolling && math.Abs(f.in[2]) > math.Abs(f.in[0])
	return f
}

// place is a position against a ladder: before its face, right of its middle, above its foot.
type place struct{ out, side, up float64 }

func (p place) vec() mgl64.Vec3 { return mgl64.Vec3{p.side, p.up, p.out} }

func (f *frame) locate(position mgl64.Vec3) place {
	d := position.Sub(f.pose.Position)
	at := place{-exact.Dot(d, f.in), exact.Dot(d, f.right), d[1]}
	if f.sideOn && at.out > -reach && at.out <= f.depth {
		at.out = gap
	}
	return at
}

// zone returns the places within reach of the ladder. A character's hands reach
// half its height above its feet.
func (f *frame) zone(m *systems.Move) collision.Volume {
	return collision.Volume{
		Min: place{side: -f.width / 2, up: -m.State.Capsule.Height / 2}.vec(),
		Max: place{out: m.State.Capsule.Radius + reach, side: f.width / 2, up: f.height + m.Settings.StepHeight}.vec(),
	}
}

// holds reports whether the character can be on the ladder there.
func (f *frame) holds(m *systems.Move, at place) bool {
	return at.out > 0 && f.zone(m).Contains(at.vec())
}

// push splits the stick into its parts towards the ladder and along its rungs, and
// keeps the greater: a stick that is a little askew must not slide anyone off.
func (f *frame) push(m *systems.Move) (in, right float64) {
	stick := mgl64.Vec3{m.Input.Stick[0], 0, m.Input.Stick[1]}
	in, right = exact.Dot(stick, f.in), exact.Dot(stick, f.right)
	if math.Abs(right) > 1.5*math.Abs(in) {
		return 0, right
	}
	return math.Copysign(min(exact.Len(stick), 1), in), 0
}

type climber struct {
	config systems.ConfigHandle[Plugin]
	mode   systems.ModeHandle
	state  systems.StateHandle[State]
	jumped systems.EventHandle[systems.Jumped]
}

// rise returns the wish to go up, from -1 to 1.
func (c *climber) rise(m *systems.Move, in float64) float64 {
	if m.Input.Pitch < -c.config.Of(m).LookDown {
		in = -math.Abs(in)
	}
	return min(max(in+m.Input.Rise, -1), 1)
}

func (c *climber) grab(m *systems.Move) {
	s := c.state.Of(m)
	if m.State.Mode == c.mode.ID() {
		return
	}
	*s = State{regrab: max(0, s.regrab-m.Delta)}
	if !c.mayGrab(m) {
		return
	}
	c.each(m, func(f frame) bool {
		if at := f.locate(m.State.Position); f.holds(m, at) && c.wants(m, &f, at) {
			c.getOn(m, &f)
		}
		return s.Ladder == 0
	})
}

// mayGrab reports whether the character is free to get on a ladder.
func (c *climber) mayGrab(m *systems.Move) bool {
	idle := m.Input.Stick == mgl64.Vec2{} && m.Input.Rise == 0
	ownFeet := m.State.Mode == components.Walking || m.State.Mode == components.Falling || m.State.Mode == components.Swimming
	return !idle && ownFeet && c.state.Of(m).regrab == 0 && !m.Rooted && !m.AbilitiesBlocked() && !m.Forced() && !m.Input.Jump
}

func (c *climber) getOn(m *systems.Move, f *frame) {
	s := c.state.Of(m)
	s.Ladder, s.velocity = f.number, m.State.Velocity
	m.State.Mode = c.mode.ID()
	m.State.AirJumpsUsed = 0
	m.State.CoyoteLeft = 0
	m.State.JumpBufferLeft = 0
}

// wants reports whether a character within reach of a ladder means to get on it.
func (c *climber) wants(m *systems.Move, f *frame, at place) bool {
	in, _ := f.push(m)
	rise, falling := c.rise(m, in), m.State.Mode == components.Falling
	if atTop := at.up > f.height-min(m.Settings.StepHeight, f.height/2); atTop && in <= 0 {
		return rise < -firm && m.State.Velocity[1] <= 0
	} else if atTop && !falling {
		return false
	}
	if falling {
		return rise > firm || in > firm || m.Input.Rise < -firm
	}
	return rise > firm || m.Input.Rise < -firm && m.State.Grounded() && !isDown(m, at)
}

// climb is the mode's step. Where the climber lets go, the motor makes the move.
func (c *climber) climb(m *systems.Move) {
	s := c.state.Of(m)
	rode := s.grip.rides
	shift, velocity := c.follow(m, s)
	if c.stayOn(m, s) || m.State.Deck != 0 || m.State.Mode != components.Falling || velocity == (mgl64.Vec3{}) {
		return
	}
	if !rode {
		// With no deck to pass it on, the ladder's velocity takes the place of its carry.
		m.Shift(exact.Scale(shift, -1))
		m.State.Velocity = m.State.Velocity.Add(velocity)
	}
	m.State.Inherited = velocity
}

// stayOn moves a climber along its ladder. It reports false if the climber lets go instead.
func (c *climber) stayOn(m *systems.Move, s *State) bool {
	p := c.config.Of(m)
	if m.Forced() || isKnocked(m.State.Velocity, s.velocity) {
		letGo(m, s, components.Falling)
		s.regrab = *p.Regrab
		return false
	}
	f, found := c.held(m, s)
	if !found {
		stepOff(m, s)
		return false
	}
	at, held := f.locate(m.State.Position), m.Rooted || m.AbilitiesBlocked()
	in, right := f.push(m)
	rise := c.rise(m, in)
	if held {
		rise, right = 0, 0
	}
	switch {
	case m.Input.Jump && !held && !m.NoJump:
		letGo(m, s, components.Falling)
		m.Launch(exact.AddScaled(mgl64.Vec3{0, m.Settings.JumpSpeed, 0}, f.in, -*p.JumpOff))
		s.regrab, m.NoJump = *p.Regrab, true // or the motor would spend an air jump on the same press
		c.jumped.Emit(m, systems.Jumped{})
		return false
	case rise < 0 && at.up < f.height/2 && isDown(m, at) || rise >= 0 && f.isUp(m, at):
		stepOff(m, s)
		return false
	}
	velocity := c.velocity(m, &f, at, rise, right)
	m.PassOneWay = at.up+float64(velocity[1]*m.Seconds) > clearance
	f.takeHold(m, s)
	m.Slide(velocity)
	s.velocity = m.State.Velocity
	face(m, f.pose.Yaw)
	return true
}

// isKnocked reports whether a climber's velocity has changed since its last move, other than by turning with a deck.
func isKnocked(now, was mgl64.Vec3) bool {
	const rounding = 1e-9
	return now[1] != was[1] || math.Abs(exact.Len(now)-exact.Len(was)) > rounding
}

// stepOff leaves a ladder for the floor, if there is one underfoot.
func stepOff(m *systems.Move, s *State) {
	mode := components.Falling
	if onFloor(m) {
		mode, m.State.Velocity[1] = components.Walking, 0
	}
	letGo(m, s, mode)
}

// velocity takes a climber up the face, and at the top in over the edge.
func (c *climber) velocity(m *systems.Move, f *frame, at place, rise, right float64) mgl64.Vec3 {
	speed, top := float64(c.config.Of(m).Speed*m.Scale.Speed), f.height+clearance
	up, in := float64(rise*speed), 0.0
	if room := max(0, top-at.up) / m.Seconds; up > room {
		up, in = room, up-room
	} else if rise < 0 || rise > 0 && at.out > m.State.Capsule.Radius {
		in = min(max((at.out-m.State.Capsule.Radius-gap)/m.Seconds, -c.config.Of(m).Speed), c.config.Of(m).Speed)
	}
	along := float64(right*speed) / 2
	if f.sideOn && rise != 0 && right == 0 {
		// A climber who hangs over the edge would stick on a wall or a ledge beside the ladder.
		room := max(0, float64(f.width/2)-m.State.Capsule.Radius-gap)
		along = min(max((min(max(at.side, -room), room)-at.side)/m.Seconds, -speed/2), speed/2)
	}
	return exact.AddScaled(exact.AddScaled(mgl64.Vec3{0, up, 0}, f.in, in), f.right, along)
}

func onFloor(m *systems.Move) bool {
	_, found := m.Floor(2 * clearance)
	return found
}

// isDown reports whether the character is on a floor that it cannot climb down through.
func isDown(m *systems.Move, at place) bool {
	floor, found := m.Floor(2 * clearance)
	return found && (!floor.OneWay || at.up <= 3*clearance)
}

// isUp reports whether a climber has come out over a floor at the top, and need not step in.
func (f *frame) isUp(m *systems.Move, at place) bool {
	if at.up < f.height {
		return false
	}
	floor, found := m.Floor(2 * clearance)
	return found && (floor.OneWay || f.sideOn && floor.Normal[1] == 1)
}

func letGo(m *systems.Move, s *State, mode components.Mode) {
	*s, m.State.Mode = State{}, mode
}

func face(m *systems.Move, yaw float64) {
	m.OwnFacing = true
	if !m.NoTurn {
		most := float64(m.Settings.TurnRate * m.Seconds)
		m.State.Yaw = exact.WrapAngle(m.State.Yaw + min(max(exact.Turn(m.State.Yaw, yaw), -most), most))
	}
}
