package pieces

import "math/bits"

// slotSet has a bit for each slot.
type slotSet []uint64

func (s slotSet) has(slot int) bool { return s.block(slot>>6)>>(slot&63)&1 != 0 }

// block returns the bits of 64 slots.
func (s slotSet) block(n int) uint64 {
	if uint(n) < uint(len(s)) {
		return s[n]
	}
	return 0
}

func (s *slotSet) add(slot int) {
	for slot/64 >= len(*s) {
		*s = append(*s, 0)
	}
	(*s)[slot/64] |= 1 << (slot % 64)
}

func (s slotSet) remove(slot int) {
	if slot/64 < len(s) {
		s[slot/64] &^= 1 << (slot % 64)
	}
}

// all yields each slot. The caller may remove the one that it is given.
func (s slotSet) all(yield func(slot int) bool) {
	for block, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(block*64 + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// queue is a binary heap of slots, lowest rank first. Package container/heap would allocate for each one.
type queue []queued

type queued struct {
	rank float32
	slot uint16
}

func (q *queue) push(item queued) {
	*q = append(*q, item)
	h := *q
	for at := len(h) - 1; at > 0 && h[at].rank < h[(at-1)/2].rank; at = (at - 1) / 2 {
		h[at], h[(at-1)/2] = h[(at-1)/2], h[at]
	}
}

func (q *queue) pop() queued {
	h := *q
	first := h[0]
	h[0] = h[len(h)-1]
	h = h[:len(h)-1]
	*q = h
	for at, child := 0, 1; child < len(h); at, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1].rank < h[child].rank {
			child++
		}
		if h[at].rank <= h[child].rank {
			break
		}
		h[at], h[child] = h[child], h[at]
	}
	return first
}
