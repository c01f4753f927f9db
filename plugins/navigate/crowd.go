package navigate

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/grid"
)

const (
	// mostNeighbours is how many characters a follower steers round at once.
	mostNeighbours = 10
	// sight is the widest gap, in metres, across which a follower minds another character.
	sight = 2.5
)

// body is a character that followers steer round: another follower, or a character that blocks.
type body struct {
	at, velocity   flat
	foot, top      float64
	radius         float64
	entity         ecs.Entity
	follower       *follower
	layers, passes components.Layers
	blocks         bool
}

// neighbour is a body as one follower sees it.
type neighbour struct {
	*body
	// offset is from the follower, and touch is the offset's length at which the two touch.
	offset flat
	touch  float64
}

// crowd is this frame's bodies.
type crowd struct {
	movement, settings, input, owner arche.ID
	characters                       arche.Mask

	// round counts the calls of gather.
	round     uint64
	bodies    []body
	positions []mgl64.Vec3
	widest    float64
	grid      grid.Grid
	found     []grid.Near
	// near are the neighbours of the follower that is thinking.
	near []neighbour
}

func (c *crowd) start(app *ecs.App) {
	world := app.World()
	c.movement, c.settings = arche.ComponentID[components.Movement](world), arche.ComponentID[components.Settings](world)
	c.input, c.owner = arche.ComponentID[components.Input](world), arche.ComponentID[components.Owner](world)
	c.characters = arche.All(c.movement, c.settings)
	c.grid.Cell = 2
}

// gather lists the bodies, and gives each follower that the app still controls its components.
func (c *crowd) gather(n *navigator) {
	c.round++
	c.bodies, c.positions, c.widest = c.bodies[:0], c.positions[:0], 0
	for query := n.app.World().Query(&c.characters); query.Next(); {
		e, settings := query.Entity(), (*components.Settings)(query.Get(c.settings))
		f := n.followerOf(e)
		if f != nil && !n.controls(e, (*components.Owner)(query.Get(c.owner))) {
			f = nil
		}
		if f == nil && !settings.Blocks {
			continue
		}
		state := (*components.Movement)(query.Get(c.movement))
		if f != nil {
			f.seen, f.state, f.settings, f.input = c.round, state, settings, (*components.Input)(query.Get(c.input))
			f.at = flatOf(state.Position)
		}
		c.bodies = append(c.bodies, body{
			at: flatOf(state.Position), velocity: flatOf(state.Velocity),
			foot: state.Position[1], top: state.Position[1] + state.Capsule.Height, radius: state.Capsule.Radius,
			entity: e, follower: f, layers: settings.Layers, passes: settings.Passes, blocks: settings.Blocks,
		})
		c.positions = append(c.positions, mgl64.Vec3{state.Position[0], 0, state.Position[2]})
		c.widest = max(c.widest, state.Capsule.Radius)
	}
	c.grid.Fill(c.positions)
}

// look fills near with the characters that a follower must mind.
func (c *crowd) look(f *follower) {
	c.near = c.near[:0]
	own, foot := f.state.Capsule, f.state.Position[1]
	// In a dense crowd the nearest are close, so the search begins a little beyond the last one's result.
	furthest := sight + own.Radius + c.widest
	radius := min(max(f.sight, own.Radius+c.widest+personalSpace), furthest)
	c.found = c.grid.Within(c.found[:0], f.at.atHeight(0), radius)
	kept := c.found[:0]
	for _, found := range c.found {
		b := &c.bodies[found.Index]
		if f.minds(b, foot) {
			// The nearest are those with the least gap, so a giant's centre may be further than a dwarf's.
			found.DistanceSquared = float32(math.Sqrt(float64(found.DistanceSquared)) - b.radius)
			kept = append(kept, found)
		}
	}
	f.sight = furthest
	if len(kept) >= mostNeighbours {
		f.sight = radius * math.Sqrt(1.3*mostNeighbours/float64(len(kept)))
	}
	for _, found := range grid.Nearest(kept, mostNeighbours) {
		b := &c.bodies[found.Index]
		c.near = append(c.near, neighbour{b, b.at.sub(f.at), b.radius + own.Radius})
	}
}

// minds reports whether a body matters to the follower, with the follower's feet at a height.
func (f *follower) minds(b *body, foot float64) bool {
	return b.foot < foot+f.state.Capsule.Height && foot < b.top && b.follower != f &&
		(b.follower != nil || f.settings.Blocks) && b.layers&f.settings.Passes == 0 && b.passes&f.settings.Layers == 0
}

// standingAt returns a character that stands still and would block the follower at a place, or nil.
func (c *crowd) standingAt(f *follower, place mgl64.Vec3) *body {
	radius := f.state.Capsule.Radius
	c.found = c.grid.Within(c.found[:0], flatOf(place).atHeight(0), radius+c.widest)
	for _, found := range c.found {
		b := &c.bodies[found.Index]
		if b.blocks && b.velocity == (flat{}) && f.minds(b, place[1]) && b.at.sub(flatOf(place)).length() < radius+b.radius {
			return b
		}
	}
	return nil
}

// touchesFollower reports whether any neighbour that is a follower is within personalSpace.
func (c *crowd) touchesFollower() bool {
	return slices.ContainsFunc(c.near, func(b neighbour) bool { return b.follower != nil && b.isClose() })
}

func (b *neighbour) isClose() bool { return b.offset.length() < b.touch+personalSpace }

// first returns the neighbour that a straight walk would touch first, as all now stand, and the distance to that touch.
func (c *crowd) first(way flat) (first *neighbour, distance float64) {
	distance = math.Inf(1)
	for i := range c.near {
		if d := c.near[i].timeToTouch(way); d < distance {
			first, distance = &c.near[i], d
		}
	}
	return first, distance
}

// timeToTouch returns when a follower with a velocity, relative to the neighbour, comes within a margin of it.
func (b *neighbour) timeToTouch(velocity flat) float64 {
	const margin = 0.04
	closing, reach := b.offset.dot(velocity), b.touch+margin
	gap := b.offset.dot(b.offset) - float64(reach*reach)
	root := float64(closing*closing) - float64(velocity.dot(velocity)*gap)
	if closing <= 0 || root <= 0 {
		return math.Inf(1)
	}
	return max(gap, 0) / (closing + math.Sqrt(root))
}
