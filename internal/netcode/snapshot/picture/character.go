package picture

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

const (
	// paceSteps is how many steps of a pace make a metre a second.
	paceSteps = 32
	maxPace   = 1000
	stopStep  = 4 * time.Millisecond
	// A pace that is in world space has so many steps to a metre, and to a degree.
	placeSteps, yawSteps = 200, 65536 / 360.0
)

// Pace returns a character's velocity, quantized, in the space of the last row that was placed.
func (p *Placer) Pace(level *collision.Level, state *components.Movement, stick mgl64.Vec2, worldTime time.Duration) (pace replica.Pace) {
	velocity := state.Velocity
	pace.StopsIn = p.timeToStop(state, stick, worldTime)
	if floor := state.Floor; state.Grounded() && floor[1] > 0.5 {
		velocity[1] = -(float64(floor[0]*velocity[0]) + float64(floor[2]*velocity[2])) / floor[1]
	}
	if p.space.Deck != 0 {
		pose := p.space.Pose(level, worldTime)
		if p.space.Coasting {
			velocity = velocity.Sub(pose.VelocityAt(state.Position))
		}
		velocity = exact.RotateY(velocity, -pose.Yaw)
	}
	for axis, v := range velocity {
		if math.Abs(v) <= maxPace {
			pace.Velocity[axis] = int32(math.Round(float64(v * paceSteps)))
		}
	}
	return pace
}

// timeToStop returns, in stopSteps, how long a walker who has let go would take at
// its present speed to cover the way that it has left.
func (p *Placer) timeToStop(state *components.Movement, stick mgl64.Vec2, worldTime time.Duration) int32 {
	velocity := geom.From(state.Velocity).Flat()
	speed := velocity.Len()
	if worldTime != p.pacedAt {
		p.braking = (p.speed - speed) / (worldTime - p.pacedAt).Seconds()
		p.speed = speed
		p.pacedAt = worldTime
	}
	seconds := speed / (2 * p.braking)
	if onConveyor := state.Inherited != (mgl64.Vec3{}); onConveyor || !state.Grounded() || velocity.Dot(geom.Vec{X: stick[0], Z: stick[1]}) > 0 || !(seconds > 0 && seconds < world.MaxAhead.Seconds()) {
		return 0
	}
	return int32(math.Ceil(seconds / stopStep.Seconds()))
}

// Describe fills in a character from its row, which it keeps. Owner and server get the same bits.
func Describe(c *world.Character, f *catalog.RowFormat, id components.NetID, row []uint32, stamp time.Duration, pace replica.Pace) {
	c.ID = id
	c.Kind = f.Kind
	c.Row = row
	c.Stamp = stamp
	c.Space = spaceIn(f, row, stamp)
	c.Position = geom.From(f.PositionIn(row))
	c.Yaw = f.Yaw.FloatIn(row)
	c.Mode = f.ModeIn(row)
	c.Teleports = uint8(row[f.Teleports.At])
	c.Capsule = f.CapsuleIn(row)
	c.Capsule.Height = max(c.Capsule.Height, 2*c.Capsule.Radius)
	c.Blocks = row[f.Blocks.At] != 0 && c.Capsule.Validate() == nil
	c.Standable = row[f.Standable.At] != 0
	c.Layers = components.Layers(row[f.Layers.At])
	c.Passes = components.Layers(row[f.Passes.At])
	c.Mass = f.Mass.FloatIn(row)
	SetPace(c, pace)
}

// SetPace gives a character the velocity of its mark.
func SetPace(c *world.Character, pace replica.Pace) {
	c.Velocity = geom.Vec{X: float64(pace.Velocity[0]), Y: float64(pace.Velocity[1]), Z: float64(pace.Velocity[2])}.Scale(1.0 / paceSteps)
	c.Head = components.NetID(pace.Head)
	c.GoesOn = world.MaxAhead
	if pace.StopsIn > 0 {
		c.GoesOn = min(time.Duration(pace.StopsIn)*stopStep, world.MaxAhead)
	}
	if pace.InWorld {
		c.Stamp += time.Duration(pace.Later) * time.Millisecond
		c.Space, c.Yaw = world.Space{}, exact.WrapAngle(float64(pace.Yaw)/yawSteps)
		c.Position = geom.Vec{X: float64(pace.Position[0]), Y: float64(pace.Position[1]), Z: float64(pace.Position[2])}.Scale(1.0 / placeSteps)
	}
}

// PaceInWorld returns a pace that places a character at a world time, without its deck.
func PaceInWorld(level *collision.Level, c *world.Character, t time.Duration) replica.Pace {
	position, velocity := c.InWorld(level, t)
	pace := replica.Pace{Head: uint32(c.Head), InWorld: true, Later: (t - c.Stamp).Milliseconds()}
	pace.Yaw = uint16(int32(math.Round(float64(c.YawAt(level, t) * yawSteps))))
	for axis := range pace.Position {
		pace.Position[axis] = int32(math.Round(float64(position.Vec3()[axis] * placeSteps)))
		pace.Velocity[axis] = int32(math.Round(float64(velocity.Vec3()[axis] * paceSteps)))
	}
	return pace
}

// AddCarriers adds to a character's pace the horizontal velocity of another that carries it. The two may be
// measured from different decks, as on a floor of tiles.
func AddCarriers(pace *replica.Pace, level *collision.Level, c, carrier *world.Character) {
	own, theirs := c.Space.Pose(level, c.Stamp), carrier.Space.Pose(level, c.Stamp)
	at := own.ToWorld(c.Position.Vec3())
	velocity := exact.RotateY(carrier.Velocity.Vec3(), theirs.Yaw).Add(theirs.VelocityAt(at)).Sub(own.VelocityAt(at))
	velocity = exact.RotateY(velocity, -own.Yaw)
	for _, axis := range [...]int{0, 2} {
		if math.Abs(velocity[axis]) <= maxPace {
			pace.Velocity[axis] += int32(math.Round(float64(velocity[axis] * paceSteps)))
		}
	}
}
