package contact

import (
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/books"
)

const (
	// A blocker is drawn where moves collide with it while the gap to it is under drawnWithin
	// metres, and at its interpolated pose once the gap is over drawnBeyond.
	drawnWithin, drawnBeyond = 1, 6
	// fade is how long the drawing takes to change from one set to the next.
	fade = 80 * time.Millisecond
	// fadeIn is how long it takes for a blocker that is already near when it joins the set.
	fadeIn = 300 * time.Millisecond
)

// Picture shifts the blockers near an owner from their interpolated poses, which are about a third
// of a second old, to where the owner's moves collide with them. It depends on nothing that
// the server lacks, so shots are judged against what the shooter saw.
type Picture struct {
	Self
	Switches []collision.Switch
	Sets     *world.History
	// head is the vector from the self's foot to the top of the head that it stands on.
	head vec
}

// NewPicture returns an owner's picture at a world time.
func NewPicture(w *world.World, sets *world.History, state *components.Movement, settings *components.Settings, memory *books.Meeting, t time.Duration) Picture {
	self := Self{Position: geom.From(state.Position), State: state, Settings: settings, Last: *memory, Level: w.Level, Time: t}
	return Picture{Self: self, Switches: w.Switches, Sets: sets, head: geom.From(memory.HeadAt).Sub(self.Position)}
}

// Moves reports whether the picture may shift any character.
func (p *Picture) Moves() bool {
	uses := &p.Sets.Uses
	last := uses[len(uses)-1]
	return (p.Settings.Blocks || p.Last.Carrier != 0) && (last.Name != 0 || p.Time-last.Since < fade && uses[len(uses)-2].Name != 0)
}

// Shift returns how far from its interpolated position a character is drawn.
func (p *Picture) Shift(id components.NetID, interpolated mgl64.Vec3, teleports uint8) mgl64.Vec3 {
	var shift vec
	uses, met, metAt := &p.Sets.Uses, false, p.Time-fadeIn
	for i, use := range uses {
		share := float64(p.Time-use.Since) / float64(fade)
		if i == 0 {
			share = 1
		}
		c := p.Sets.Named(use.Name).Find(id)
		if !p.draws(c, teleports) {
			c = nil
		} else if i > 0 && !met {
			metAt = use.Since
		}
		met = c != nil
		if overtaken := i+1 < len(uses) && p.Time-uses[i+1].Since >= fade; share <= 0 || overtaken {
			continue
		}
		var next vec
		if met {
			next = p.shiftBy(c, geom.From(interpolated)).Scale(geom.Clamp(float64(p.Time-metAt)/float64(fadeIn), 0, 1))
		}
		shift = shift.AddScaled(next.Sub(shift), geom.Min(share, 1))
	}
	return shift.Vec3()
}

// Fade is a character's sample in one set, or nil, and how long ago moves began to use that set.
type Fade struct {
	Sample *world.Character
	Age    time.Duration
}

// Drawn returns where the owner drew a character just before the solver's move, given the
// character's interpolated position. It is Picture.Shift for a step. fades are newest first.
func (s *Solver) Drawn(fades []Fade, interpolated vec, teleports uint8) vec {
	p := Picture{Self: s.Self, Switches: s.Motor.Switches, head: geom.From(s.Last.HeadAt).Sub(s.start)}
	p.Earlier = nil
	var shift vec
	first := true
	for _, f := range slices.Backward(fades) {
		if !p.draws(f.Sample, teleports) {
			continue
		}
		share := geom.Min(float64(f.Age)/float64(fade), 1)
		s.sample = *f.Sample
		s.sample.Stamp += s.Motor.To - s.Motor.From // it was drawn as at the start of the move
		if first {
			share, first = 1, false
		}
		shift = shift.AddScaled(p.shiftBy(&s.sample, interpolated).Sub(shift), share)
	}
	return interpolated.Add(shift)
}

// draws reports whether a character is shifted. One that has just teleported is
// not, until its interpolated pose has made the same cut.
func (p *Picture) draws(c *world.Character, teleports uint8) bool {
	return c != nil && c.Teleports == teleports && (c.BlockedBy(p.Settings) || c.ID == p.Last.Carrier) && c.IsPlacedIn(p.Level)
}

// shiftBy returns the shift that one sample of a character gives.
func (p *Picture) shiftBy(c *world.Character, interpolated vec) vec {
	if c.ID == p.Last.Head {
		return p.Position.Add(p.head).Raised(-c.Capsule.Height).Sub(interpolated)
	}
	var met Met
	p.Locate(c, &met)
	gap := flatLen(met.Apart) - p.State.Capsule.Radius - c.Capsule.Radius
	near := geom.Clamp((drawnBeyond-geom.Max(gap, math.Abs(met.Apart.Y)-p.State.Capsule.Height))/(drawnBeyond-drawnWithin), 0, 1)
	if near == 0 {
		return vec{}
	}
	place := p.Position.Add(met.Outside())
	place.Y = interpolated.Y
	if c.Mode == components.Walking {
		place.Y = met.Course.End().Y
	}
	return p.keepOutOfWalls(c, interpolated, place.Sub(interpolated).Scale(float64(near*near*(3-float64(2*near)))))
}

// keepOutOfWalls shortens a shift at the first obstacle, and lifts it over rising ground.
func (p *Picture) keepOutOfWalls(c *world.Character, from, shift vec) vec {
	const unseen = 0.02
	if shift.Len2() < unseen*unseen {
		return shift
	}
	// A ball at the capsule's middle clears floors and steps, and being thinner it clears a wall that the character leans on.
	radius := float64(0.9 * c.Capsule.Radius)
	ball := collision.Capsule{Position: from.Raised(float64(c.Capsule.Height/2) - radius).Vec3(), Radius: radius}
	level := p.Level.At(p.Time, p.Switches).Passing(c.Passes)
	if hit, blocked := level.Sweep(ball, shift.Vec3()); blocked {
		shift = shift.Scale(hit.Fraction)
	}
	legs := float64(c.Capsule.Height/2) - radius
	ball.Position = ball.Position.Add(shift.Vec3())
	// The sweep also stops at a wall that the ball touches, which lifts nobody.
	const steepest = 0.5
	if hit, found := level.Sweep(ball, mgl64.Vec3{0, -legs, 0}); found && !hit.OneWay && hit.Normal[1] > steepest {
		return shift.Raised(float64(legs * (1 - hit.Fraction)))
	}
	return shift
}
