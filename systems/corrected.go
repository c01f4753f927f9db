package systems

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/internal/netcode/predict"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// Corrected tells the owner's game that its character was rewound to the
// server's state and replayed.
type Corrected struct {
	// Move is the number of the move after which the states were compared.
	Move int64
	// Differences are the first eight fields that differed, plugins' ahead of the motor's. There may be
	// none, if an OnCheck hook forced the correction.
	Differences []Difference
	// From and To are the character's position before and after.
	From, To mgl64.Vec3
	// Causes is everything that could explain the correction. Zero means a desync.
	Causes Causes
}

func newCorrected(result *predict.Result) Corrected {
	return Corrected{
		Move: result.Move, Causes: Causes(result.Cause), Differences: result.Differences,
		From: result.From.Position, To: result.To.Position,
	}
}

// Difference is a field of predicted state that differed. It has three strings: Field
// is the field's path, and Owner and Server are the two values in full.
type Difference = predict.Difference

func (c Corrected) String() string {
	text := fmt.Sprintf("%v at move %d", c.Causes, c.Move)
	if len(c.Differences) > 0 {
		first := c.Differences[0]
		text += fmt.Sprintf(": %s was %s on the owner and %s on the server", first.Field, first.Owner, first.Server)
	}
	return text
}

// Causes is the set of things that have happened since owner and server last agreed,
// and that could explain a correction. Test for a cause with c&CauseEffect != 0.
// Zero means a desync, which is a plugin's mistake.
type Causes uint32

// The causes.
const (
	// CauseEffect is an immediate effect, or an acknowledged one past its deadline.
	CauseEffect = Causes(wire.CauseEffect)
	// CauseTeleport is Server.Teleport.
	CauseTeleport = Causes(wire.CauseTeleport)
	// CauseClaim is an OnClaim hook that changed the character, as client authority does.
	CauseClaim = Causes(wire.CauseClaim)
	// CauseServerWrite is the server's game writing to predicted state.
	CauseServerWrite = Causes(wire.CauseServerWrite)
	// CauseOwnerWrite is the owner's game writing to predicted state.
	CauseOwnerWrite = Causes(wire.CauseOwnerWrite)
	// CauseTiming is moves that were lost, skipped, or made up by the server.
	CauseTiming = Causes(wire.CauseTiming)
	// CauseCheck is an OnCheck hook.
	CauseCheck = Causes(wire.CauseCheck)
	// CauseWorld is a move that named too old a snapshot, or had not heard of a switch in time.
	CauseWorld = Causes(wire.CauseWorld)
)

func (c Causes) String() string { return wire.CauseNames(uint32(c)) }
