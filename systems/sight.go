package systems

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/replica"
)

// A character that changes space is eased from the old to the new. On the level
// that takes half as long again as the viewer's decks are ahead of its proxies,
// so that it never seems to go backwards. In height it is quick, so that nobody floats.
const (
	minEase    = 150 * time.Millisecond
	maxEase    = 750 * time.Millisecond
	heightEase = minEase
)

// Pose is where a character is seen.
type Pose struct {
	Position mgl64.Vec3
	Yaw      float64
	Capsule  components.Capsule
}

// sighting is a character between two rows.
type sighting struct {
	Pose
	// velocity is relative to the deck.
	velocity mgl64.Vec3
	cuts     uint32
}

// history is an entity's rows, on the server or on a client.
type history interface {
	// RowAt returns the newest row that is no newer than t, or nil.
	RowAt(t time.Duration) []uint32
}

// picture is what one viewer has of one character in one frame.
type picture struct {
	rows history
	span replica.Span
	// proxyTime and worldTime are the viewer's. overdue is how far proxyTime is past the span.
	proxyTime, worldTime, overdue time.Duration
}

// sight places a character as a viewer draws it. It is also what the server
// rewinds with, so it depends on nothing but the rows and the viewer's two times.
func (c *core) sight(p *picture) sighting {
	f := &c.rows
	p.span = f.uncut(p.span)
	from := p.span.From
	s := sighting{cuts: from[f.cuts.at]}
	s.Capsule = components.Capsule{Radius: f.radius.float(from), Height: f.height.float(from)}
	if from[f.space]|from[f.deck.at]|p.span.To[f.space]|p.span.To[f.deck.at] == 0 {
		// It has never been on a deck.
		at, velocity := f.between(&p.span, f.placeIn(from), f.placeIn(p.span.To))
		s.Position, s.Yaw, s.velocity = at.position, at.yaw, velocity
		return s
	}
	c.sightOnDecks(p, &s)
	return s
}

// sightOnDecks draws a character with its space, plus what is left of the jump
// that each recent change of space would have made.
func (c *core) sightOnDecks(p *picture, s *sighting) {
	f, now := &c.rows, p.proxyTime
	in := f.spaceIn(p.span.To, now)
	if in.since > now {
		in = f.spaceIn(p.span.From, now)
	}
	drawn, velocity := c.placeBy(in, p)
	real, _ := c.placeBy(space{}, p)
	ahead := p.worldTime - now
	ease := min(max(ahead.Abs()*3/2, minEase), maxEase)
	for in.since > now-ease && in.since <= now {
		row := p.rows.RowAt(in.since - 1)
		if row == nil || row[f.cuts.at] != s.cuts || f.spaceIn(row, now).since >= in.since {
			break
		}
		earlier := f.spaceIn(row, now)
		before, after := earlier.carry(c.level, real, in.since, ahead), in.carry(c.level, real, in.since, ahead)
		age := float64(now - in.since)
		left, heightLeft := 1-age/float64(ease), max(0, 1-age/float64(heightEase))
		jump := before.position.Sub(after.position)
		drawn.position = drawn.position.Add(mgl64.Vec3{float64(jump[0] * left), float64(jump[1] * heightLeft), float64(jump[2] * left)})
		drawn.yaw += float64(exact.Turn(after.yaw, before.yaw) * left)
		in = earlier
	}
	s.Position, s.Yaw, s.velocity = drawn.position, exact.WrapAngle(drawn.yaw), velocity
	c.keepAboveFloor(s, real)
}

// keepAboveFloor stops a character that is drawn down with a sinking deck at the
// first still surface under where it really was.
func (c *core) keepAboveFloor(s *sighting, real place) {
	// unseen is a drop too small to be worth a sweep.
	const unseen = 0.01
	drop := real.position[1] - s.Position[1]
	if drop < unseen || c.still == nil {
		return
	}
	// A thinner capsule clears the walls of a shaft that the rider leans on.
	probe := collision.Capsule{Position: s.Position, Radius: float64(s.Capsule.Radius * 0.9), Height: s.Capsule.Height}
	probe.Position[1] = real.position[1]
	if hit, met := c.still.At(0, nil).Sweep(probe, mgl64.Vec3{0, -drop, 0}); met {
		s.Position[1] = real.position[1] - float64(drop*hit.Fraction)
	}
}

// placeBy returns where the character is drawn if it goes with one space.
func (c *core) placeBy(by space, p *picture) (place, mgl64.Vec3) {
	start := p.proxyTime - p.overdue - time.Duration(p.span.Share*float64(p.span.Length))
	from, to := c.placeOf(p.span.From, start, by), c.placeOf(p.span.To, start+p.span.Length, by)
	at, velocity := c.rows.between(&p.span, from, to)
	pose := by.pose(c.level, p.worldTime)
	return by.toWorld(pose, at), exact.RotateY(velocity, pose.Yaw)
}

// placeOf returns the place of a row from time t, in a space that may not be its own.
func (c *core) placeOf(row []uint32, t time.Duration, in space) place {
	own, at := c.rows.spaceIn(row, t), c.rows.placeIn(row)
	if own == in {
		return at
	}
	return in.toLocal(in.pose(c.level, t), own.toWorld(own.pose(c.level, t), at))
}

// between returns the place within a span whose two ends are in one space, and the velocity.
func (f *rowFormat) between(span *replica.Span, from, to place) (at place, velocity mgl64.Vec3) {
	at.position = exact.Lerp(from.position, to.position, span.Share)
	at.yaw = exact.WrapAngle(from.yaw + float64(span.Share*exact.Turn(from.yaw, to.yaw)))
	if span.Length > 0 {
		velocity = exact.Scale(to.position.Sub(from.position), float64(time.Second)/float64(span.Length))
	}
	// A landing that a lost snapshot held is drawn when it happened.
	if span.Early > 0 && !f.groundedIn(span.From) && f.groundedIn(span.To) {
		at.position[1] = to.position[1]
		if !span.Switched() {
			at.position[1] = exact.Mix(from.position[1], to.position[1], span.Share/(1-span.Early))
		}
	}
	return at, velocity
}

// positionIn returns a row's position, in the row's own space.
func (f *rowFormat) positionIn(row []uint32) mgl64.Vec3 {
	return mgl64.Vec3{f.position[0].float(row), f.position[1].float(row), f.position[2].float(row)}
}

func (f *rowFormat) placeIn(row []uint32) place { return place{f.positionIn(row), f.yaw.float(row)} }

func (f *rowFormat) groundedIn(row []uint32) bool {
	return components.Mode(row[f.mode.at]) == components.Walking
}

// uncut holds a span at one of its rows if a teleport lies within it.
func (f *rowFormat) uncut(span replica.Span) replica.Span {
	switch {
	case span.From[f.cuts.at] == span.To[f.cuts.at]:
		return span
	case span.Switched():
		return replica.Span{From: span.To, To: span.To}
	}
	return replica.Span{From: span.From, To: span.From}
}
