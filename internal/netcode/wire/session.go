package wire

import (
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/net"
)

// Limits on the handshake.
const (
	MaxToken = 4 << 10
	MaxName  = 256
	// MaxPacketRate is the highest rate that a server can allow.
	MaxPacketRate = 1 << 20
	maxFacts      = 4096
	maxFact       = 1 << 10
	// maxTime keeps sums of times from overflowing.
	maxTime = 100 * 365 * 24 * time.Hour
)

// Hello is a client's first message.
type Hello struct {
	Version   uint16
	Token     string
	LevelHash uint64
	// LoadsLevels says that the client can load a level by name.
	LoadsLevels bool
	Facts       []Fact
}

// Write writes a whole packet.
func (p *Hello) Write(w *net.BitWriter) {
	Begin(w, KindHello)
	w.Bits(uint64(p.Version), 16)
	w.Text(p.Token)
	w.Bits(p.LevelHash, 64)
	w.Bool(p.LoadsLevels)
	w.Uint(uint64(len(p.Facts)))
	for _, fact := range p.Facts {
		w.Text(fact.Name)
		w.Text(fact.Value)
	}
}

// Read reads the rest of a packet, or only its Version if that is another.
func (p *Hello) Read(r *net.BitReader) error {
	if *p = (Hello{Version: uint16(r.Bits(16))}); p.Version != Version {
		return r.Err()
	}
	p.Token = r.Text(MaxToken)
	p.LevelHash = r.Bits(64)
	p.LoadsLevels = r.Bool()
	for n := r.Count(maxFacts); n > 0 && r.Err() == nil; n-- {
		p.Facts = append(p.Facts, Fact{r.Text(maxFact), r.Text(maxFact)})
	}
	return r.End()
}

// Welcome admits a client, and gives it the counters that wrap, in full.
type Welcome struct {
	Client   uint32
	Snapshot int64
	Time     time.Duration
	// Interval is the time between snapshots.
	Interval time.Duration
	// PacketRate is how many packets a second the server takes from a client.
	PacketRate int
}

var errInterval = errors.New("the snapshot interval is out of range")

// Write writes a whole packet.
func (p *Welcome) Write(w *net.BitWriter) {
	Begin(w, KindWelcome)
	w.Bits(uint64(p.Client), 32)
	w.Uint(uint64(p.Snapshot))
	w.Uint(uint64(p.Time))
	w.Uint(uint64(p.Interval))
	w.Uint(uint64(p.PacketRate))
}

// Read reads the rest of a packet.
func (p *Welcome) Read(r *net.BitReader) error {
	*p = Welcome{uint32(r.Bits(32)), int64(r.Uint() & (1<<48 - 1)), readTime(r), readTime(r), r.Count(MaxPacketRate)}
	if p.Interval < time.Millisecond || p.Interval > time.Second {
		r.Fail(errInterval)
	}
	return r.End()
}

// Level says which level is in play. A Switch follows for each body that has been switched.
type Level struct {
	Name string
	Hash uint64
	// Flips counts the server's switches so far, and wraps.
	Flips uint16
}

// Write writes a whole packet.
func (p *Level) Write(w *net.BitWriter) {
	Begin(w, KindLevel)
	w.Text(p.Name)
	w.Bits(p.Hash, 64)
	w.Bits(uint64(p.Flips), 16)
}

// Read reads the rest of a packet.
func (p *Level) Read(r *net.BitReader) error {
	*p = Level{r.Text(MaxName), r.Bits(64), uint16(r.Bits(16))}
	return r.End()
}

// Switch turns one of the level's bodies on or off from a world time.
type Switch struct {
	Body int
	On   bool
	At   time.Duration
	// Flips is as in Level.
	Flips uint16
}

// Write writes a whole packet.
func (p *Switch) Write(w *net.BitWriter) {
	Begin(w, KindSwitch)
	w.Uint(uint64(p.Body))
	w.Bool(p.On)
	w.Uint(uint64(p.At))
	w.Bits(uint64(p.Flips), 16)
}

// Read reads the rest of a packet, for a level of so many bodies.
func (p *Switch) Read(r *net.BitReader, bodies int) error {
	*p = Switch{r.Count(bodies - 1), r.Bool(), readTime(r), uint16(r.Bits(16))}
	return r.End()
}

func readTime(r *net.BitReader) time.Duration { return time.Duration(min(r.Uint(), uint64(maxTime))) }
