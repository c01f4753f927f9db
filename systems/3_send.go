package systems

import (
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/pace"
	"github.com/surefoot-go/surefoot/internal/schema"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

const (
	// Repeated moves stop at a size that a congested link still lets through.
	// New ones may fill the datagram, less its head.
	repeatBits = 8 * 260
	newBits    = 8 * (net.MaxDatagram - 64)
	// A move that has not arrived after repeatFor is too late: the server has filled its time.
	repeatFor = pace.IdleAbove
)

// sendReport sends the owner's moves when one is sealed or the rate allows, and
// a spectator's acknowledgements.
func (c *Client) sendReport(dt time.Duration) error {
	if !c.Joined() {
		return nil
	}
	// Sending a quarter early keeps a game at the same rate from missing every
	// other frame. The credit carries over, so the average holds.
	slack := c.sendInterval / 4
	c.sendCredit += dt
	c.allowance.Earn(dt, c.reportRate, c.reportRate/4)
	if c.allowance < 0 {
		return nil
	}
	due := c.sendCredit >= c.sendInterval-slack
	report := wire.Report{HasAck: c.hasAck, Ack: c.snapshot}
	switch unsent := c.controlling() && newest(c.saved()).Number > c.saved().Sent; {
	case unsent && (due || c.owner.urgent):
		c.addMoves(&report)
	case unsent || !due || !c.ackDue:
		return nil
	}
	report.Write(&c.writer, &c.body)
	c.send(&c.writer, Unreliable)
	c.allowance.Spend(len(c.writer.Data()))
	c.sendCredit, c.ackDue = min(max(c.sendCredit-c.sendInterval, -slack), 2*slack), false
	return nil
}

// addMoves adds the new moves and the newest unacknowledged ones, so that a lost
// packet costs no correction, and the check of the last.
func (c *Client) addMoves(report *wire.Report) {
	o, saved := c.owner, c.saved()
	last := newest(saved)
	report.Epoch, report.Newest, report.Check = o.epoch, last.Number, c.checkOf(last)
	c.body.Reset()
	c.coder.Restart()
	var repeated time.Duration
	for _, move := range slices.Backward(saved.Moves) {
		if move.Number <= saved.Acknowledged || report.Moves == wire.MaxMovesPerReport || repeated >= repeatFor {
			break
		}
		start, limit := c.body.Len(), newBits
		if move.Number <= saved.Sent {
			limit, repeated = repeatBits, repeated+wire.Duration(move.Input)
		}
		if c.coder.Write(&c.body, move.Input); c.body.Len() > limit {
			c.body.Truncate(start)
			break
		}
		report.Moves++
	}
	c.stats.Moves += uint64(last.Number - saved.Sent)
	saved.Sent, o.open, o.urgent = last.Number, false, false
	o.backup = *saved
}

func (c *Client) checkOf(move *components.SavedMove) wire.Check {
	state := c.core.movementIn(move.After)
	check := wire.Check{Echo: c.owner.applied, Teleports: state.Teleports, Hash: hashPacked(move.After, c.core.states...)}
	for axis, v := range state.Position {
		if math.Abs(v) <= worldRadius {
			check.Claim[axis] = int64(math.Round(v * wire.ClaimsPerMetre))
		} else {
			check.Claim[axis] = math.MaxInt64 // NaN too: nowhere that could be accepted
		}
	}
	return check
}

func hashPacked(packed []byte, states ...*stateType) uint32 {
	var h schema.Hash
	for _, state := range states {
		h.Add(packed[state.offset:][:state.layout.Size])
	}
	return h.Sum()
}

// hearServer takes what a snapshot says of the owner's moves.
func (c *Client) hearServer(head *wire.Snapshot) {
	o, saved := c.owner, c.saved()
	if move := wire.Unwrap(head.Move, wire.MoveBits, saved.Sent); move <= saved.Sent {
		saved.Acknowledged = max(saved.Acknowledged, move)
	}
	o.serverIdling = head.Idling
	o.worldLead += (head.WorldLead - o.worldLead) / 4
}
