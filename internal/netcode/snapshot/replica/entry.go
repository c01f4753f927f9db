package replica

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/surefoot-go/surefoot/net"
)

// entryHead says how to read an entry's body. For a delta it holds the ages of the baseline's
// rows, and the entity's rung. Most entries have the same head as the previous entry.
type entryHead uint16

const (
	// A delta's newer age is never zero, which leaves these values free.
	noHead entryHead = iota << 6
	newHead
	goneHead
	endHead
)

// onRamp replaces the rung in an entry that gives its lateness explicitly.
const onRamp = 15

func deltaHead(newer, older, rung uint8) entryHead {
	return entryHead(newer) | entryHead(older)<<6 | entryHead(rung)<<12
}

func headOf(key reference, s *slot) entryHead {
	switch {
	case key.newer == 0:
		return newHead
	case s.ramping:
		return deltaHead(key.newer, key.older, onRamp)
	}
	return deltaHead(key.newer, key.older, s.rung)
}

func (h entryHead) newer() int64 { return int64(h & 63) }
func (h entryHead) older() int64 { return int64(h >> 6 & 63) }
func (h entryHead) rung() int    { return int(h >> 12) }

func (h entryHead) statesLateness() bool { return h == newHead || h.rung() == onRamp }

// A head that differs from the previous entry's is sent as a choice: either the index of
// one of the datagram's recent heads, or one of these constants.
const (
	recentHeads = 12
	choiceDelta = recentHeads + iota - 1
	choiceNew
	choiceGone
	choiceEnd
	choiceBits = 4
)

// These estimate the bits before a body, when entries mostly share a head and when they do not.
const shortHead, longHead = 3, 12

var errHead = errors.New("an entry's head is not valid")

// entryList is the coding state that one datagram's entries share, at either end. Entries are in slot order.
type entryList struct {
	next    int
	last    entryHead
	recent  [recentHeads]entryHead
	defined int
}

func (l *entryList) remember(head entryHead) {
	l.recent[l.defined%recentHeads] = head
	l.defined++
}

// putHead writes everything that precedes an entry's body.
func (l *entryList) putHead(p packer, to []byte, pick *pick) packer {
	skip, head := int(pick.slot)-l.next, pick.head
	switch {
	case head == l.last && skip == 0:
		p = p.put(to, 1, 1)
	case head == l.last:
		p = putCount(p.put(to, 0, 1), to, skip).put(to, 1, 1)
	default:
		p = l.putChoice(putCount(p.put(to, 0, 1), to, skip).put(to, 0, 1), to, head)
		l.last = head
	}
	if head.statesLateness() {
		p = putCount(p, to, int(pick.lateness))
	}
	return p
}

// sameHeads has what putHead writes for an entry with the last entry's head, by the count of slots
// passed over. Whether that count is zero cannot be predicted, and a table needs no branch.
var sameHeads = func() (all [32]struct{ bits, length uint32 }) {
	for skip := range all {
		var memory [16]byte
		list := entryList{last: deltaHead(1, 2, 0)}
		all[skip].length = uint32(list.putHead(packer{}, memory[:], &pick{slot: uint16(skip), head: list.last}).pos)
		all[skip].bits = binary.LittleEndian.Uint32(memory[:])
	}
	return all
}()

func (l *entryList) putChoice(p packer, to []byte, head entryHead) packer {
	if head.newer() == 0 {
		return p.put(to, choiceDelta+uint64(head.older()), choiceBits)
	}
	if i := slices.Index(l.recent[:], head); i >= 0 {
		return p.put(to, uint64(i), choiceBits)
	}
	l.remember(head)
	p = p.put(to, choiceDelta, choiceBits)
	p = putCount(p, to, int(head.newer()))
	p = putCount(p, to, int(max(head.older()-head.newer(), 0)))
	return putCount(p, to, head.rung())
}

func putCount(p packer, to []byte, count int) packer {
	bits, n := countCode.encode(uint64(count))
	return p.put(to, bits, uint(n))
}

// endBits is the length of an endMark.
const endBits = 4 + choiceBits + 1

// endMark ends the list, and says whether the snapshot goes on in another datagram.
func endMark(more bool) uint64 {
	if more {
		return choiceEnd<<4 | 1<<(endBits-1)
	}
	return choiceEnd << 4
}

// read reads everything that precedes the next entry's body.
func (l *entryList) read(r *net.BitReader) (slot int, head entryHead, lateness int) {
	slot = l.next
	if !r.Bool() {
		slot += countCode.readUpTo(r, MaxSlots)
		if !r.Bool() {
			l.last = l.readChoice(r)
		}
	}
	l.next = slot + 1
	switch head = l.last; {
	case head == endHead:
	case head == noHead || slot >= MaxSlots || head.rung() >= len(periods) && head.rung() != onRamp:
		r.Fail(errHead)
	case head.statesLateness():
		lateness = countCode.readUpTo(r, maxLateness)
	default:
		lateness = latenessOf(head.rung())
	}
	if r.Err() != nil {
		return 0, endHead, 0
	}
	return slot, head, lateness
}

func (l *entryList) readChoice(r *net.BitReader) entryHead {
	switch choice := r.Bits(choiceBits); choice {
	case choiceNew:
		return newHead
	case choiceGone:
		return goneHead
	case choiceEnd:
		return endHead
	case choiceDelta:
		return l.readDeltaHead(r)
	default:
		return l.recent[choice]
	}
}

func (l *entryList) readDeltaHead(r *net.BitReader) entryHead {
	newer, older := countCode.readUpTo(r, maxDepth-1), 0
	if gap := countCode.readUpTo(r, maxDepth-1-newer); gap > 0 {
		older = newer + gap
	}
	head := deltaHead(uint8(newer), uint8(older), uint8(countCode.readUpTo(r, onRamp)))
	if newer == 0 {
		return noHead
	}
	l.remember(head)
	return head
}
