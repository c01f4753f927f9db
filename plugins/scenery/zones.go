package scenery

import (
	"iter"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// usual is how many zones a question finds with no allocation.
const usual = 32

// In yields the zones that the character's capsule touches, where it is now.
func In(m *systems.Move) iter.Seq[*collision.Zone] {
	return func(yield func(*collision.Zone) bool) {
		var room [usual]*collision.Zone
		slices.Values(m.Level().Zones(room[:0], capsuleAt(m, m.State.Position), mgl64.Vec3{}, 0))(yield)
	}
}

// Crossed yields, once each, the zones that the character's capsule has touched so far in this move. In
// systems.Finish it covers the whole move, so neither a long frame nor a fast zone makes it miss a zone.
func Crossed(m *systems.Move) iter.Seq[*collision.Zone] {
	return func(yield func(*collision.Zone) bool) {
		var room [usual]*collision.Zone
		slices.Values(crossed(m, room[:0]))(yield)
	}
}

func crossed(m *systems.Move, zones []*collision.Zone) []*collision.Zone {
	var length float64
	for from, to := range m.Path() {
		length += exact.Distance(from, to)
	}
	start := m.StartOnDeck()
	// Each leg has its share of the move's time.
	left, tested, end := m.Delta, false, mgl64.Vec3{}
	for from, to := range m.Path() {
		if tested && left == 0 && from == end && to == end {
			continue // the last leg has ended there
		}
		tested, end = true, to
		took := left
		if leg := exact.Distance(from, to); leg < length {
			took = time.Duration(float64(left) * (leg / length))
			length -= leg
		}
		left -= took
		known := len(zones)
		level := m.Level().Earlier(left)
		zones = level.Zones(zones, capsuleAt(m, from), to.Sub(from), took)
		if start != m.Start && from == m.Start {
			// The deck has shifted past the zones ashore, but not past its own.
			zones = zones[:known+len(slices.DeleteFunc(zones[known:], func(z *collision.Zone) bool { return isAboard(m, z) }))]
			known = len(zones)
			zones = level.Zones(zones, capsuleAt(m, start), to.Sub(start), took)
			start = m.Start
		}
		fresh := slices.DeleteFunc(zones[known:], func(z *collision.Zone) bool { return slices.Contains(zones[:known], z) })
		zones = zones[:known+len(fresh)]
	}
	return zones
}

// isAboard reports whether a zone is a piece that goes along with the character's deck.
func isAboard(m *systems.Move, z *collision.Zone) bool {
	const alike = 0.1 // m/s
	if z.ID == 0 || z.Path == nil {
		return false
	}
	level, at := m.Level(), m.State.Position
	deck := level.Body(int(m.State.Deck) - 1).Path.At(level.Time())
	return exact.Distance(z.Path.At(level.Time()).VelocityAt(at), deck.VelocityAt(at)) < alike
}

func capsuleAt(m *systems.Move, foot mgl64.Vec3) collision.Capsule {
	return collision.Capsule{Position: foot, Radius: m.State.Capsule.Radius, Height: m.State.Capsule.Height}
}
