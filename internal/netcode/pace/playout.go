package pace

import (
	"slices"
	"time"
)

const (
	// window is how many recent snapshots decide the delay.
	window = 96
	// margin covers stamps that are a little older than their snapshot.
	margin = 10 * time.Millisecond
	// Within gentle of its target the clock changes speed by 1%, which nobody sees. Further off, it
	// changes speed by 10%. Past cutBeyond, it jumps.
	gentle    = 60 * time.Millisecond
	cutBeyond = 500 * time.Millisecond
)

// Playout is a viewer's interpolation clock: the server time at which it shows proxies. Like a jitter
// buffer, it stays far enough behind the newest snapshot to ride out the link's jitter and loss.
type Playout struct {
	// Interval is the time between snapshots.
	Interval time.Duration

	local, newest time.Duration
	// lag is the local clock less the time shown.
	lag, target time.Duration
	// needs holds, for each recent snapshot, the least lag with which the viewer would not have run out
	// before the snapshot arrived.
	needs, sorted []time.Duration
	arrivals      int
	need          time.Duration
	started       bool
	arrived       bool
}

// Arrive notes a snapshot of the given server time.
func (p *Playout) Arrive(serverTime time.Duration) { p.newest, p.arrived = serverTime, true }

// Advance ends a frame in which any arrivals have been noted.
func (p *Playout) Advance(dt time.Duration) {
	p.local += dt
	switch {
	case !p.arrived:
	case !p.started:
		p.lag = p.local - p.newest + 2*p.Interval + margin
		p.target, p.started = p.lag, true
	case dt <= IdleAbove: // a frozen viewer learns nothing about the link
		p.learn(p.need)
	}
	p.arrived, p.need = false, p.local-p.newest

	switch gap := p.target - p.lag; {
	case gap.Abs() > cutBeyond:
		p.lag = p.target
	case gap.Abs() > gentle || gap > 0 && p.Time() > p.newest:
		p.lag += min(max(gap, -dt/10), dt/10)
	default:
		p.lag += min(max(gap, -dt/100), dt/100)
	}
}

func (p *Playout) learn(need time.Duration) {
	if len(p.needs) < window {
		p.needs = append(p.needs, need)
	} else {
		oldest := &p.needs[p.arrivals%window]
		at, _ := slices.BinarySearch(p.sorted, *oldest)
		p.sorted = slices.Delete(p.sorted, at, at+1)
		*oldest = need
	}
	at, _ := slices.BinarySearch(p.sorted, need)
	p.sorted = slices.Insert(p.sorted, at, need)
	p.arrivals++
	// The longest waits are left out: an outage says nothing about what follows it.
	const outliers = 2
	if len(p.needs) <= 2*outliers {
		return
	}
	usual, worst := p.sorted[len(p.sorted)/2], p.sorted[len(p.sorted)-1-outliers]
	// One lost snapshot is always covered, whether or not any has been seen.
	p.target = max(usual+p.Interval, worst) + margin
}

// Time returns the server time to show.
func (p *Playout) Time() time.Duration { return p.local - p.lag }

// Delay returns how far the time shown is behind the newest snapshot.
func (p *Playout) Delay() time.Duration { return p.newest - p.Time() }
