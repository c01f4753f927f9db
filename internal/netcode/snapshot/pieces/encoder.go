package pieces

import (
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/net"
)

// encoder writes the records of one chunk at a time. Many clients are sent the same steered
// pieces in the same order, so it keeps their bits for the rest of the snapshot.
type encoder struct {
	// slot is that of the chunk's last record, and last the last record that had a piece.
	slot int
	last sentPiece
	// records are memory. The first is last's record if filledFor is its piece.
	records   [2]Record
	filledFor *world.Piece

	// shared is a direct-mapped cache of ranges of bits, for one snapshot.
	shared   *[1 << sharedBits]sharedRecord
	bits     net.BitWriter
	snapshot int64
}

const sharedBits = 11

// sentPiece is a piece in its slot. The zero value is what a chunk's first record is coded against.
type sentPiece struct {
	slot  int
	piece *world.Piece
}

type sharedRecord struct {
	piece, last *world.Piece
	start, end  int32
}

func (e *encoder) beginChunk(source *Source) {
	e.slot, e.last, e.filledFor, e.records[0] = 0, sentPiece{}, nil, Record{}
	if e.snapshot != source.snapshot && e.bits.Len() > 0 {
		clear(e.shared[:])
		e.bits.Reset()
	}
	e.snapshot = source.snapshot
}

// write adds a slot's record to a chunk. isCommon says that other clients are likely to be sent it too.
func (e *encoder) write(chunk *net.BitWriter, source *Source, next sentPiece, client components.ClientID, isCommon bool) {
	writeSlot(chunk, next.slot, e.slot, next.piece != nil)
	if e.slot = next.slot; next.piece == nil {
		return
	}
	// The game's own components can depend on the client.
	if isCommon && source.isBare(next) && source.isBare(e.last) {
		shared := e.share(source, next)
		chunk.Append(&e.bits, int(shared.start), int(shared.end))
	} else {
		e.encode(chunk, source, next, client)
	}
	e.last = next
}

func (e *encoder) share(source *Source, next sentPiece) *sharedRecord {
	if e.shared == nil {
		e.shared = new([1 << sharedBits]sharedRecord)
	}
	shared := &e.shared[uint32(next.slot<<16|e.last.slot)*0x9e3779b1>>(32-sharedBits)]
	if shared.piece != next.piece || shared.last != e.last.piece {
		start := e.bits.Len()
		e.encode(&e.bits, source, next, 0)
		*shared = sharedRecord{next.piece, e.last.piece, int32(start), int32(e.bits.Len())}
	}
	return shared
}

func (e *encoder) encode(w *net.BitWriter, source *Source, next sentPiece, client components.ClientID) {
	last, record := &e.records[0], &e.records[1]
	if e.filledFor != e.last.piece {
		source.fill(last, e.last, client)
	}
	source.fill(record, next, client)
	writePiece(w, record, last)
	*last, e.filledFor = *record, next.piece
}
