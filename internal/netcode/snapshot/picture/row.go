package picture

import (
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// The space lane holds two flags, and above them Space.Since in milliseconds.
const (
	turningBit = 1 << iota
	coastingBit
	flagBits  = iota
	sinceBits = catalog.SpaceBits - flagBits
)

func spaceLane(space world.Space) uint32 {
	lane := (uint32(space.Since/time.Millisecond) & (1<<sinceBits - 1)) << flagBits
	if space.Coasting {
		lane |= coastingBit
	}
	if space.Turning {
		lane |= turningBit
	}
	return lane
}

// spaceIn returns the space of a row from about this time.
func spaceIn(f *catalog.RowFormat, row []uint32, about time.Duration) world.Space {
	lane := row[f.Space]
	since := wire.Unwrap(int64(lane>>flagBits), sinceBits, int64(about/time.Millisecond))
	return world.Space{
		Deck:     uint16(row[f.Deck.At]),
		Coasting: lane&coastingBit != 0,
		Turning:  lane&turningBit != 0,
		Since:    time.Duration(since) * time.Millisecond,
	}
}

func placeIn(f *catalog.RowFormat, row []uint32) world.Place {
	return world.Place{Position: f.PositionIn(row), Yaw: f.Yaw.FloatIn(row)}
}
