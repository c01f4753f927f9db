package motor

import (
	"math"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// pastWaterline is how far, in metres, a cut comes after the chest enters or leaves water.
const pastWaterline = 0.01

// runThroughWater is runPiece, cut wherever the chest enters or leaves water, so
// that the time spent swimming depends on neither speed nor frame rate.
func (m *Motor) runThroughWater(seconds float64) (left float64) {
	const maxCuts = 16
	if !m.hasWater() {
		if m.State.Mode == components.Swimming {
			m.meetWater()
		}
		return m.runPiece(seconds)
	}
	for range maxCuts {
		m.meetWater()
		m.trail.extend(m.pos)
		state, outcome, trail := *m.State, m.Outcome, m.trail
		pos, vel, ahead := m.pos, m.vel, m.ahead
		contacts := m.contacts.count
		left = m.runPiece(seconds)
		m.trail.extend(m.pos)
		share := m.shareToWaterline(m.trail.legs[len(trail.legs):], state.Mode)
		if share == 1 {
			return left
		}
		trail.legs = m.trail.legs[:len(trail.legs)]
		*m.State = state
		m.Outcome = outcome
		m.trail = trail
		m.pos = pos
		m.vel = vel
		m.ahead = ahead
		m.contacts.count = contacts
		part := float64((seconds - left) * share)
		seconds -= part - m.runPiece(part)
	}
	m.meetWater()
	return m.runPiece(seconds)
}

// shareToWaterline returns how much of a way, begun in a mode, takes the chest
// just into or out of water. It is 1 if the way needs no cut.
func (m *Motor) shareToWaterline(way []leg, mode components.Mode) float64 {
	swimming := mode == components.Swimming
	if swimming && m.depth() >= 0 || !swimming && mode != components.Walking && mode != components.Falling {
		return 1
	}
	chest := float64(chestShare * m.height)
	// These are distances along the way, to just inside the first water and just past the last.
	length, inside, past := 0.0, math.Inf(1), 0.0
	for _, l := range way {
		d := l.to.Sub(l.from)
		run := d.Len()
		for _, water := range m.poolsAlong(l.from.Raised(chest), d) {
			in, out, meets := water.clip(l.from.Raised(chest), d)
			if !meets {
				continue
			}
			if !swimming && length == 0 && in == 0 {
				return 1 // it is leaping out
			}
			enters, leaves := length+float64(in*run), length+float64(out*run)
			inside = geom.Min(inside, geom.Min(enters+pastWaterline, float64(0.5*(enters+leaves))))
			past = geom.Max(past, leaves+pastWaterline)
		}
		length += run
	}
	stop := inside
	if swimming {
		stop = past
	}
	if length <= stop || length <= stop+pastWaterline && (swimming || m.depth() >= 0) {
		return 1
	}
	return stop / length
}
