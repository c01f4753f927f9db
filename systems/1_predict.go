package systems

import (
	"bytes"
	"errors"
	"slices"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/ledger"
	"github.com/surefoot-go/surefoot/internal/wire"
)

const (
	maxSavedMoves = 1024
	// Each unacknowledged move past crowded makes the next one longer by stretch, so
	// that the move which a correction names is still saved, at any frame rate.
	crowded      = maxSavedMoves / 2
	stretch      = wire.Unit / 4
	maxStretched = 8 * time.Millisecond
	// While so many moves wait for the packet rate, the next is maxStretched long,
	// so that the server has no more to run than it has time for.
	maxUnsent = 4
	// keepAcknowledged moves stay saved, since a correction can be overtaken by
	// the acknowledgement of later moves.
	keepAcknowledged = 64
	// afterHitch is the move that follows a freeze which the server has filled.
	afterHitch = 16 * time.Millisecond
)

// owner is a client's side of controlling one character.
type owner struct {
	*remoteEntity
	epoch   uint8
	savedID arche.ID
	// backup is a copy of the component, for a game that removes the entity.
	backup components.SavedMoves
	// remainder is the time that no move has taken yet.
	remainder time.Duration

	// open says that the newest move is unsent and can take the next frame in.
	// It began in state start, with input first.
	open  bool
	start []byte
	first []uint32
	// urgent says that a sealed move awaits sending, and corrected that the next is to be sealed.
	urgent, corrected bool
	// wrote says that the game has written to the character since the last correction.
	wrote bool

	state []byte
	input []uint32

	effects effectLog
	ledger  ledger.Ledger
	// applied is the number of the last correction, and correction one that has just arrived.
	applied       uint16
	correction    wire.Correction
	hasCorrection bool

	// worldLead and serverIdling are what the server last said of the character.
	worldLead    time.Duration
	serverIdling bool
}

func newOwner(c *core, r *remoteEntity, control *wire.Control) *owner {
	size := len(control.State)
	o := &owner{
		remoteEntity: r, epoch: control.Epoch, savedID: arche.ComponentID[components.SavedMoves](c.app.World()),
		start: make([]byte, size), state: make([]byte, size),
		first: slices.Clone(c.moves.zero), input: slices.Clone(c.moves.zero),
	}
	o.backup.Moves = []components.SavedMove{{Input: slices.Clone(c.moves.zero), After: slices.Clone(control.State)}}
	o.correction.State = make([]byte, size)
	o.effects.newest = c.clockOf(r.entity).Effects
	return o
}

func (c *Client) saved() *components.SavedMoves {
	return (*components.SavedMoves)(c.core.partOf(c.owner.entity, c.owner.savedID))
}

func newest(saved *components.SavedMoves) *components.SavedMove {
	return &saved.Moves[len(saved.Moves)-1]
}

// predict turns the frame into moves, and runs them at once.
func (c *Client) predict(dt time.Duration) error {
	if !c.controlling() {
		return nil
	}
	o, m := c.owner, c.core.move
	if dt > maxFrame && o.serverIdling {
		dt = afterHitch
	}
	o.remainder += min(dt, maxFrame)
	left := o.remainder.Truncate(wire.Unit)
	if left < c.shortestMove() {
		return nil
	}
	o.remainder -= left

	c.core.lockWorld()
	defer c.core.unlockWorld()
	m.bind(o.entity, o.id, nil)
	for ; left > 0; left -= wire.MaxMove {
		c.makeMove(m, min(left, wire.MaxMove))
	}
	c.faults = errors.Join(c.faults, m.takeFault())
	return nil
}

func (c *Client) shortestMove() time.Duration {
	saved := c.saved()
	if c.allowance < 0 && newest(saved).Number-saved.Sent >= maxUnsent {
		return maxStretched
	}
	return min(time.Duration(newest(saved).Number-saved.Acknowledged-crowded)*stretch, maxStretched)
}

func (c *Client) makeMove(m *Move, duration time.Duration) {
	o, saved := c.owner, c.saved()
	pressed := m.takeInput(o.input)
	wire.SetDuration(o.input, duration)
	o.input[wire.LaneSkew], o.input[wire.LaneEffects] = skewFor(o.worldLead), uint32(o.effects.newest)
	m.save(o.state)
	written := !bytes.Equal(o.state, newest(saved).After)
	o.wrote = o.wrote || written
	if written {
		m.mend(c.core.movementIn(newest(saved).After).Position)
	}
	// Any of these, folded into a move that began earlier, would act in the past.
	interrupted := pressed || written || o.corrected || o.effects.newest != m.clock.Effects

	if !interrupted && c.mayCombine(m, newest(saved)) {
		c.combine(m, newest(saved))
	} else {
		o.start, o.state = o.state, o.start
		copy(o.first, o.input)
		o.saveMove(saved)
	}
	move := newest(saved)
	copy(move.Input, o.input)
	m.run(move.Input, &o.effects)
	m.save(move.After)

	sealed := interrupted || c.mustSeal(m, move)
	o.open, o.urgent, o.corrected = !sealed, o.urgent || sealed, false
	for i := range m.emitted {
		o.ledger.Note(&m.emitted[i])
		c.core.deliver(o.entity, &m.emitted[i])
	}
	m.emitted = m.emitted[:0]
}

// saveMove adds a move, in the memory of one that is no longer needed.
func (o *owner) saveMove(saved *components.SavedMoves) {
	moves, number := saved.Moves, newest(saved).Number+1
	if len(moves) == cap(moves) {
		spent := max(int(saved.Acknowledged-keepAcknowledged-moves[0].Number), 0)
		if len(moves) >= maxSavedMoves {
			spent = max(spent, maxSavedMoves/8)
		}
		if spent > len(moves)/8-1 && spent > 0 {
			// Rotating leaves the spent moves' memory just past the end.
			slices.Reverse(moves[:spent])
			slices.Reverse(moves[spent:])
			slices.Reverse(moves)
			moves = moves[:len(moves)-spent]
		} else {
			moves = append(make([]components.SavedMove, 0, min(2*len(moves), maxSavedMoves)), moves...)
		}
	}
	moves = moves[:len(moves)+1]
	move := &moves[len(moves)-1]
	if move.Number = number; move.After == nil {
		move.Input, move.After = make([]uint32, len(o.input)), make([]byte, len(o.state))
	}
	saved.Moves = moves
	o.backup = *saved
}
