package lane

import (
	"bytes"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
)

var (
	serverAddr = netip.MustParseAddrPort("192.0.2.1:4433")
	homeAddr   = netip.MustParseAddrPort("198.51.100.1:1000")
	otherAddr  = netip.MustParseAddrPort("198.51.100.2:2000")
)

type sentPacket struct {
	data []byte
	to   netip.AddrPort
}

// end is a lane on a network in memory.
type end struct {
	*Lane
	clock     *time.Duration
	sent      []sentPacket
	delivered []string
	moves     int
}

func (e *end) send(packet []byte, to path) {
	e.sent = append(e.sent, sentPacket{slices.Clone(packet), to.addr})
}
func (e *end) now() time.Duration { return *e.clock }
func (e *end) poll()              {}
func (e *end) remove(uint32)      {}

func (e *end) takeSent() []sentPacket {
	sent := e.sent
	e.sent = nil
	return sent
}

func (e *end) take(packet []byte, from netip.AddrPort) {
	if _, ok := idOf(packet); ok {
		e.receive(slices.Clone(packet), from, nil, *e.clock)
	}
}

type pair struct {
	clock          time.Duration
	client, server *end
	// clientAt is the one address at which the client hears.
	clientAt netip.AddrPort
	loss     float64
	random   *rand.Rand
}

func newPair(t testing.TB, seed byte) *pair {
	p := &pair{clientAt: homeAddr, random: rand.New(rand.NewPCG(1, 1))}
	secret := make([]byte, SecretSize)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(secret)
	start := func(peer netip.AddrPort) *end {
		e := &end{clock: &p.clock}
		var err error
		e.Lane, err = newLane(e, 7, secret, peer)
		require.NoError(t, err)
		e.Start(func(data []byte) { e.delivered = append(e.delivered, string(data)) }, func() { e.moves++ })
		return e
	}
	p.client = start(serverAddr)
	p.server = start(netip.AddrPort{})
	p.carry()
	p.carry()
	return p
}

// carry delivers what each end has sent.
func (p *pair) carry() {
	for _, packet := range p.client.takeSent() {
		if p.random.Float64() >= p.loss {
			p.server.take(packet.data, p.clientAt)
		}
	}
	for _, packet := range p.server.takeSent() {
		if packet.to == p.clientAt && p.random.Float64() >= p.loss {
			p.client.take(packet.data, serverAddr)
		}
	}
}

// play sends both ways 50 times a second, and returns the share that the lanes took.
func (p *pair) play(d time.Duration) float64 {
	taken, offered := 0.0, 0.0
	for end := p.clock + d; p.clock < end; p.clock += 20 * time.Millisecond {
		for _, e := range []*Lane{p.client.Lane, p.server.Lane} {
			offered++
			if e.Send([]byte("move")) {
				taken++
			}
		}
		p.carry()
	}
	return taken / offered
}

// sealed returns packets of the client's that have not been carried.
func (p *pair) sealed(t testing.TB, texts ...string) (packets [][]byte) {
	for _, text := range texts {
		require.True(t, p.client.Send([]byte(text)))
		packets = append(packets, p.client.takeSent()[0].data)
	}
	return packets
}

func TestTheLargestDatagramCrossesSealed(t *testing.T) {
	p, text := newPair(t, 1), string(bytes.Repeat([]byte("secret data"), net.MaxDatagram/11))
	packet := p.sealed(t, text)[0]
	assert.NotContains(t, string(packet), "secret")
	assert.Zero(t, packet[0]&0xc0, "it cannot be taken for QUIC")
	p.server.take(packet, homeAddr)
	assert.Equal(t, []string{text}, p.server.delivered)
}

func TestAReplayedPacketIsDropped(t *testing.T) {
	p := newPair(t, 1)
	packet := p.sealed(t, "once")[0]
	p.server.take(packet, homeAddr)
	p.server.take(packet, homeAddr)
	p.server.take(packet, otherAddr)
	assert.Equal(t, []string{"once"}, p.server.delivered)
	assert.Empty(t, p.server.sent)
}

func TestAForgedPacketChangesNothingAndDrawsNoAnswer(t *testing.T) {
	p := newPair(t, 1)
	packet := p.sealed(t, "true")[0]
	for bit := range 8 * len(packet) {
		forged := slices.Clone(packet)
		forged[bit/8] ^= 1 << (bit % 8)
		p.server.take(forged, otherAddr)
		p.server.take(packet[:bit/8], otherAddr)
	}
	p.server.take(newPair(t, 2).sealed(t, "another connection's")[0], otherAddr)
	require.True(t, p.server.Send([]byte("its own, reflected")))
	p.server.take(p.server.takeSent()[0].data, otherAddr)
	assert.Empty(t, p.server.sent)
	p.server.take(packet, homeAddr)
	assert.Equal(t, []string{"true"}, p.server.delivered)
}

func TestReorderedPacketsArriveOnceWithinTheWindow(t *testing.T) {
	p := newPair(t, 1)
	texts := make([]string, 3*windowSize)
	for i := range texts {
		texts[i] = string(rune('a' + i))
	}
	packets := p.sealed(t, texts...)
	for _, order := range [][]int{p.random.Perm(windowSize), p.random.Perm(windowSize)} {
		for _, i := range order {
			p.server.take(packets[i], homeAddr)
		}
	}
	assert.ElementsMatch(t, texts[:windowSize], p.server.delivered)

	p.server.delivered = nil
	last := len(packets) - 1
	for _, i := range []int{last, last - windowSize, last - windowSize + 1, 0} {
		p.server.take(packets[i], homeAddr)
	}
	assert.Equal(t, []string{texts[last], texts[last-windowSize+1]}, p.server.delivered)
}

func TestANewAddressIsUsedOnlyOnceThePeerAnswersThere(t *testing.T) {
	p := newPair(t, 1)
	// Someone on the path races a true packet in from an address of their choice.
	p.server.take(p.sealed(t, "raced")[0], otherAddr)
	challenge := p.server.takeSent()
	require.Len(t, challenge, 1)
	assert.Equal(t, otherAddr, challenge[0].to)
	assert.InDelta(t, 1, p.play(2*time.Second), 0, "the lane stays where it was")
	assert.Equal(t, homeAddr, p.server.path.addr)

	p.clientAt = otherAddr
	p.client.moves = 0
	p.play(100 * time.Millisecond)
	assert.Equal(t, otherAddr, p.server.path.addr)
	assert.Equal(t, 1, p.client.moves)
	assert.InDelta(t, 1, p.play(5*time.Second), 0)
}

func TestABlockedLaneIsLeftAndTakenUpAgain(t *testing.T) {
	p := newPair(t, 1)
	p.play(time.Second)
	p.loss = 1
	p.play(600 * time.Millisecond)
	assert.Zero(t, p.play(10*time.Second))
	p.loss = 0
	p.play(1100 * time.Millisecond)
	assert.InDelta(t, 1, p.play(5*time.Second), 0)
}

func TestHeavyLossHandsOverToQUICAndOrdinaryLossDoesNot(t *testing.T) {
	p := newPair(t, 1)
	p.loss = 0.03
	assert.Greater(t, p.play(time.Minute), 0.99)
	p.loss = 0.3
	assert.Less(t, p.play(time.Minute), 0.3)
}

func TestALaneTakesOnlySoManyBytesASecond(t *testing.T) {
	p, taken := newPair(t, 1), 0
	for ; p.clock < time.Second; p.clock += time.Millisecond {
		if p.client.Send(make([]byte, 1000)) {
			taken += 1000
		}
		p.carry()
	}
	assert.InDelta(t, bytesPerSecond+burstBytes, taken, 2000)
}

func TestAWornKeySealsNoMore(t *testing.T) {
	p := newPair(t, 1)
	p.client.count.sent = maxCounter - 1
	assert.True(t, p.client.Send([]byte("last")))
	assert.False(t, p.client.Send([]byte("by QUIC")))
	assert.Len(t, p.client.sent, 1)
}

// FuzzReceive gives a server raw bytes, and then the same bytes sealed as a packet of any kind.
func FuzzReceive(f *testing.F) {
	f.Add(newPair(f, 2).sealed(f, "seed")[0], uint8(kindData), uint32(9))
	f.Add(make([]byte, answerSize), uint8(kindAnswer), uint32(1<<32-1))
	f.Add(make([]byte, answerSize), uint8(kindChallenge), uint32(500))
	f.Fuzz(func(t *testing.T, data []byte, k uint8, counter uint32) {
		p := newPair(t, 1)
		p.server.take(data, otherAddr)
		require.Empty(t, p.server.delivered)
		require.Empty(t, p.server.sent)

		p.server.take(p.client.out.seal(nil, kind(k), 7, counter, data), otherAddr)
		require.LessOrEqual(t, len(p.server.sent), 2)
		require.Equal(t, homeAddr, p.server.path.addr)
	})
}
