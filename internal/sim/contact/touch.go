package contact

import (
	"math"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/state/books"
)

// Memory is the predicted state that says which characters are being touched, and on
// which side, deepest first. A late sample can put the other character past this one's
// centre, and without the memory the two would then separate on the wrong sides. Touches
// that do not fit are the shallowest, whose sides can be read from their positions.
type Memory = [len(books.Meeting{}.Touches)]uint64

// touch is one entry of a Memory.
type touch struct {
	id components.NetID
	// side is the horizontal unit vector towards the other character.
	side vec
	// teleports is the sum of both characters' counts, so a teleport of either ends the touch.
	teleports uint8
	// pressed says that this character has moved into the other, and so backs out of an overlap.
	pressed bool
	// soft says that the two overlapped from the start, as after a spawn. They drift apart, and do not block each other.
	soft bool
	// overlap times an overlap that neither character is resolving. While it is overdue, both give way.
	overlap stopwatch
}

// An entry has the ID in its low half. The other fields follow.
const (
	sideXShift     = 32
	sideZShift     = 40
	teleportsShift = 48
	pressedBit     = 1 << 56
	softBit        = 1 << 57
	overlapShift   = 58

	sideSteps = 127
)

func recall(memory *Memory, id components.NetID, teleports uint8) (touch, bool) {
	for _, entry := range memory {
		if entry == 0 {
			break
		}
		if components.NetID(entry) == id && uint8(entry>>teleportsShift) == teleports {
			side := vec{X: float64(int8(entry >> sideXShift)), Z: float64(int8(entry >> sideZShift))}
			return touch{id, side.Unit(), teleports, entry&pressedBit != 0, entry&softBit != 0, stopwatch(entry >> overlapShift)}, true
		}
	}
	return touch{id: id, teleports: teleports}, false
}

func (t *touch) pack() uint64 {
	entry := uint64(t.id) | packSide(t.side.X)<<sideXShift | packSide(t.side.Z)<<sideZShift | uint64(t.teleports)<<teleportsShift | uint64(t.overlap)<<overlapShift
	if t.pressed {
		entry |= pressedBit
	}
	if t.soft {
		entry |= softBit
	}
	return entry
}

func packSide(v float64) uint64 { return uint64(uint8(int8(math.Round(float64(v * sideSteps))))) }

// stopwatch measures one second in six bits. It is stopped, overdue, or the tick at which it started.
type stopwatch uint8

const (
	stopped stopwatch = 0
	overdue stopwatch = 63

	tickLength = time.Second / 16
	ticks      = int64(overdue - 1)
)

// run starts the stopwatch if it is stopped, and makes it overdue a second later.
func (w *stopwatch) run(now time.Duration) {
	tick := 1 + int64(now.Abs()/tickLength)%ticks
	switch {
	case *w == stopped:
		*w = stopwatch(tick)
	case *w != overdue && (tick-int64(*w)+ticks)%ticks >= int64(time.Second/tickLength):
		*w = overdue
	}
}

type vec = geom.Vec
