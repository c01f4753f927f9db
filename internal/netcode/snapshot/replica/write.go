package replica

import (
	"cmp"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/net"
)

// Sender takes a viewer's datagrams.
type Sender interface{ Send(datagram []byte) }

// MaxBytes is the most that one snapshot can hold.
const MaxBytes = (wire.MaxParts - 1) * (net.MaxDatagram - 64)

// Room is what one snapshot may take, in bytes.
type Room struct {
	// Usual is what the link carries in the long run, and Now what this snapshot may have.
	Usual, Now int
	// Single, unless it is zero, is the size of the one datagram that it must fit.
	Single int
}

// Outcome is what one snapshot took, and what it left out.
type Outcome struct {
	Datagrams, Bytes int
	// Updates counts its entries. Deferred counts those that later snapshots will
	// leave out as entities take turns, and Starved those that were due and had no room.
	Updates, Deferred, Starved int
}

// headBytes is about what a datagram takes besides its entries.
const headBytes = 16

// Write sends the client the entities that it lacks. It must be called once for
// every snapshot after the viewer's Start.
func (v *Viewer) Write(e *Encoder, head *wire.Snapshot, room Room, marks []Mark, to Sender) Outcome {
	e.catchUp()
	t, budget, bits := &v.turns, 8*max(room.Usual-headBytes, 1), 8*(room.Now-headBytes)
	v.stir()
	markBits := v.pinMarks(marks, min(budget, 8*cmp.Or(room.Single, room.Usual)))
	budget, bits = max(budget-markBits, budget/8), bits-markBits
	v.planIfDue(budget)
	if len(v.newcomers.queue) > 0 {
		v.admit(e, max(bits-t.load, int(newcomerShare*float64(budget))))
	}
	g := v.gather(e)
	v.written = v.table.snapshot

	perHead := shortHead
	if t.late > 0 {
		perHead = longHead
	}
	picks := e.picks
	if g.bits+perHead*len(picks) > bits {
		picks = v.neediest(e, bits, perHead)
	}
	v.writeMarks(&e.marks, marks)
	datagrams, fitted := e.lay(picks, head, room.Single)
	for fitted < len(picks) {
		bits = min(bits-1, sizeOf(picks[:fitted], perHead))
		picks = v.neediest(e, bits, perHead)
		v.writeMarks(&e.marks, marks)
		datagrams, fitted = e.lay(picks, head, room.Single)
	}

	e.fetchAhead()
	out := Outcome{Datagrams: len(datagrams), Updates: len(picks), Deferred: g.skipped + len(v.newcomers.queue)}
	out.Starved = v.putBack(e.picks, picks)
	for _, d := range datagrams {
		out.Bytes += len(d.data)
		to.Send(d.data)
	}
	v.ledger.note(v.written, datagrams, out.Bytes)
	t.learn(&out, e.marks.bits.Len(), g.bits-g.repeats+perHead*len(e.picks))
	return out
}

// learn notes what a snapshot cost, for the next plan.
func (t *turns) learn(out *Outcome, markBits, load int) {
	t.load = load
	t.overflowed = t.overflowed || out.Starved > 0
	if out.Updates > 0 {
		cost := float64(8*max(out.Bytes-markBits/8-headBytes*out.Datagrams, out.Updates)) / float64(out.Updates)
		t.cost += float64((cost - t.cost) / 8)
	}
}
