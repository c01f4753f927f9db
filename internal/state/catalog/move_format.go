package catalog

import (
	"fmt"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// maxMoveBits leaves room in a datagram for a move and a few repeats.
const maxMoveBits = 8 * 256

// MoveFormat lays every plugin's input out as the lanes of one move.
type MoveFormat struct {
	Codes []schema.Code
	// Zero is the shortest move, with no input.
	Zero []uint32
}

func (f *MoveFormat) layOut(inputs []*Input) error {
	f.Codes = wire.MoveCodes()
	f.Zero = make([]uint32, len(f.Codes))
	f.Zero[wire.LaneSkew] = wire.MaxSkew
	for _, input := range inputs {
		f.add(input)
	}
	worst := -3 - f.Codes[wire.LaneSet].WorstBits() - f.Codes[wire.LaneView].WorstBits() - f.Codes[wire.LaneFlips].WorstBits() // those take nothing from a game's share
	for _, code := range f.Codes {
		worst += 1 + code.WorstBits()
	}
	if worst > maxMoveBits {
		return fmt.Errorf("all inputs together can take %d bits, over the limit of %d: give them narrower ranges", worst, maxMoveBits)
	}
	return nil
}

func (f *MoveFormat) add(input *Input) {
	input.first = len(f.Codes)
	for _, lane := range input.lanes {
		f.Codes = append(f.Codes, lane.Code)
	}
	if input.codec != nil {
		for left := input.codec.bits; left > 0; left -= 32 {
			code := schema.Unsigned(min(left, 32))
			code.Opaque = true
			f.Codes = append(f.Codes, code)
		}
	}
	input.end = len(f.Codes)
	f.Zero = append(f.Zero, make([]uint32, input.end-input.first)...)
	input.Encode(f.Zero, input.Layout.New(), new(CodecScratch))
}

// Coder returns a coder for one packet's moves.
func (f *MoveFormat) Coder() wire.MoveCoder {
	coder := wire.MoveCoder{Codes: f.Codes, Zero: f.Zero}
	coder.Restart()
	return coder
}
