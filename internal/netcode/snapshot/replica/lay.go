package replica

import (
	"encoding/binary"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/net"
)

type datagram struct {
	data []byte
	// end is the slot after the datagram's last entry.
	end int
	// memory has room for one entry too many.
	memory [2*net.MaxDatagram + 32]byte
}

// packer is a bit writer that stays in registers. Most of a busy server's output goes through it.
type packer struct {
	// pos is in bits, and tail is the last byte, if it is not full.
	pos  uint
	tail uint64
}

// put writes n bits, up to 56. v must have no higher bits set.
func (p packer) put(to []byte, v uint64, n uint) packer {
	shift := p.pos & 7
	word := p.tail | v<<shift
	binary.LittleEndian.PutUint64(to[p.pos>>3:], word)
	return packer{p.pos + n, word >> ((shift + n) & 56)}
}

// putRange writes the bits from start up to end of some data.
func (p packer) putRange(to, data []byte, start, end int) packer {
	var r net.BitReader
	r.Reset(data[start/8:])
	r.Bits(start % 8)
	for ; start < end; start += 56 {
		n := min(end-start, 56)
		p = p.put(to, r.Bits(n), uint(n))
	}
	return p
}

// lay writes picks and then marks into datagrams, and returns how many picks fitted.
func (e *Encoder) lay(picks []pick, head *wire.Snapshot, single int) (datagrams []*datagram, fitted int) {
	// The marks follow the entries, and end with one bit in each datagram.
	marks, runs, laid := &e.marks.bits, e.marks.ends, 0
	limit, most := 8*net.MaxDatagram-endBits-1, wire.MaxParts-1-marks.Len()/(8*net.MaxDatagram-2*runBits)
	if single > 0 {
		limit = 8*single - endBits - 1 - marks.Len()
		most = 1
	}
	for part, more := 0, true; more; part++ {
		if part == len(e.datagrams) {
			e.datagrams = append(e.datagrams, &datagram{})
		}
		d := e.datagrams[part]
		head.Part = part
		head.Write(&e.head)
		if part >= most {
			picks = picks[:fitted]
		}
		p, count := e.fill(d, packer{}.putRange(d.memory[:], e.head.Data(), 0, e.head.Len()), picks[fitted:], uint(max(limit, 0)))
		fitted += count
		if fitted > 0 {
			d.end = int(picks[fitted-1].slot) + 1
		}
		end := laid
		for ; len(runs) > 0 && (fitted == len(picks) || part+1 >= most) && int(p.pos)+endBits+runs[0]-laid < 8*net.MaxDatagram; runs = runs[1:] {
			end = runs[0]
		}
		more = fitted < len(picks) && part+1 < most || len(runs) > 0
		p = p.put(d.memory[:], endMark(more), endBits).putRange(d.memory[:], marks.Data(), laid, end).put(d.memory[:], 0, 1)
		laid = end
		d.data = d.memory[:(p.pos+7)/8]
		datagrams = e.datagrams[:part+1]
	}
	return datagrams, fitted
}

// fill writes the entries that end within limit bits. It always writes the first entry.
func (e *Encoder) fill(d *datagram, p packer, picks []pick, limit uint) (packer, int) {
	var list entryList
	to := d.memory[:]
	for i := range picks {
		pick, before := &picks[i], p
		body, length := &pick.body, uint(pick.body.length)
		first := min(length, headBits)
		if skip := uint(int(pick.slot) - list.next); skip < uint(len(sameHeads)) && pick.head == list.last && !pick.head.statesLateness() {
			p = p.put(to, uint64(sameHeads[skip].bits), uint(sameHeads[skip].length)).put(to, body.head, first)
		} else {
			p = list.putHead(p, to, pick).put(to, body.head, first)
		}
		list.next = int(pick.slot) + 1
		if length <= inlineBits {
			p = p.put(to, body.tail, length-first)
		} else {
			p = p.putRange(to, e.long.Data(), int(body.tail)+headBits, int(body.tail)+int(length))
		}
		if p.pos > limit && i > 0 {
			return before, i
		}
	}
	return p, len(picks)
}
