package predict

import (
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/link"
	"github.com/surefoot-go/surefoot/internal/netcode/pace"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
	"github.com/surefoot-go/surefoot/net"
)

const (
	// A report takes repeated moves up to repeatBits, a size that a congested link still lets through. New
	// moves may fill the datagram after its header.
	repeatBits = 8 * 260
	newBits    = 8 * (net.MaxDatagram - 64)
	// Each report repeats the unacknowledged moves of the last repeatFor. A longer gap is a stall, and
	// needs the backlog.
	repeatFor = pace.IdleAbove
)

// Sender sends one connection's reports: its moves, and its acknowledgements of snapshots.
type Sender struct {
	// Interval is the longest that a move waits to be sent.
	Interval time.Duration
	// PacketRate is how many packets a second the server accepts from a client.
	PacketRate int
	// SnapshotInterval is the time between the server's acknowledgements.
	SnapshotInterval time.Duration

	// credit is the time since the last packet was due.
	credit    time.Duration
	allowance link.Allowance
	// ack says what has been read up to snapshot, if hasAck. ackDue says that the server has not been told.
	snapshot       int64
	ack            wire.Ack
	hasAck, ackDue bool
	// chunks says which scenery has been read, and goes in the next chunkRepeats reports.
	chunks       wire.ChunkAck
	chunkRepeats int

	packet, moves net.BitWriter
	backlog       backlog
}

// Acknowledge has the next report say what has been read, up to a snapshot.
func (s *Sender) Acknowledge(snapshot int64, ack wire.Ack) {
	s.ack = ack
	s.snapshot = snapshot
	s.hasAck = true
	s.ackDue = true
}

// AcknowledgeChunks has the next reports say which scenery has been read.
func (s *Sender) AcknowledgeChunks(ack wire.ChunkAck) {
	s.chunks = ack
	s.chunkRepeats = 8 // if all are lost, the server sends the scenery again
	s.ackDue = true
}

// Throttled reports whether the server's packet rate is holding reports back.
func (s *Sender) Throttled() bool { return s.allowance < 0 }

// Send ends a frame. It sends a report when a move is sealed or the interval is
// up. The owner is nil for a spectator.
func (s *Sender) Send(to *link.Link, o *Owner, dt time.Duration) {
	s.credit += dt
	s.backlog.wait -= dt
	rate := float64(s.PacketRate) / 2 // the rest is for the game's messages
	s.allowance.Earn(dt, rate, rate/4)
	if s.Throttled() {
		return
	}
	// Sending a quarter early keeps a game at the same rate from missing every
	// other frame. The credit carries over, so the average holds.
	slack := s.Interval / 4
	due := s.credit >= s.Interval-slack
	report := wire.Report{HasAck: s.hasAck, Acked: s.snapshot, Ack: s.ack, HasChunks: s.chunkRepeats > 0, Chunks: s.chunks}
	unsent := o != nil && o.unsentMoves() > 0
	switch {
	case unsent && (due || o.urgent):
		to.Stats.Moves += uint64(o.unsentMoves())
		o.writeMoves(&report, &s.moves)
		s.sendBacklog(to, o, report.Newest-int64(report.Moves))
	case unsent || !due || !s.ackDue:
		return
	}
	s.send(to, &report, &s.moves)
	s.credit = min(max(s.credit-s.Interval, -slack), 2*slack)
	s.ackDue = false
	s.chunkRepeats = max(s.chunkRepeats-1, 0)
}

func (s *Sender) send(to *link.Link, report *wire.Report, moves *net.BitWriter) {
	report.Write(&s.packet, moves)
	to.SendDatagram(&s.packet)
	s.allowance.Spend(len(s.packet.Data()))
}

func (o *Owner) unsentMoves() int64 {
	saved := o.saved()
	return newest(saved).Number - saved.Sent
}

// writeMoves writes the new moves, and repeats the newest unacknowledged moves so that a lost packet costs
// no correction.
func (o *Owner) writeMoves(report *wire.Report, w *net.BitWriter) {
	saved := o.saved()
	last := newest(saved)
	report.Epoch = o.epoch
	report.Newest = last.Number
	report.Check = o.checkOf(last)

	w.Reset()
	coder := o.Kind.Moves.Coder()
	var repeated time.Duration
	for _, move := range slices.Backward(saved.Moves) {
		if move.Number <= saved.Acknowledged || report.Moves == wire.MaxMovesPerReport || repeated >= repeatFor {
			break
		}
		limit := newBits
		if move.Number <= saved.Sent {
			limit = repeatBits
			repeated += wire.Duration(move.Input)
		}
		start := w.Len()
		coder.Write(w, move.Input)
		if w.Len() > limit {
			w.Truncate(start)
			break
		}
		report.Moves++
	}
	saved.Sent = last.Number
	o.pending.open = false
	o.urgent = false
}

func (o *Owner) checkOf(move *components.SavedMove) wire.Check {
	c := o.Kind
	state := c.MovementIn(move.After)
	check := wire.Check{Echo: o.corrections.applied, Teleports: state.Teleports, Hash: catalog.Hash(move.After, c.States...)}
	for axis, v := range state.Position {
		if math.Abs(v) <= world.Radius {
			check.Claim[axis] = int64(math.Round(v * wire.ClaimsPerMetre))
		} else {
			check.Claim[axis] = math.MaxInt64 // nowhere that could be accepted
		}
	}
	return check
}
