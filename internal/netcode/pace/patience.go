package pace

import "time"

const (
	// MaxPatience is the most patience that a server can give a client.
	MaxPatience = 2 * time.Second
	// MaxOverdraft is how far a stall that has begun may overdraw the patience.
	MaxOverdraft = 500 * time.Millisecond
	// regainDivisor gives back one second of patience in twenty.
	regainDivisor = 20
)

// LongestStall returns the longest gap that so much patience can excuse.
func LongestStall(patience time.Duration) time.Duration {
	if patience == 0 {
		return 0
	}
	return IdleAbove + patience + min(MaxOverdraft, patience/2)
}

// Patience is a client's budget for stalls: gaps in its connection that last longer than
// IdleAbove. It is a token bucket, so an honest client's rare stalls cost nothing, and a client
// that stalls on purpose runs out. The zero value is full.
type Patience struct {
	spent   time.Duration
	stalled bool
	// stall is how much the present or last stall has spent. It is remembered for as long again
	// after the stall ends, which linger counts down, while late packets arrive.
	stall, linger time.Duration
}

// Covers reports whether a stall may begin or go on. limit is the size of the budget.
func (p *Patience) Covers(limit, overdraft time.Duration) bool {
	if p.stalled {
		limit += min(overdraft, MaxOverdraft, limit/2)
	}
	return p.spent < limit
}

// Spend charges for a tick of a stall.
func (p *Patience) Spend(dt time.Duration) {
	p.stalled = true
	p.spent += dt
	p.stall += dt
	p.linger += dt
}

// Regain credits a tick without a stall.
func (p *Patience) Regain(dt time.Duration) {
	p.stalled = false
	p.spent = max(0, p.spent-dt/regainDivisor)
	if p.linger -= dt; p.linger <= 0 {
		p.stall, p.linger = 0, 0
	}
}

// Gap returns the length of the present stall, or of a stall that has just ended, or zero.
// A stall that was only just long enough to count is given no more than twice what it spent.
func (p *Patience) Gap() time.Duration { return p.stall + min(p.stall, IdleAbove) }
