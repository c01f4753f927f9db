package ladder

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// inZone is State.Ladder on any ladder that is not among Plugin.Ladders.
const inZone = math.MaxUint16

// frame is a ladder as one move has it. Every ladder is a zone, whose -Z face is climbed from inside.
type frame struct {
	// pose is the pose of the middle of the face's lower edge, at the end of the move.
	pose                 collision.Pose
	in, right            mgl64.Vec3
	width, height, depth float64
	// number is for State.Ladder.
	number uint16
	// moving is the zone, if it has a Path.
	moving *collision.Zone
	// sideOn says that the character is held in a plane that the ladder lies in.
	sideOn bool
}

func frameOf(z *collision.Zone, t time.Duration, number uint16) frame {
	f := frame{pose: footOf(z, t), width: z.Size[0], height: z.Size[1], depth: z.Size[2], number: number}
	f.in, f.right = exact.Forward(f.pose.Yaw), exact.Forward(f.pose.Yaw-90)
	if z.Path != nil {
		f.moving = z
	}
	return f
}

func footOf(z *collision.Zone, t time.Duration) collision.Pose {
	pose := z.At(t)
	foot := pose.ToWorld(exact.Scale(mgl64.Vec3{0, z.Size[1], z.Size[2]}, -0.5))
	pose.Position, pose.Velocity = foot, pose.VelocityAt(foot)
	return pose
}

// zone returns the zone that a listed ladder stands for. It has no depth.
func (l *Ladder) zone() *collision.Zone {
	return &collision.Zone{Position: l.Foot.Add(mgl64.Vec3{0, l.Height / 2, 0}), Size: mgl64.Vec3{l.Width, l.Height, 0}, Yaw: l.Yaw}
}

// each yields the ladders that the character may have reached in this move.
func (c *climber) each(m *systems.Move, yield func(f frame) bool) {
	p := c.config.Of(m)
	for i := range p.frames {
		if p.Ladders[i].Level == m.LevelName() && !yield(p.frames[i].seenBy(m)) {
			return
		}
	}
	var room [16]*collision.Zone
	level := m.Level()
	// This ball holds all that the character's hands can have reached.
	radius := m.State.Capsule.Height + reach + exact.Distance(m.Start, m.State.Position)
	around := collision.Capsule{Position: m.State.Position.Sub(mgl64.Vec3{0, radius, 0}), Radius: radius}
	for _, z := range level.Zones(room[:0], around, mgl64.Vec3{}, m.Delta) {
		isLadder := z.Tag == collision.LadderTag || z.Tag == p.ZoneTag && p.ZoneTag != 0
		if isLadder && !yield(frameOf(z, level.Time(), inZone).seenBy(m)) {
			return
		}
	}
}

// held returns the ladder that holds a climber where it is now: the ladder that it was on, or another that faces
// much the same way. Where the ladders of a stack both hold it, it takes the ladder that goes further its way.
func (c *climber) held(m *systems.Move, s *State) (held frame, found bool) {
	const mostTurn = 45
	var heldIsSame bool
	c.each(m, func(f frame) bool {
		isSame := f.number == s.Ladder && f.key() == s.grip.key
		isAlike := !s.grip.isKnown || math.Abs(exact.Turn(s.grip.yaw, f.pose.Yaw)) < mostTurn
		if isOwn := isSame && f.moving != nil || isAlike; !isOwn || !f.holds(m, f.locate(m.State.Position)) {
			return true
		}
		takes := !found
		if found {
			lead := c.lead(m, &f, &held)
			takes = lead > clearance || lead >= -clearance && isSame && !heldIsSame
		}
		if takes {
			held, found, heldIsSame = f, true, isSame
		}
		return true
	})
	return held, found
}

// lead returns how much further a ladder goes than another, in the direction of the climb.
// A solid floor ends a descent, whatever is below it. A ladder that moves is part of no stack.
func (c *climber) lead(m *systems.Move, f, other *frame) float64 {
	if f.moving != nil || other.moving != nil {
		return 0
	}
	higher := f.pose.Position[1] - other.pose.Position[1]
	if in, _ := f.push(m); c.rise(m, in) < 0 {
		if floor, found := m.Floor(2 * clearance); !found || floor.OneWay {
			return -higher
		}
	}
	return higher + f.height - other.height
}

// grip is where a climber's ladder was at the end of the last move.
type grip struct {
	foot mgl64.Vec3
	yaw  float64
	// at is that world time. It and key are zero unless the ladder can move.
	at  time.Duration
	key uint32
	// rides says that the climber had a deck.
	rides, isKnown bool
}

// key tells moving ladders apart, and is zero for any other.
func (f *frame) key() uint32 {
	if f.moving == nil {
		return 0
	}
	const prime = 16777619
	key := uint32(f.moving.ID) * prime
	for _, r := range f.moving.Name {
		key = (key ^ uint32(r)) * prime
	}
	return max(key, 1)
}

// takeHold notes the ladder for the next move. A climber rides the body that a moving ladder is fixed
// to as its deck, so that other players draw the climber on the ladder.
func (f *frame) takeHold(m *systems.Move, s *State) {
	// A ladder may stand on its body, or hang from it.
	const farthestBody = 10
	s.Ladder = f.number
	s.grip = grip{foot: f.pose.Position, yaw: f.pose.Yaw, key: f.key(), isKnown: true}
	if f.moving == nil {
		return
	}
	s.grip.at = m.Level().Time()
	s.grip.rides = m.Cling(f.pose, min(f.height, farthestBody)+m.State.Capsule.Height)
}

// follow moves a climber as far as its ladder has moved, less what a deck has already carried it.
// It returns the shift, and the ladder's velocity there.
func (c *climber) follow(m *systems.Move, s *State) (shift, velocity mgl64.Vec3) {
	// While a rider waits for the server, its deck carries it and its grip goes stale.
	if s.grip.key == 0 || m.State.Deck != 0 && s.grip.at != m.Time {
		return shift, velocity
	}
	c.each(m, func(f frame) bool {
		if f.key() != s.grip.key {
			return true
		}
		was := collision.Pose{Position: s.grip.foot, Yaw: s.grip.yaw}
		// Less than this is the rounding of a deck's own carry.
		if way := f.pose.ToWorld(was.ToLocal(m.Start)).Sub(m.State.Position); exact.Len(way) > 1e-9 {
			shift = m.Shift(way)
		}
		velocity = f.pose.VelocityAt(m.State.Position)
		return false
	})
	return shift, velocity
}
