package predict

import (
	"bytes"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/pace"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

const (
	// Once more than crowded moves are unacknowledged, each further move makes the next longer by stretch.
	// So the move that a correction names is still saved, at any frame rate.
	crowded      = maxSavedMoves / 2
	stretch      = wire.Unit / 4
	maxStretched = 8 * time.Millisecond
	// While maxUnsent moves are held back by the packet rate, the next move is maxStretched long, so that
	// the server is not sent more moves than it has time to run.
	maxUnsent = 4
	// afterHitch is the length of the first move after a hitch that the server has filled with idle moves.
	afterHitch = 16 * time.Millisecond
	// snapshotSlack is how much of a hitch may fall between snapshots.
	snapshotSlack = 50 * time.Millisecond
)

// nextMove is the move that is being made. It goes through TakeInput, Combine, Run and Seal.
type nextMove struct {
	input []uint32
	// state is the character as the frame found it.
	state []byte
	// interrupted says that a press, effect, write or correction has happened. Combined into an earlier
	// move, it would act in the past.
	interrupted bool
	combined    bool
}

// TakeTime adds a frame's time, and returns how much time to simulate now. throttled says that the packet
// rate is holding moves back. snapshot is the server time of the newest snapshot.
func (o *Owner) TakeTime(dt time.Duration, throttled bool, snapshot, roundTrip time.Duration) time.Duration {
	o.remainder += o.afterFrame(dt)
	if o.restarting {
		o.makeUpRestart(snapshot + min(roundTrip, o.roundTrip))
	} else {
		o.roundTrip = roundTrip
	}
	taken := o.remainder.Truncate(wire.Unit)
	if taken < o.shortestMove(throttled) {
		return 0
	}
	o.remainder -= taken
	return taken
}

// afterFrame returns how much of a frame to simulate. If the server has been waiting through a hitch, the
// owner makes up the lost time, but with the stick centred, so that the character does not run on unseen.
func (o *Owner) afterFrame(dt time.Duration) time.Duration {
	serverRan := o.serverRan
	o.serverRan, o.missed = 0, 0
	switch {
	case dt <= mover.MaxFrame:
		return dt
	case o.serverIdling:
		return afterHitch
	}
	// The server may have hitched too, and then its world has paused.
	dt = max(min(dt, serverRan+snapshotSlack, pace.LongestStall(pace.MaxPatience)), mover.MaxFrame)
	o.missed = (dt - mover.MaxFrame + wire.MaxMove - 1).Truncate(wire.MaxMove)
	return dt
}

// makeUpRestart treats the time by which a stall or a lost packet has delayed a restart as a hitch. The
// character's timers and world time would otherwise stay that far behind. arrival is the server time at
// which a move that is sent now should arrive.
func (o *Owner) makeUpRestart(arrival time.Duration) {
	o.restarting = o.serverTime == 0
	late := arrival - o.runner.Store.Clock(o.Entity).World - o.remainder
	if late >= pace.LeastLate && !o.serverIdling {
		late = min(late, pace.LongestStall(pace.MaxPatience))
		o.remainder += late
		o.missed += late
		o.restarting = false
	}
}

func (o *Owner) shortestMove(throttled bool) time.Duration {
	saved := o.saved()
	last := newest(saved).Number
	if throttled && last-saved.Sent >= maxUnsent {
		return maxStretched
	}
	return min(time.Duration(last-saved.Acknowledged-crowded)*stretch, maxStretched)
}

// TakeInput begins a move with what the game has written. The store must stay locked until Seal.
func (o *Owner) TakeInput(duration time.Duration) {
	r, next := o.runner, &o.next
	o.bind()
	pressed := o.takeInput(duration)
	wire.SetDuration(next.input, duration)
	next.input[wire.LaneSkew] = mover.SkewFor(o.worldLead)
	next.input[wire.LaneEffects] = uint32(o.effects.Newest)
	next.input[wire.LaneSet] = uint32(o.sets.NewestName())
	next.input[wire.LaneView] = uint32(o.views.Newest().Name)
	next.input[wire.LaneFlips] = uint32(r.World.Flips)

	r.Save(next.state)
	lastState := newest(o.saved()).After
	written := !bytes.Equal(next.state, lastState)
	if written {
		o.corrections.gameWrote = true
		r.Repair(r.Catalog.MovementIn(lastState).Position)
	}
	hasEffects := o.effects.Newest != r.Books.Effects
	next.interrupted = pressed || written || hasEffects || o.corrections.justApplied
	next.combined = false
	o.corrections.justApplied = false
}

// takeInput fills in the next move's input, and reports whether the move must not be combined.
func (o *Owner) takeInput(duration time.Duration) (pressed bool) {
	if o.missed <= 0 {
		return o.runner.TakeInput(o.next.input)
	}
	o.missed -= duration
	if last := newest(o.saved()); last.Number == 0 {
		o.next.input = o.runner.RestingMove(o.next.input)
	} else {
		copy(o.next.input, last.Input)
		o.runner.LetGo(o.next.input)
	}
	return true
}

// Run saves the move and runs it.
func (o *Owner) Run() {
	saved := o.saved()
	if !o.next.combined {
		o.pending.state, o.next.state = o.next.state, o.pending.state
		copy(o.pending.input, o.next.input)
		o.addSavedMove(saved)
	}
	move := newest(saved)
	copy(move.Input, o.next.input)
	o.sets.NoteMove(world.Name(move.Input[wire.LaneSet]), o.runner.Clock.World)
	o.run(&saved.Moves[len(saved.Moves)-2], move)
	// A move that has waited for scenery has run no step. A press is kept for as long as a player would still mean it.
	if waited := o.runner.Books.Arrival.Waited; waited > 0 && waited < time.Second {
		o.runner.ReturnPresses()
	}

	ejected := o.runner.Motor.Outcome.Ejected
	o.Ejected = o.Ejected.Add(ejected.Vec3())
	if o.next.combined {
		o.Ejected = o.Ejected.Sub(o.pending.ejected) // the shorter move has counted it
	}
	o.pending.ejected = ejected.Vec3()
}

// run runs a saved move after the move before it, and saves the result.
func (o *Owner) run(before, move *components.SavedMove) {
	r := o.runner
	if r.World.Scenery != nil {
		r.ViewBefore = *o.views.Named(uint16(before.Input[wire.LaneView]))
	}
	r.Run(move.Input, &o.effects)
	r.Save(move.After)
}

// Seal decides whether the move must be sent as it is, and hands out its events.
func (o *Owner) Seal() {
	sealed := o.next.interrupted || o.mustSeal()
	o.pending.open = !sealed
	o.urgent = o.urgent || sealed
	r := o.runner
	for i := range r.Emitted {
		o.ledger.note(&r.Emitted[i])
		o.deliver(&r.Emitted[i])
	}
	r.Emitted = r.Emitted[:0]
}
