package contact

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

const (
	// A character is drawn where it is met while the gap to it is under drawnWithin,
	// and as any proxy is once that is over drawnBeyond.
	drawnWithin, drawnBeyond = 1, 6
	// fade is how long a new set takes over from the last in the picture.
	fade = 80 * time.Millisecond
	// fadeIn is how long one that is met for the first time takes to be drawn so, if it is near already.
	fadeIn = 300 * time.Millisecond
)

// Picture moves the characters near an owner from where they are interpolated,
// a third of a second ago, to where its moves meet them. It depends on nothing
// that the server lacks, so shots are judged against the same picture.
type Picture struct {
	Self
	World *world.World
	Sets  *world.History
}

// NewPicture is that of an owner as it is at a world time.
func NewPicture(w *world.World, sets *world.History, state *components.Movement, settings *components.Settings, memory *components.Meeting, t time.Duration) Picture {
	self := Self{Position: geom.From(state.Position), State: state, Settings: settings, Memory: memory.Touches, Carrier: memory.Carrier, Level: w.Level, Time: t}
	return Picture{Self: self, World: w, Sets: sets}
}

// Moves reports whether it may move anybody.
func (p *Picture) Moves() bool {
	spells := &p.Sets.Spells
	last := spells[len(spells)-1]
	return (p.Settings.Blocks || p.Carrier != 0) && (last.Name != 0 || p.Time-last.Since < fade && spells[len(spells)-2].Name != 0)
}

// Shift returns how far from its interpolated place a character is drawn.
func (p *Picture) Shift(id components.NetID, interpolated mgl64.Vec3, teleports uint8) mgl64.Vec3 {
	var shift vec
	spells, met, metAt := &p.Sets.Spells, false, p.Time-fadeIn
	for i, spell := range spells {
		share := float64(p.Time-spell.Since) / float64(fade)
		if i == 0 {
			share = 1
		}
		c := p.Sets.Named(spell.Name).Find(id)
		if !p.draws(c, teleports) {
			c = nil
		} else if i > 0 && !met {
			metAt = spell.Since
		}
		met = c != nil
		if overtaken := i+1 < len(spells) && p.Time-spells[i+1].Since >= fade; share <= 0 || overtaken {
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

// draws reports whether a character is one to draw where it is met. One who has
// just teleported is cut to its new place in its own time.
func (p *Picture) draws(c *world.Character, teleports uint8) bool {
	return c != nil && c.Teleports == teleports && (c.BlockedBy(p.Settings) || c.ID == p.Carrier)
}

func (p *Picture) shiftBy(c *world.Character, interpolated vec) vec {
	var met Met
	p.Locate(c, nil, &met)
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
	return p.keepOutOfWalls(c, interpolated, place.Sub(interpolated).Scale(float64(near*near*(3-2*near))))
}

// keepOutOfWalls shortens a shift at the first thing in its way.
func (p *Picture) keepOutOfWalls(c *world.Character, from, shift vec) vec {
	const unseen = 0.02
	if shift.Len2() < unseen*unseen {
		return shift
	}
	// A ball at the capsule's middle clears floors and steps, and a thinner one a wall that it leans on.
	radius := float64(0.9 * c.Capsule.Radius)
	ball := collision.Capsule{Position: from.Raised(float64(c.Capsule.Height/2) - radius).Vec3(), Radius: radius}
	if hit, blocked := p.World.At(p.Time).Passing(c.Passes).Sweep(ball, shift.Vec3()); blocked {
		return shift.Scale(hit.Fraction)
	}
	return shift
}
