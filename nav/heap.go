package nav

import "math"

// queued is a number with a cost that is not negative. The cost has the high bits, so it sorts as an integer.
type queued uint64

const nothingQueued queued = math.MaxUint64

func queue(cost float64, number int32) queued {
	return queued(math.Float32bits(float32(cost)))<<32 | queued(number)
}

func (q queued) cost() float32 { return math.Float32frombits(uint32(q >> 32)) }

func (q queued) number() int32 { return int32(uint32(q)) }

// heap is a binary heap with the least cost first.
type heap []queued

func (h *heap) push(entry queued) {
	*h = append(*h, entry)
	s := *h
	i := len(s) - 1
	for ; i > 0 && s[(i-1)/2] > entry; i = (i - 1) / 2 {
		s[i] = s[(i-1)/2]
	}
	s[i] = entry
}

func (h *heap) pop() queued {
	s, n := *h, len(*h)-1
	top, last := s[0], s[n]
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		// This picks the lesser child with no branch. If that is the last entry itself, the loop ends.
		child += int((s[child+1] - s[child]) >> 63)
		if s[child] >= last {
			break
		}
		s[i], i = s[child], child
	}
	s[i], *h = last, s[:n]
	return top
}
