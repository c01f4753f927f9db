package ladder

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// inZone is State.Ladder on any ladder that is a zone.
const inZone = math.MaxUint16

// each yields the ladders that a move may meet, with their numbers.
func (c *climber) each(m *systems.Move, yield func(number uint16, f frame) bool) {
	for i := range c.config.Of(m).frames {
		if !yield(uint16(i+1), c.config.Of(m).frames[i].seenBy(m)) {
			return
		}
	}
	if c.config.Of(m).ZoneTag == 0 {
		return
	}
	var room [16]*collision.Zone
	level, capsule := m.Level(), m.State.Capsule
	// This holds all that the character's hands can have reached.
	radius := capsule.Height + reach + exact.Distance(m.Start, m.State.Position)
	around := collision.Capsule{Position: m.State.Position.Sub(mgl64.Vec3{0, radius, 0}), Radius: radius}
	for _, z := range level.Zones(room[:0], around, mgl64.Vec3{}, 0) {
		if z.Tag == c.config.Of(m).ZoneTag && !yield(inZone, frameOf(z, z.At(level.Time()), m.LevelName()).seenBy(m)) {
			return
		}
	}
}

func frameOf(z *collision.Zone, pose collision.Pose, level string) frame {
	foot := pose.ToWorld(exact.Scale(mgl64.Vec3{0, z.Size[1], z.Size[2]}, -0.5))
	l := Ladder{Foot: foot, Height: z.Size[1], Yaw: pose.Yaw, Width: z.Size[0], Level: level}
	f := newFrame(l)
	f.depth = z.Size[2]
	return f
}

// held returns the ladder of a number. Among zones that is one which still holds the character.
func (c *climber) held(m *systems.Move, number uint16) (held frame, ok bool) {
	if number != 0 && int(number) <= len(c.config.Of(m).frames) {
		return c.config.Of(m).frames[number-1].seenBy(m), true
	}
	c.each(m, func(n uint16, f frame) bool {
		held, ok = f, n == number && f.holds(m, f.locate(m.State.Position))
		return !ok
	})
	return held, ok
}
