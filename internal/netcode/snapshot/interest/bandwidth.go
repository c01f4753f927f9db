package interest

import (
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/net"
)

const (
	// PacketOverhead is what IP, UDP and encryption add to a datagram.
	PacketOverhead = 56
	// leastRate is the bytes a second below which the rate never backs off.
	leastRate = 6000

	// The link is judged once in this time, and its loss once so many datagrams are settled.
	judgeEvery = 500 * time.Millisecond
	lossSample = 40
	// A round trip that is queuedAbove its best is waiting in a queue. It is
	// growing if it has risen by more than a tick or two since it was last judged.
	queuedAbove = 80 * time.Millisecond
	risenBy     = 20 * time.Millisecond
	// An acknowledgement that is outageAbove late ends an outage. Gaps closer than outagesApart may be congestion.
	outageAbove       = 200 * time.Millisecond
	outageHeardWithin = 500 * time.Millisecond
	outagesApart      = 5 * time.Second
	// bestLasts is how long a best round trip is believed, since routes change.
	bestLasts = 10 * time.Second
	// Radio links lose packets at any rate. Loss counts as congestion past the first
	// of these in a queue, and past the second without. Only past the third
	// does it take a snapshot below one datagram.
	queueLoss    = 0.08
	heavyLoss    = 0.15
	hopelessLoss = 0.4
	// The rate backs off to a share of what got through. It grows gently while it is
	// all used, and fast when it is not.
	backOff      = 0.85
	gentleGrowth = 1.05
	fastGrowth   = 1.25
	// Finding a link's limit by loss makes proxies stutter, so each time the rate waits twice as long to try again.
	firstHold, longestHold = time.Second, 16 * time.Second
)

// bandwidth finds how many bytes a second one link carries, and shares them among snapshots.
type bandwidth struct {
	rate float64
	// credit is the bytes that the next snapshot may take.
	credit float64

	// began is when the present window did. The rest of these are of that window.
	began   time.Duration
	arrived int
	// quickest is its shortest round trip, or zero, and lastQuickest the last window's.
	quickest, lastQuickest time.Duration
	// sample gathers fates until there are enough to tell the loss.
	sample replica.Delivery
	loss   float64
	// best holds the shortest round trip of this bestLasts and of the last.
	best      [2]time.Duration
	bestSince time.Duration
	// The rate does not grow for hold after heldAt.
	heldAt, hold time.Duration
	// heardAt is when a new snapshot was last acknowledged. No gap before nextOutage counts as an outage.
	heardAt, nextOutage time.Duration
}

// room earns a snapshot's share of the rate.
func (b *bandwidth) room(interval time.Duration) replica.Room {
	share := float64(b.rate * interval.Seconds())
	// A busy snapshot may use a little of what quiet ones have left.
	b.credit = min(b.credit+share, float64(1.5*share))
	return replica.Room{Usual: payloadOf(share), Now: payloadOf(b.credit)}
}

// payloadOf returns what is left of so many bytes after their packets' overhead.
func payloadOf(bytes float64) int {
	const packet = net.MaxDatagram + PacketOverhead
	return min(int(bytes)-(int(bytes)+packet-1)/packet*PacketOverhead, replica.MaxBytes)
}

func (b *bandwidth) spend(out *replica.Outcome) {
	// One entity that is larger than a small budget must not silence the rest for long.
	b.credit = max(b.credit-float64(out.Bytes+out.Datagrams*PacketOverhead), -b.rate)
}

// excuseOutage notes that a new snapshot has been acknowledged. If that ends an outage, the next window
// begins once the outage's losses and late acknowledgements have been heard. They say nothing of what
// the link carries, and the client needs the whole rate to catch up.
func (b *bandwidth) excuseOutage(now, interval time.Duration) {
	if b.heardAt > 0 && now-b.heardAt > outageAbove+interval && now >= b.nextOutage {
		b.began, b.arrived, b.quickest = now+outageHeardWithin, 0, 0
		b.nextOutage = now + outagesApart
	}
	b.heardAt = now
}

// hear takes what an acknowledgement says. The round trip is zero if it gives none.
func (b *bandwidth) hear(news replica.Delivery, roundTrip, now time.Duration) {
	if now < b.began {
		return
	}
	b.arrived += news.Bytes + news.Arrived*PacketOverhead
	b.sample.Add(news)
	if roundTrip > 0 {
		b.quickest = shorter(b.quickest, roundTrip)
		b.best[0] = shorter(b.best[0], roundTrip)
	}
}

// shorter takes zero as none.
func shorter(a, b time.Duration) time.Duration {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// judgeIfDue sets the rate by how the last window went.
func (b *bandwidth) judgeIfDue(now time.Duration, budget int, interval time.Duration) {
	length := now - b.began
	if length < judgeEvery {
		return
	}
	if b.quickest > 0 {
		b.judge(now, float64(b.arrived)/length.Seconds(), float64(net.MaxDatagram+PacketOverhead)/interval.Seconds())
		b.rate = min(max(b.rate, leastRate), float64(budget))
		b.lastQuickest = b.quickest
	}
	b.began = now
	b.arrived = 0
	b.quickest = 0
	if now-b.bestSince > bestLasts {
		b.best = [2]time.Duration{0, b.best[0]}
		b.bestSince = now
	}
}

func (b *bandwidth) judge(now time.Duration, carried, oneDatagram float64) {
	settled := b.sample.Arrived + b.sample.Lost
	freshLoss := 0.0
	if settled >= lossSample {
		b.loss = float64(b.sample.Lost) / float64(settled)
		freshLoss = b.loss
		b.sample = replica.Delivery{}
	}
	queued := b.quickest-shorter(b.best[0], b.best[1]) > queuedAbove
	lower := min(b.rate, float64(carried*backOff))
	switch {
	case queued && (b.quickest > b.lastQuickest+risenBy || freshLoss > queueLoss), freshLoss > hopelessLoss:
		b.rate = lower
	case freshLoss > heavyLoss:
		b.rate = max(lower, min(b.rate, oneDatagram))
		if now-b.heldAt > 2*longestHold {
			b.hold = 0
		}
		b.hold = min(max(2*b.hold, firstHold), longestHold)
		b.heldAt = now
	case queued || now-b.heldAt < b.hold || b.loss > heavyLoss && b.rate >= oneDatagram:
	case carried < b.rate/2:
		b.rate = float64(b.rate * fastGrowth)
	default:
		b.rate = float64(b.rate * gentleGrowth)
	}
}
