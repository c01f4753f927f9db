package lane

import "time"

const (
	// A lane in use is probed every probeEvery, and sooner once the peer has been quiet for so long.
	probeEvery = 500 * time.Millisecond
	quietFor   = 150 * time.Millisecond
	// An unanswered probe is repeated every retryEvery, and less often once the lane is given up.
	retryEvery = 100 * time.Millisecond
	// A lane is blocked when an answer is later than two round trips by patience.
	patience = 350 * time.Millisecond
	// answerLasts is how long an answer shows that the lane is open.
	answerLasts = 2 * time.Second

	// The lane has no congestion control. When it loses more than one packet in
	// lossOneIn, of at least lossSample, it leaves all to QUIC, which has, for restFor.
	lossOneIn  = 6
	lossSample = 32
	restFor    = 5 * time.Second
	// Bytes past this rate and burst go by QUIC too.
	bytesPerSecond = 256 << 10
	burstBytes     = 64 << 10
)

// health says whether a lane may be used. Its times are from the lane's start.
type health struct {
	answered              bool
	answeredAt, roundTrip time.Duration
	heardAt, restUntil    time.Duration
	// last is the tally that loss was last judged at.
	last tally
	// paidUntil is when the bytes sent so far will have been earned.
	paidUntil time.Duration
}

// tally is how many packets had been sent, and how many of those had arrived.
type tally struct{ sent, arrived uint32 }

// probe is a question that waits for its answer.
type probe struct {
	waiting           bool
	token             [tokenSize]byte
	to                path
	firstAt, repeated time.Duration
}

const tokenSize = 8

func (h *health) isBlocked(p *probe, now time.Duration) bool {
	return p.waiting && now-p.firstAt > 2*h.roundTrip+patience
}

func (h *health) isOpen(p *probe, now time.Duration) bool {
	return h.answered && now-h.answeredAt < answerLasts && now >= h.restUntil && !h.isBlocked(p, now)
}

func (h *health) wantsProbe(p *probe, now time.Duration) bool {
	switch since := now - p.repeated; {
	case p.waiting && now-p.firstAt > answerLasts:
		return since >= answerLasts/2
	case p.waiting:
		return since >= retryEvery
	default:
		return !h.answered || since >= probeEvery || since >= quietFor && now-h.heardAt >= quietFor
	}
}

// afford takes bytes from the allowance, if it has them.
func (h *health) afford(bytes int, now time.Duration) bool {
	paid := max(h.paidUntil, now) + time.Duration(bytes)*time.Second/bytesPerSecond
	if paid-now > burstBytes*time.Second/bytesPerSecond {
		return false
	}
	h.paidUntil = paid
	return true
}

// hear takes the answer to a probe.
func (h *health) hear(p *probe, count tally, now time.Duration) {
	if p.repeated == p.firstAt || !h.answered {
		h.roundTrip = min(now-p.firstAt, answerLasts/2)
	}
	sent, arrived := int64(count.sent)-int64(h.last.sent), int64(count.arrived)-int64(h.last.arrived)
	switch {
	case !h.isOpen(p, now):
		h.last = count // what an outage lost says nothing of congestion
	case sent >= lossSample:
		h.last = count
		if (sent-arrived)*lossOneIn > sent {
			h.restUntil = now + restFor
		}
	}
	h.answered = true
	h.answeredAt = now
	p.waiting = false
}
