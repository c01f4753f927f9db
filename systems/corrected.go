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
	// Cause is the first eight of Causes, and is zero only where that is.
	Cause Cause
	// Differences are the first eight fields that differed, plugins' ahead of
	// the motor's. There may be none, where an error check forced it.
	Differences []Difference
	// From and To are the character's position before and after.
	From, To mgl64.Vec3
	// Causes is all that would explain it.
	Causes Causes
}

func newCorrected(result *predict.Result) Corrected {
	report := Corrected{
		Move: result.Move, Cause: Cause(result.Cause), Causes: Causes(result.Cause),
		From: result.From.Position, To: result.To.Position,
	}
	for _, difference := range result.Differences {
		report.Differences = append(report.Differences, Difference(difference))
	}
	return report
}

// Difference is one field of predicted state, with both values in full.
type Difference struct{ Field, Owner, Server string }

func (c Corrected) String() string {
	text := fmt.Sprintf("%v at move %d", c.Causes|Causes(c.Cause), c.Move)
	if len(c.Differences) > 0 {
		first := c.Differences[0]
		text += fmt.Sprintf(": %s was %s on the owner and %s on the server", first.Field, first.Owner, first.Server)
	}
	return text
}

// Cause is the set of things that happened since owner and server last agreed,
// and that would explain a correction. Zero is none: a desync, which is a
// plugin's mistake. It has room for only eight: new code reads [Causes].
type Cause uint8

// The causes.
const (
	// CauseEffect is an immediate effect, or an acknowledged one past its deadline.
	CauseEffect Cause = 1 << iota
	// CauseTeleport is Server.Teleport.
	CauseTeleport
	// CauseClaim is an OnClaim hook that changed the character, as client authority does.
	CauseClaim
	// CauseServerWrite is the server's game writing to predicted state.
	CauseServerWrite
	// CauseOwnerWrite is the owner's game doing so.
	CauseOwnerWrite
	// CauseTiming is moves that were lost, skipped, or made up by the server.
	CauseTiming
	// CauseCheck is an OnCheck hook.
	CauseCheck
	// CauseWorld is a move that named too old a snapshot, or had not heard of a switch in time.
	CauseWorld
)

func (c Cause) String() string { return Causes(c).String() }

// Causes is Cause with room for more. Its low eight bits are Cause's, so test one
// with c&Causes(CauseEffect). A later cause always comes with the nearest of those eight.
type Causes uint32

func (c Causes) String() string { return wire.CauseNames(uint32(c)) }
