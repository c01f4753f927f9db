package replica

import "github.com/surefoot-go/surefoot/net"

// What an entry does, when it is not a delta with the last entry's ages.
const (
	entryDelta = iota
	entryNew
	entryGone
)

// entryList writes a snapshot's entries, in slot order.
type entryList struct {
	w                *net.BitWriter
	e                *Encoder
	next             int
	lastAge, lastGap uint32
}

func (l *entryList) add(index int, s *slot, body *encoding) {
	w, head := l.w, min(int(body.length), headBits)
	if usual := s.hasBaseline && s.age == l.lastAge && s.gap == l.lastGap; usual && index == l.next {
		w.Bits(body.head<<1|1, 1+head)
	} else {
		w.Bits(0b10, 2)
		w.Uint(uint64(index - l.next))
		if w.Bool(usual); !usual {
			l.writeKind(s)
		}
		w.Bits(body.head, head)
	}
	if l.next = index + 1; body.length > headBits {
		w.Bits(body.tail, min(int(body.length), inlineBits)-headBits)
		if body.length > inlineBits {
			w.Append(&l.e.bits, int(body.start)+inlineBits, int(body.start+body.length))
		}
	}
}

// addSteady is a short cut for the slots after the last entry that were steady
// at this age and stay so. It returns how many it has aged and written.
func (l *entryList) addSteady(slots []slot, age uint8) (count int) {
	if l.lastAge != uint32(age) || l.lastGap != 1 {
		return 0
	}
	w, key, bit, acked := l.w, steady(age), ageSet(1)<<age, uint64(1)<<age>>1
	prepared, demand := &l.e.table.prepared[age], l.e.demand
	for ; count < len(slots); count++ {
		s := &slots[count]
		head := prepared.heads[s.source]
		if s.sent&acked == 0 || s.reference != key || head == 0 {
			break
		}
		s.sent, s.gap = s.sent<<1|1, 1
		demand[s.source] |= bit
		length := int(head >> headBits)
		if w.Bits(head<<1|1, 1+min(length, headBits)); length > headBits {
			w.Bits(prepared.tails[s.source], length-headBits)
		}
	}
	l.next += count
	return count
}

func (l *entryList) writeKind(s *slot) {
	switch {
	case s.state == owed:
		l.w.Bits(entryGone, 2)
	case !s.hasBaseline:
		l.w.Bits(entryNew, 2)
	default:
		l.w.Bits(entryDelta, 2)
		l.w.Uint(uint64(s.age))
		l.w.Uint(uint64(s.gap))
		l.lastAge, l.lastGap = s.age, s.gap
	}
}

func (l *entryList) end() { l.w.Bits(0, 2) }
