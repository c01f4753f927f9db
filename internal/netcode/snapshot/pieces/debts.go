package pieces

import (
	"math/bits"
	"slices"

	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

// debt is a slot whose newest record the client has not acknowledged.
type debt struct {
	slot int
	// held are what the client may have instead, oldest first. With forgotten, it may have anything.
	held      []held
	forgotten bool
	// inFlight says that the newest record has been sent, and is not known to be lost.
	inFlight bool
	paid     bool
	// chunk is the place among this snapshot's chunks of the one that has the record, if waitsSince is this snapshot.
	chunk int32
	// changedIn is the snapshot that last changed the record, and waitsSince the last to send it, or the first not to.
	changedIn, waitsSince int64
	// room is the memory of held, for as long as a usual round trip fills no more.
	room [7]held
}

// held is a piece, or nil for nothing, and the last snapshot to send it.
type held struct {
	piece  *world.Piece
	sentIn int64
}

// debts are one client's. Each snapshot and each acknowledgement visits those of every steered piece in
// reach, from a cold CPU cache, so they are allocated together and found without a map.
type debts struct {
	// all are oldest first, and may be paid.
	all []*debt
	// places is an open-addressed table by slot, at most half full. An entry is a place in all, plus one.
	places []int32
	spare  []*debt
}

// entry returns where the table has a slot, or would have it.
func (t *debts) entry(slot int) *int32 {
	mask := len(t.places) - 1
	for at := int(uint32(slot)*0x9e3779b1>>12) & mask; ; at = (at + 1) & mask {
		if entry := &t.places[at]; *entry == 0 || t.all[*entry-1].slot == slot {
			return entry
		}
	}
}

// find returns a slot's debt, or nil if it has none that is unpaid.
func (t *debts) find(slot int) *debt {
	if len(t.all) == 0 {
		return nil
	}
	if place := *t.entry(slot); place != 0 && !t.all[place-1].paid {
		return t.all[place-1]
	}
	return nil
}

// add returns a blank debt for a slot that has none unpaid.
func (t *debts) add(slot int) *debt {
	const together = 16
	if len(t.spare) == 0 {
		block := new([together]debt)
		for i := range block {
			t.spare = append(t.spare, &block[together-1-i])
		}
	}
	if 2*(len(t.all)+1) > len(t.places) {
		t.index()
	}
	d := t.spare[len(t.spare)-1]
	*d = debt{slot: slot}
	d.held = d.room[:0]
	t.spare, t.all = t.spare[:len(t.spare)-1], append(t.all, d)
	*t.entry(slot) = int32(len(t.all))
	return d
}

func (t *debts) index() {
	size := 2 << bits.Len(uint(len(t.all)+1))
	t.places = slices.Grow(t.places[:0], size)[:size]
	clear(t.places)
	for i, d := range t.all {
		*t.entry(d.slot) = int32(i + 1)
	}
}

// dropPaid takes the settled slots off the list.
func (t *debts) dropPaid() {
	before := len(t.all)
	t.all = slices.DeleteFunc(t.all, func(d *debt) bool {
		if d.paid {
			t.spare = append(t.spare, d)
		}
		return d.paid
	})
	if len(t.all) < before {
		t.index()
	}
}

// shrink gives back the memory of a newcomer's debts, once a few at most are left.
func (t *debts) shrink() {
	const mostSpare = 256
	if len(t.spare) <= mostSpare || len(t.all) > len(t.spare)/4 {
		return
	}
	old := t.all
	*t = debts{}
	for _, from := range old {
		to := t.add(from.slot)
		*to = *from
		to.held = append(to.room[:0], from.held...)
	}
}

// prefetch asks for the first few debts, which are about to be visited.
func (t *debts) prefetch() {
	const most = 32
	prefetch.Slice(t.places[:min(len(t.places), 2*most)])
	for _, d := range t.all[:min(len(t.all), most)] {
		prefetch.Value(d)
	}
}
