package picture

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/catalog"
	"github.com/surefoot-go/surefoot/internal/geom"
	"github.com/surefoot-go/surefoot/internal/replica"
	"github.com/surefoot-go/surefoot/internal/world"
)

const (
	// paceSteps is how many steps of a pace make a metre a second.
	paceSteps = 32
	maxPace   = 1000
)

// Pace returns a character's velocity, quantized, in the space of the last row that was placed.
func (p *Placer) Pace(level *collision.Level, state *components.Movement, worldTime time.Duration) (pace replica.Pace) {
	velocity := state.Velocity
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
			pace[axis] = int32(math.Round(float64(v * paceSteps)))
		}
	}
	return pace
}

// Describe fills in a character from its row, which it keeps. Owner and server get the same bits.
func Describe(c *world.Character, f *catalog.RowFormat, id components.NetID, row []uint32, stamp time.Duration, pace replica.Pace) {
	c.ID = id
	c.Kind = f.Kind
	c.Row = row
	c.Stamp = stamp
	c.Space = spaceIn(f, row, stamp)
	c.Position = geom.From(f.PositionIn(row))
	c.Velocity = geom.From(exact.Scale(mgl64.Vec3{float64(pace[0]), float64(pace[1]), float64(pace[2])}, 1.0/paceSteps))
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
}
