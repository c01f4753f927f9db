package replica

import (
	"cmp"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/net"
)

// Receiver reads snapshots on a client.
type Receiver struct {
	// MarksGaps has replicas queue a Gap where they lack events.
	MarksGaps bool
	Family    *Family
	// Interval is the time between snapshots.
	Interval time.Duration
	// Newest is the last snapshot of which any datagram has been read. Ack lists the datagrams read, up to that snapshot.
	Newest int64
	Ack    wire.Ack

	slots []*Replica
	// lastPart is the bit of the newest snapshot's last datagram, once that has come.
	lastPart uint32
	// marks and Coverage are what the newest snapshot's datagrams have brought so far.
	marks, stagedMarks       []Marked
	Coverage, stagedCoverage Coverage

	// A datagram is decoded whole before any of it is kept. The remaining fields describe the datagram being read.
	snapshot, now int64
	staged        []staged
	rows          []uint32
	events        []wire.Payload
	fresh         []*Replica
}

type staged struct {
	slot     int
	gone     bool
	id       uint32
	audience Audience
	format   *Format
	stamp    int64
	lateness int
	// oldestUsed is the oldest snapshot that a later entry can refer to.
	oldestUsed int64
	events     int
	// eventCount is the event count of a removed entity, which has no row to hold it.
	eventCount uint8
}

// Wants reports whether a datagram is worth reading: it is not a duplicate, and no later snapshot has overtaken it.
func (rc *Receiver) Wants(snapshot int64, part int) bool {
	return snapshot > rc.Newest || snapshot == rc.Newest && rc.Ack.Parts[0]>>part&1 == 0
}

// Read decodes a datagram that Wants has accepted, and returns the replicas that are
// new. An error changes nothing.
func (rc *Receiver) Read(r *net.BitReader, snapshot int64, part int, now time.Duration) ([]*Replica, error) {
	rc.snapshot = snapshot
	rc.now = int64(now / stampUnit)
	rc.staged = rc.staged[:0]
	rc.rows = rc.rows[:0]
	rc.events = rc.events[:0]
	var list entryList
	for {
		slot, head, lateness := list.read(r)
		if head == endHead {
			break
		}
		rc.staged = append(rc.staged, staged{slot: slot, gone: head == goneHead, lateness: lateness})
		switch entry := &rc.staged[len(rc.staged)-1]; head {
		case goneHead:
			rc.readRemoval(r, entry)
		case newHead:
			rc.readNew(r, entry)
		default:
			rc.readDelta(r, entry, head.newer(), head.older())
		}
	}
	more := r.Bool()
	rc.readMarks(r)
	if err := r.End(); err != nil {
		return nil, err
	}
	rc.acknowledge(part, more)
	return rc.keep(now), nil
}

func (rc *Receiver) acknowledge(part int, more bool) {
	parts := &rc.Ack.Parts
	if ahead := min(rc.snapshot-rc.Newest, wire.AckedSnapshots); ahead > 0 {
		copy(parts[ahead:], parts[:])
		clear(parts[:ahead])
		rc.Newest = rc.snapshot
		rc.lastPart = 0
		rc.marks, rc.Coverage = rc.marks[:0], Coverage{}
	}
	rc.marks = append(rc.marks, rc.stagedMarks...)
	rc.Coverage = cmp.Or(rc.stagedCoverage, rc.Coverage)
	parts[0] |= 1 << part
	if !more {
		rc.lastPart = 1 << part
	}
	if rc.lastPart != 0 && parts[0] == rc.lastPart<<1-1 {
		parts[0] = wire.AllParts
	}
}

func (rc *Receiver) isWhole() bool { return rc.Ack.Parts[0] == wire.AllParts }

func (rc *Receiver) at(slot int) *Replica {
	if slot < len(rc.slots) {
		return rc.slots[slot]
	}
	return nil
}

func (rc *Receiver) keep(now time.Duration) []*Replica {
	rc.fresh = rc.fresh[:0]
	rows, events := rc.rows, rc.events
	for i := range rc.staged {
		entry := &rc.staged[i]
		replica, own := rc.at(entry.slot), events[:entry.events]
		events = events[entry.events:]
		if replica != nil && entry.gone && len(own) > 0 {
			replica.hear(own, entry.eventCount, now)
		}
		if replica != nil && (entry.id != replica.ID || entry.audience != replica.Audience || !replica.widenTo(entry.format)) {
			replica.Gone = true
			replica.GoneAt = now
			replica = nil
			rc.slots[entry.slot] = nil
		}
		if entry.gone {
			continue
		}
		row := rows[:len(entry.format.Zero)]
		rows = rows[len(row):]
		if replica == nil {
			replica = rc.add(entry, row)
		}
		replica.oldestUsed = max(replica.oldestUsed, entry.oldestUsed)
		sample := components.ProxySample{Snapshot: rc.snapshot, Time: time.Duration(entry.stamp) * stampUnit, Values: row}
		replica.add(sample, lateTime(entry.lateness, rc.Interval), own)
		if rc.MarksGaps {
			replica.markGap()
		}
	}
	return rc.fresh
}

func (rc *Receiver) add(entry *staged, row []uint32) *Replica {
	replica := &Replica{
		ID: entry.id, Audience: entry.audience, Since: time.Duration(entry.stamp) * stampUnit,
		format: entry.format, interval: rc.Interval, seenEvents: uint8(row[laneEvents]) - uint8(entry.events), missed: true,
	}
	for len(rc.slots) <= entry.slot {
		rc.slots = append(rc.slots, nil)
	}
	rc.slots[entry.slot] = replica
	rc.fresh = append(rc.fresh, replica)
	return replica
}
