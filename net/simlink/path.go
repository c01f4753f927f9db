package simlink

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"time"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/queue"
	"github.com/surefoot-go/surefoot/net/internal/rules"
)

const (
	maxDatagrams    = 4096
	maxMessageBytes = rules.DefaultQueuedBytes
	// A sender notices a loss after a round trip and the peer's delay in
	// acknowledging, which is 25 ms in QUIC.
	ackDelay = 25 * time.Millisecond
	// maxResends lets a message through even when Loss is 1.
	maxResends = 10

	never = time.Duration(math.MaxInt64)
	past  = time.Duration(math.MinInt64)
)

// faults are what both directions of a link share.
type faults struct {
	Conditions
	outageEnd, stallEnd time.Duration
}

// path is one direction of a link. A packet's Time is when it arrives.
type path struct {
	random              rand.PCG
	datagrams, messages queue.Queue
	sent                uint64
	// closeAt is when the sender's close arrives, and closeErr what it says.
	closeAt  time.Duration
	closeErr error
}

func (p *path) init(seed, stream uint64) {
	// PCG's first outputs are alike for seeds that are alike, so scramble them.
	a := scramble(seed)
	b := scramble(a + stream)
	p.random.Seed(scramble(a^b), b)
	p.closeAt = never
}

// scramble is one step of SplitMix64.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (p *path) happens(chance float64) bool {
	return chance > 0 && float64(p.random.Uint64()>>11) < chance*(1<<53)
}

func (p *path) travel(f *faults) time.Duration {
	if f.Jitter == 0 {
		return f.RTT / 2
	}
	jitter, _ := bits.Mul64(p.random.Uint64(), uint64(f.Jitter)+1)
	return f.RTT/2 + time.Duration(jitter)
}

func (p *path) sendDatagram(f *faults, now time.Duration, data []byte) {
	if now < f.outageEnd || p.happens(f.Loss) {
		return
	}
	copies := 1
	if p.happens(f.Duplicates) {
		copies = 2
	}
	for range copies {
		if p.datagrams.Len() == maxDatagrams {
			p.datagrams.Drop()
		}
		p.sent++
		p.datagrams.Push(max(now+p.travel(f), f.stallEnd), p.sent, data)
	}
}

// sendMessage reports false if there is no room.
func (p *path) sendMessage(f *faults, now time.Duration, data []byte) bool {
	if p.messages.Bytes()+queue.Cost(len(data)) > maxMessageBytes {
		return false
	}
	p.sent++
	p.messages.Push(p.reliableArrival(f, now), p.sent, data)
	return true
}

func (p *path) reliableArrival(f *faults, now time.Duration) time.Duration {
	at := max(now, f.outageEnd)
	for i := 0; i < maxResends && p.happens(f.Loss); i++ {
		at += f.RTT + f.Jitter + ackDelay
	}
	at = max(at+p.travel(f), f.stallEnd)
	if n := p.messages.Len(); n > 0 {
		at = max(at, p.messages.At(n-1).Time)
	}
	return at
}

func (p *path) receive(now time.Duration) (net.Packet, bool) {
	next, reliable := &p.datagrams, p.messages.Earlier(&p.datagrams)
	if reliable {
		next = &p.messages
	}
	if next.Len() == 0 || next.At(0).Time > now {
		return net.Packet{}, false
	}
	return net.Packet{Data: next.Pop(), Reliable: reliable}, true
}

// release frees the buffers of a path that has ended. Links are allocated
// together, so an open one would otherwise pin those of its closed neighbours.
func (p *path) release() { p.datagrams, p.messages = queue.Queue{}, queue.Queue{} }

// hold keeps whatever is still in flight from arriving before until.
func (p *path) hold(now, until time.Duration) {
	for _, q := range [...]*queue.Queue{&p.datagrams, &p.messages} {
		for i := range q.Len() {
			if e := q.At(i); e.Time > now {
				e.Time = max(e.Time, until)
			}
		}
	}
	if p.closeAt > now {
		p.closeAt = max(p.closeAt, until)
	}
}
