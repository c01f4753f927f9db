package wire

import (
	"errors"
	"math"
	"math/bits"

	"github.com/surefoot-go/surefoot/net"
)

const (
	// ChunkBits is the width of a chunk's number.
	ChunkBits = 16
	// ViewBits is the width of a view's name.
	ViewBits = 12
	// AckedChunks is how many chunks one acknowledgement covers.
	AckedChunks = 1 << ackedChunkBits
	// MaxOfferBits is the most that follows a chunk's last record.
	MaxOfferBits = 2 + ViewBits + ackedChunkBits + 1 + 6*67 + maxVerdictBits

	ackedChunkBits = 5
	maxVerdictBits = 1 + 2*67 + 16 + 1 + 64
	// boxSteps is how many steps of an offer's box make a metre, and boxLimit bounds it in metres.
	boxSteps = 8
	boxLimit = 1e8
)

// Chunk is the head of a packet of scenery. Package pieces writes its records.
type Chunk struct {
	Number   int64 // low ChunkBits
	Snapshot int64 // low SnapshotBits
	// Age is by how many snapshots its pieces are older than that.
	Age int64
	// Era changes when every piece is removed at once.
	Era uint8
}

// Write begins a packet.
func (p *Chunk) Write(w *net.BitWriter) {
	Begin(w, KindScenery)
	w.Bits(uint64(p.Number), ChunkBits)
	w.Bits(uint64(p.Snapshot), SnapshotBits)
	w.Uint(uint64(p.Age))
	w.Uint(uint64(p.Era))
}

// Read reads what Write wrote.
func (p *Chunk) Read(r *net.BitReader) {
	p.Number, p.Snapshot = int64(r.Bits(ChunkBits)), int64(r.Bits(SnapshotBits))
	p.Age, p.Era = int64(r.Count(math.MaxInt16)), uint8(r.Count(math.MaxUint8))
}

// Offer says that a client has every piece in a box, once it has some chunks.
type Offer struct {
	Name uint16
	// Needs counts those chunks: the one that has the offer, and those just before it.
	Needs int
	// Everywhere stands for a box without bounds.
	Everywhere bool
	lo, hi     [3]int64
	Verdicts   Verdicts
}

// Verdicts say what the server has made of one character's edits to the world. The zero value says nothing.
type Verdicts struct {
	// Judged is the serial of the newest edit that has been judged.
	Character, Judged uint32
	// Refusals has 4 bits for each place in the character's list: why the last edit there was refused, or zero.
	Refusals uint64
	// Flips is a count of switches that includes the character's own.
	Flips uint16
}

func (v *Verdicts) write(w *net.BitWriter) {
	if w.Bool(v.Character != 0); v.Character == 0 {
		return
	}
	w.Uint(uint64(v.Character))
	w.Uint(uint64(v.Judged))
	w.Bits(uint64(v.Flips), 16)
	if w.Bool(v.Refusals != 0); v.Refusals != 0 {
		w.Bits(v.Refusals, 64)
	}
}

func (v *Verdicts) read(r *net.BitReader) {
	if !r.Bool() {
		return
	}
	v.Character, v.Judged, v.Flips = uint32(r.Uint()), uint32(r.Uint()), uint16(r.Bits(16))
	if r.Bool() {
		v.Refusals = r.Bits(64)
	}
}

// SetBox sets the box to the largest that can be sent within another.
func (p *Offer) SetBox(lo, hi [3]float64) {
	for axis := range lo {
		p.lo[axis] = int64(math.Ceil(max(lo[axis], -boxLimit) * boxSteps))
		p.hi[axis] = int64(math.Floor(min(hi[axis], boxLimit) * boxSteps))
	}
}

// Box returns the corners, in metres. An empty box has a lo above its hi.
func (p *Offer) Box() (lo, hi [3]float64) {
	for axis := range lo {
		lo[axis], hi[axis] = float64(p.lo[axis])/boxSteps, float64(p.hi[axis])/boxSteps
	}
	return lo, hi
}

// Write adds the offer to a chunk.
func (p *Offer) Write(w *net.BitWriter) {
	w.Bits(uint64(p.Name), ViewBits)
	w.Bits(uint64(p.Needs-1), ackedChunkBits)
	w.Bool(p.Everywhere)
	for axis := 0; axis < len(p.lo) && !p.Everywhere; axis++ {
		w.Int(p.lo[axis])
		w.Int(p.hi[axis] - p.lo[axis])
	}
	p.Verdicts.write(w)
}

var errViewName = errors.New("an offer's name is not valid")

// Read reads what Write wrote.
func (p *Offer) Read(r *net.BitReader) {
	*p = Offer{Name: uint16(r.Bits(ViewBits)), Needs: int(r.Bits(ackedChunkBits)) + 1, Everywhere: r.Bool()}
	if p.Name == 0 || p.Name == 1<<ViewBits-1 {
		r.Fail(errViewName)
	}
	for axis := 0; axis < len(p.lo) && !p.Everywhere; axis++ {
		p.lo[axis] = r.Int()
		p.hi[axis] = p.lo[axis] + r.Int()
	}
	p.Verdicts.read(r)
}

// ChunkAck says which of its newest chunks a client has read.
type ChunkAck struct {
	// Newest is the highest number read. Only its low ChunkBits are sent.
	Newest int64
	// missing has bit n set if the chunk n before that has not been read.
	missing uint32
}

// Has reports whether the chunk so many before the newest has been read.
func (a *ChunkAck) Has(back int64) bool { return a.HasRun(back, 1) }

// HasRun is Has for so many chunks, of which that is the last.
func (a *ChunkAck) HasRun(back int64, count int) bool {
	return back >= 0 && back+int64(count) <= AckedChunks && uint64(a.missing)>>back&(1<<count-1) == 0
}

// Add notes a chunk as read. It reports false if that was so already, or is too long ago to tell.
func (a *ChunkAck) Add(number int64) bool {
	if ahead := min(number-a.Newest, AckedChunks); ahead > 0 {
		a.missing = uint32(uint64(a.missing)<<ahead | (1<<ahead - 1))
		a.Newest = number
	}
	back := a.Newest - number
	if back >= AckedChunks || a.Has(back) {
		return false
	}
	a.missing &^= 1 << back
	return true
}

func (a *ChunkAck) write(w *net.BitWriter) {
	w.Bits(uint64(a.Newest), ChunkBits)
	for missing := a.missing; missing != 0; missing &= missing - 1 {
		w.Bool(true)
		w.Bits(uint64(bits.TrailingZeros32(missing)), ackedChunkBits)
	}
	w.Bool(false)
}

func (a *ChunkAck) read(r *net.BitReader) {
	*a = ChunkAck{Newest: int64(r.Bits(ChunkBits))}
	for n := 0; n <= AckedChunks && r.Bool(); n++ {
		a.missing |= 1 << r.Bits(ackedChunkBits)
	}
}
