package pieces

import (
	"math/bits"
	"slices"

	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// debt is a slot whose newest record the client has not acknowledged.
type debt struct {
	// The client may have the piece had, which may be nil, or any piece that the slot has held from the
	// snapshot sentFrom on. sentFrom is zero if no record has been sent since.
	had      *world.Piece
	sentFrom int64
	// changedIn is the snapshot that last changed the record. movedIn is the last that changed more than
	// the game's own components, or zero if the client has all such changes.
	changedIn, movedIn int64
	// waitsSince is the last snapshot to send the record, or the first not to.
	waitsSince int64
	slot       uint16
	// chunk is the place among this snapshot's chunks of the chunk that has the record, if waitsSince is this snapshot.
	chunk uint8
	// inFlight says that the newest record has been sent, and is not known to be lost.
	inFlight, paid bool
	// unseen says that the last change was beyond the client's reach and sight.
	unseen bool
	// ridden says that a character of this snapshot stands on the piece, so the client draws it at any distance.
	ridden bool
	// putOff says that this snapshot need not have the record.
	putOff bool
}

// debts are one client's. Each snapshot and each acknowledgement visits the debts of every steered piece in
// reach, from a cold CPU cache, so they lie side by side and are found without a map.
type debts struct {
	// all are oldest first, and may be paid.
	all []debt
	// places is an open-addressed table by slot, at most half full. An entry is a place in all, plus one.
	places []uint16
}

// entry returns where the table has a slot, or would have it.
func (t *debts) entry(slot int) *uint16 {
	mask := len(t.places) - 1
	for at := int(uint32(slot)*0x9e3779b1>>12) & mask; ; at = (at + 1) & mask {
		if entry := &t.places[at]; *entry == 0 || int(t.all[*entry-1].slot) == slot {
			return entry
		}
	}
}

// find returns a slot's debt, or nil if it has none that is unpaid. The pointer lasts until the next add.
func (t *debts) find(slot int) *debt {
	if len(t.all) == 0 {
		return nil
	}
	if place := *t.entry(slot); place != 0 && !t.all[place-1].paid {
		return &t.all[place-1]
	}
	return nil
}

// add returns a blank debt for a slot that has none unpaid.
func (t *debts) add(slot int) *debt {
	if 2*(len(t.all)+1) > len(t.places) {
		t.index()
	}
	entry := t.entry(slot)
	if *entry == 0 {
		t.all = append(t.all, debt{})
		*entry = uint16(len(t.all))
	}
	t.all[*entry-1] = debt{slot: uint16(slot)}
	return &t.all[*entry-1]
}

func (t *debts) index() {
	size := 2 << bits.Len(uint(len(t.all)+1))
	t.places = slices.Grow(t.places[:0], size)[:size]
	clear(t.places)
	for i := range t.all {
		*t.entry(int(t.all[i].slot)) = uint16(i + 1)
	}
}

// dropPaid takes the settled slots off the list.
func (t *debts) dropPaid() {
	before := len(t.all)
	if t.all = slices.DeleteFunc(t.all, func(d debt) bool { return d.paid }); len(t.all) < before {
		t.index()
	}
}

// shrink gives back the memory of a newcomer's debts, once a few at most are left.
func (t *debts) shrink() {
	const mostSpare = 512
	if cap(t.all)-len(t.all) > mostSpare && len(t.all) <= cap(t.all)/8 {
		*t = debts{all: slices.Clone(t.all)}
		t.index()
	}
}
