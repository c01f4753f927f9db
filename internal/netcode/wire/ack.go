package wire

import (
	"math"
	"slices"

	"github.com/surefoot-go/surefoot/net"
)

const (
	// MaxParts is the most datagrams in one snapshot.
	MaxParts = 1 << partBits
	partBits = 5
	// AllParts stands for a whole snapshot, however many datagrams it had.
	AllParts = math.MaxUint32
	// AckedSnapshots is how many one acknowledgement covers.
	AckedSnapshots = 6
)

// Ack says which datagrams a client has read of its newest snapshots.
type Ack struct {
	// Parts has a bit for each datagram, by snapshot, newest first.
	Parts [AckedSnapshots]uint32
}

func (a *Ack) write(w *net.BitWriter) {
	whole := !slices.ContainsFunc(a.Parts[:], func(parts uint32) bool { return parts != AllParts })
	if w.Bool(whole); whole {
		return
	}
	for _, parts := range a.Parts {
		w.Bool(parts == AllParts)
		if parts != AllParts {
			w.Uint(uint64(parts))
		}
	}
}

func (a *Ack) read(r *net.BitReader) {
	whole := r.Bool()
	for i := range a.Parts {
		a.Parts[i] = AllParts
		if !whole && !r.Bool() {
			a.Parts[i] = uint32(r.Uint())
		}
	}
}
