package contact

import (
	"math"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Memory is the predicted state that says whom a character is touching, and on
// which side. A late sample can put the other past the character's centre, and
// without this the two would then part on the wrong sides.
type Memory = [4]uint64

// touch is one entry of a Memory.
type touch struct {
	id components.NetID
	// side is the horizontal unit vector towards the other.
	side vec
	// teleports is the sum of both characters' counts. A cut of either ends the touch.
	teleports uint8
	// pressed says that this character has moved into the other, and so backs out of an overlap.
	pressed bool
}

// An entry has the id in its low half, and above that a byte each for the rest.
const (
	sideXShift = 32 + 8*iota
	sideZShift
	teleportsShift
	pressedShift

	sideSteps = 127
)

func recall(memory *Memory, id components.NetID, teleports uint8) (touch, bool) {
	for _, entry := range memory {
		if components.NetID(entry) == id && uint8(entry>>teleportsShift) == teleports {
			side := vec{X: float64(int8(entry >> sideXShift)), Z: float64(int8(entry >> sideZShift))}
			return touch{id, side.Unit(), teleports, entry>>pressedShift != 0}, true
		}
	}
	return touch{id: id, teleports: teleports}, false
}

func (t *touch) pack() uint64 {
	entry := uint64(t.id) | packSide(t.side.X)<<sideXShift | packSide(t.side.Z)<<sideZShift | uint64(t.teleports)<<teleportsShift
	if t.pressed {
		entry |= 1 << pressedShift
	}
	return entry
}

func packSide(v float64) uint64 { return uint64(uint8(int8(math.Round(float64(v * sideSteps))))) }

type vec = geom.Vec
