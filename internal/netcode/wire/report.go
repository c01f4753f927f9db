package wire

import (
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/net"
)

const (
	// MaxMove is the longest move.
	MaxMove = 125 * time.Millisecond
	// MaxSkew is how many percent faster or slower than a move its world time may run.
	MaxSkew = 4
	// MaxMovesPerReport bounds the work that one packet can cause.
	MaxMovesPerReport = 255
	// ClaimsPerMetre is the grain of a claimed position.
	ClaimsPerMetre = 1000

	lengthBits = 11
	maxClaim   = 1 << 40
)

// The lanes that begin every move. The plugins' inputs follow.
const (
	LaneDuration = iota // in units, less one
	LaneSkew            // plus MaxSkew
	LaneEffects         // the newest acknowledged effect that the owner has heard of
	LaneSet             // the name of the set of characters that it collides with
	LaneView            // the name of its view of the scenery
	LaneFlips           // how many switches the owner has heard of
	FirstInputLane
)

// MoveCodes returns the codes of the lanes that begin every move.
func MoveCodes() []schema.Code {
	return []schema.Code{{Max: int64(MaxMove/Unit) - 1, Bits: 9}, {Max: 2 * MaxSkew, Bits: 4}, schema.Unsigned(16), schema.Unsigned(8), schema.Unsigned(ViewBits), schema.Unsigned(16)}
}

// Duration returns the length of a move.
func Duration(move []uint32) time.Duration { return time.Duration(move[LaneDuration]+1) * Unit }

// SetDuration sets the length of a move, a whole number of units.
func SetDuration(move []uint32, d time.Duration) { move[LaneDuration] = uint32(d/Unit) - 1 }

// Check is the owner's result after its newest move.
type Check struct {
	// Echo is the newest correction that the owner has applied.
	Echo      uint16
	Teleports uint8
	Hash      uint32
	Claim     [3]int64
}

// Report is the head of what a client sends. Its moves follow, newest first.
type Report struct {
	HasAck bool
	// Acked has the low SnapshotBits of the newest snapshot in Ack.
	Acked int64
	Ack   Ack
	// Chunks counts only with HasChunks.
	HasChunks bool
	Chunks    ChunkAck
	// Moves is zero from a client that controls nothing, and then ends the report.
	Moves  int
	Epoch  uint8
	Newest int64 // low MoveBits
	Check  Check
}

var errLength = errors.New("a report's length is not the packet's")

// Write writes a whole packet around moves that are already encoded.
func (p *Report) Write(w, moves *net.BitWriter) {
	// The length lets the server refuse a cut packet without decoding the
	// repeated moves at its end, which it usually has already.
	Begin(w, KindReport)
	w.Bits(0, lengthBits)
	w.Bool(p.HasAck)
	w.Bits(uint64(p.Acked), SnapshotBits)
	p.Ack.write(w)
	if w.Bool(p.HasChunks); p.HasChunks {
		p.Chunks.write(w)
	}
	w.Uint(uint64(p.Moves))
	if p.Moves > 0 {
		w.Bits(uint64(p.Epoch), 8)
		w.Bits(uint64(p.Newest), MoveBits)
		w.Uint(uint64(p.Check.Echo))
		w.Uint(uint64(p.Check.Teleports))
		w.Bits(uint64(p.Check.Hash), 32)
		for _, v := range p.Check.Claim {
			w.Int(v)
		}
		w.Append(moves, 0, moves.Len())
	}
	data := w.Data()
	data[0] |= byte(len(data) << kindBits)
	data[1] |= byte(len(data) >> (8 - kindBits))
}

// Read reads the head of a packet of so many bytes.
func (p *Report) Read(r *net.BitReader, length int) {
	if int(r.Bits(lengthBits)) != length {
		r.Fail(errLength)
	}
	*p = Report{HasAck: r.Bool(), Acked: int64(r.Bits(SnapshotBits))}
	p.Ack.read(r)
	if p.HasChunks = r.Bool(); p.HasChunks {
		p.Chunks.read(r)
	}
	p.Moves = r.Count(MaxMovesPerReport)
	if p.Moves == 0 {
		return
	}
	p.Epoch, p.Newest = uint8(r.Bits(8)), int64(r.Bits(MoveBits))
	p.Check = Check{Echo: uint16(r.Count(1<<16 - 1)), Teleports: uint8(r.Count(1<<8 - 1)), Hash: uint32(r.Bits(32))}
	for i := range p.Check.Claim {
		p.Check.Claim[i] = min(max(r.Int(), -maxClaim), maxClaim)
	}
}

// MoveCoder codes a run of moves, each against the one before it in the packet.
type MoveCoder struct {
	Codes []schema.Code
	// Zero is a move of no input, which the first is coded against.
	Zero         []uint32
	last, second []uint32
}

// Restart begins a packet's moves.
func (c *MoveCoder) Restart() { c.last, c.second = c.Zero, c.Zero }

// Write writes a move, which must stay unchanged for the next two calls.
func (c *MoveCoder) Write(w *net.BitWriter, move []uint32) {
	last, second := c.last[:len(move)], c.second[:len(move)]
	// A player who is turning changes the same lanes move after move.
	samePattern := true
	for i := LaneDuration + 1; i < len(move) && samePattern; i++ {
		samePattern = (move[i] != last[i]) == (last[i] != second[i])
	}
	w.Bool(samePattern)
	for i, v := range move {
		if !samePattern || i == LaneDuration {
			w.Bool(v != last[i])
		}
		if code := &c.Codes[i]; v != last[i] && c.trends(i) {
			w.Int(code.Difference(last[i]+uint32(c.trend(i)), v))
		} else if v != last[i] {
			code.WriteChange(w, last[i], v)
		}
	}
	c.last, c.second = move, last
}

// Read reads a move, which must stay unchanged for the next two calls.
func (c *MoveCoder) Read(r *net.BitReader, move []uint32) {
	last, second := c.last[:len(move)], c.second[:len(move)]
	samePattern := r.Bool()
	for i := range move {
		changed := last[i] != second[i]
		if !samePattern || i == LaneDuration {
			changed = r.Bool()
		}
		if move[i] = last[i]; changed && c.trends(i) {
			move[i] = c.Codes[i].Checked(r, last[i], c.trend(i)+r.Int())
		} else if changed {
			move[i] = c.Codes[i].ReadChange(r, last[i])
		}
	}
	c.last, c.second = move, last
}

// trends reports whether a lane changed between the packet's last two moves, as
// a turning view does, and can be expected to go on.
func (c *MoveCoder) trends(lane int) bool {
	return &c.second[0] != &c.Zero[0] && lane >= FirstInputLane && c.last[lane] != c.second[lane] && c.Codes[lane].Smooth()
}

// trend returns a lane's next change at that rate. Moves come newest first, so
// each change took the duration of the move before it in the packet.
func (c *MoveCoder) trend(lane int) int64 {
	change := c.Codes[lane].Difference(c.second[lane], c.last[lane])
	return change * int64(c.last[LaneDuration]+1) / int64(c.second[LaneDuration]+1)
}
