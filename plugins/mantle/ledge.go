package mantle

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/internal/traverse"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// firm is the least push of the stick that grabs a ledge.
	firm = 0.5
	// allowance lets a ledge that is modelled at a limit count, however its file rounded it.
	allowance = 1e-3
	// leastInset is how far behind a wall's face its top is first looked for.
	leastInset = 0.01
)

// ledge is a place to climb, measured from the character's feet.
type ledge struct {
	// in is the horizontal way straight at it.
	in mgl64.Vec3
	// edge is where the wall meets the top, and inset how far behind the edge top was found.
	edge  point
	inset float64
	top   collision.Hit
	// velocity is the character's, relative to the ledge.
	velocity mgl64.Vec3
}

// findLedge looks along the stick for a wall with a top that the character can grab.
func (p *Plugin) findLedge(m *systems.Move, reach float64) (l ledge, found bool) {
	const (
		lift = 0.02 // metres, to keep the probe off the floor
		// retreat is the speed away from a ledge, in m/s, at which a character is leaving it.
		retreat = 0.5
	)
	stick := traverse.Stick(m)
	if exact.Len(stick) < firm {
		return l, false
	}
	way, own := exact.Normalize(stick), m.State.Capsule
	probe := collision.Capsule{Position: m.State.Position.Add(traverse.Up(lift)), Radius: own.Radius, Height: max(own.Height, p.MaxHeight) - lift}
	wall, found := m.Level().Sweep(probe, exact.Scale(alongFloor(m, way), reach))
	if !found || traverse.Walkable(m, wall.Normal) {
		return l, false
	}
	l.in = exact.Normalize(traverse.Flat(exact.Scale(wall.Normal, -1)))
	if m.Settings.Plane == components.SideScrolling {
		l.in = way
	}
	l.edge.ahead = exact.Dot(wall.Point.Sub(m.State.Position), l.in)
	if !p.isHeadOn(way, l.in) || !p.findTop(m, &l) {
		return l, false
	}
	l.velocity = traverse.VelocityAgainst(m, &l.top)
	return l, exact.Len(l.velocity) <= p.MaxCatchSpeed && exact.Dot(l.velocity, l.in) > -retreat && (p.Allow == nil || p.Allow(m, l.top))
}

// alongFloor tilts a horizontal direction up the slope that the character stands on.
func alongFloor(m *systems.Move, way mgl64.Vec3) mgl64.Vec3 {
	if floor := m.State.Floor; traverse.Walkable(m, floor) {
		way[1] = max(0, -exact.Dot(way, floor)/floor[1])
	}
	return way
}

func (p *Plugin) isHeadOn(way, in mgl64.Vec3) bool {
	_, least := exact.SinCos(p.MaxAngle)
	return exact.Dot(way, in) >= least
}

// findTop looks for walkable ground behind the wall's face, past any bevel.
func (p *Plugin) findTop(m *systems.Move, l *ledge) bool {
	for _, radii := range [...]float64{0, 0.3, 0.6, 1} {
		l.inset = leastInset + float64(radii*m.State.Capsule.Radius)
		top, found := l.groundAt(m, l.in, l.inset, p.MaxHeight+allowance, m.Settings.StepHeight+allowance)
		if !found {
			return false
		}
		if traverse.Walkable(m, top.Normal) {
			l.top, l.edge.above = top, top.Point[1]-m.State.Position[1]
			return true
		}
	}
	return false
}

// groundAt casts a ray down between two heights above the feet, some way behind the edge.
// The ray is on a line from the feet, which goes by way for each metre towards the ledge.
func (l *ledge) groundAt(m *systems.Move, way mgl64.Vec3, inset, high, low float64) (collision.Hit, bool) {
	from := exact.AddScaled(m.State.Position.Add(traverse.Up(high)), way, l.edge.ahead+inset)
	return m.Level().Ray(from, traverse.Up(min(0, low-high)))
}

// climbAlong returns the state in which a climb along a path starts.
func (l *ledge) climbAlong(way path, style Style, seconds float64) State {
	way.top = point{l.edge.ahead + l.inset, l.edge.above}
	return State{Style: style, Seconds: seconds, Height: l.edge.above, Yaw: exact.YawOf(l.in), Ahead: l.edge.ahead, Above: l.edge.above, path: way}
}

// planVault returns a vault at the character's own speed and direction, if the obstacle is low and thin enough.
func (p *Plugin) planVault(m *systems.Move, l *ledge) (State, bool) {
	const spacing = 0.1 // metres between the rays that look for the far edge
	run, radius := traverse.Flat(l.velocity), m.State.Capsule.Radius
	if l.edge.above > *p.VaultHeight+allowance || exact.Len(run) < p.VaultSpeed || !p.isHeadOn(exact.Normalize(run), l.in) {
		return State{}, false
	}
	speed := exact.Dot(run, l.in)
	for depth := l.inset + spacing; depth < p.VaultDepth+spacing+leastInset; depth += spacing {
		if _, found := l.groundAt(m, exact.Scale(run, 1/speed), depth, l.edge.above+radius, l.edge.above-m.Settings.StepHeight); found {
			continue
		}
		way := pathOver(l.edge, point{l.edge.ahead + depth, l.edge.above + clearance(radius)}, radius)
		way.drift, way.entry, way.exit = exact.Dot(run, exact.RotateY(l.in, -90))/speed, 1, 1
		_, _, length := way.lengths()
		s := l.climbAlong(way, Vault, length/speed)
		// The capsule must also have room to come down on the far side.
		beyond := point{way.end.ahead + radius, way.end.above}
		return s, s.hasRoom(m) && s.isClear(m, way.end, beyond)
	}
	return State{}, false
}

// planMantle returns a mantle to the furthest of a few places on the ledge that has ground and room.
func (p *Plugin) planMantle(m *systems.Move, l *ledge) (State, bool) {
	const (
		// walkOn is the speed at the end of a mantle onto a wide ledge, as a share of the average.
		walkOn = 0.6
		// fastestEntry keeps the cubic of the path's speed from running backwards.
		fastestEntry = 2.5
	)
	radius := m.State.Capsule.Radius
	speed := float64(p.Speed * min(max(m.Scale.Speed, 0.5), 2))
	for i, radii := range [...]float64{1, 0.5, 0.25, 0} {
		inset := l.inset + float64(radii*radius)
		ground, found := l.groundAt(m, l.in, inset, l.edge.above+float64(2*inset), l.edge.above-inset-allowance)
		if !found || !traverse.Walkable(m, ground.Normal) {
			continue
		}
		// On a slope, the round foot rests above the ground under its middle.
		above := ground.Point[1] - m.State.Position[1] + radius/ground.Normal[1] - radius
		end, stands := l.standNear(m, point{l.edge.ahead + inset, above + allowance})
		if !stands {
			continue
		}
		way := pathOver(l.edge, end, radius)
		_, _, length := way.lengths()
		first := exact.Normalize(way.inWorld(way.at(way.stride()), exact.YawOf(l.in)))
		way.entry = min(max(exact.Dot(l.velocity, first)/speed, 0), fastestEntry)
		if i == 0 {
			way.exit = walkOn
		}
		if s := l.climbAlong(way, Mantle, length/speed); s.hasRoom(m) {
			return s, true
		}
	}
	return State{}, false
}

// standNear asks the motor where the character would stand, at or a little below a point.
func (l *ledge) standNear(m *systems.Move, at point) (point, bool) {
	start, reach := m.State.Position, m.State.Capsule.Radius/2
	m.State.Position = exact.AddScaled(start.Add(traverse.Up(at.above)), l.in, at.ahead)
	floor, stands := m.Floor(reach)
	m.State.Position = start
	return point{at.ahead, at.above - float64(floor.Fraction*reach) + allowance}, stands
}

// hasRoom reports whether a path that starts where the character is passes over the ledge, and is clear all the way.
func (s *State) hasRoom(m *systems.Move) bool {
	if _, found := s.findTop(m); !found {
		return false
	}
	line, arc, _ := s.path.lengths()
	from := point{}
	for distance := line; distance < line+arc+s.path.stride(); distance += s.path.stride() {
		to := s.path.at(min(distance, line+arc))
		if !s.isClear(m, from, to) {
			return false
		}
		from = to
	}
	return s.isClear(m, from, s.path.end)
}

func (s *State) isClear(m *systems.Move, from, to point) bool {
	start := m.State.Position
	return m.IsClear(start.Add(s.path.inWorld(from, s.Yaw)), start.Add(s.path.inWorld(to, s.Yaw)))
}
