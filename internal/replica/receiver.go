package replica

import (
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

var (
	errBaseline = errors.New("an entry refers to a baseline that is not held")
	errEntry    = errors.New("an entry is of no known kind")
)

// Receiver reads snapshots on a client.
type Receiver struct {
	// Format is that of the default kind.
	Format *Format
	// Interval is the time between snapshots.
	Interval time.Duration

	slots []*Replica
	// A snapshot is decoded whole before any of it is kept.
	staged []staged
	rows   []uint32
	events []wire.Payload
	fresh  []*Replica
}

type staged struct {
	slot, kind int
	id         uint32
	audience   Audience
	format     *Format
	stamp      int64
	// oldestUsed is the oldest snapshot that a later entry can refer to.
	oldestUsed int64
	events     int
	// eventCount is that of a gone entity, which has no row to hold it.
	eventCount uint8
}

// Read takes the entities of a snapshot that is newer than any before, and
// returns those that are new. An error changes nothing.
func (rc *Receiver) Read(r *net.BitReader, snapshot int64, now time.Duration) ([]*Replica, error) {
	rc.staged, rc.rows, rc.events = rc.staged[:0], rc.rows[:0], rc.events[:0]
	var age, gap int64
	for next := 0; r.Err() == nil; next++ {
		entry := staged{kind: entryDelta}
		if !r.Bool() {
			if !r.Bool() {
				break
			}
			next += r.Count(MaxSlots - 1 - next)
			if !r.Bool() {
				if entry.kind = int(r.Bits(2)); entry.kind == entryDelta {
					age, gap = int64(r.Uint()), int64(r.Uint())
				}
			}
		}
		entry.slot = next
		rc.readEntry(r, &entry, snapshot-age, gap, age, now)
		rc.staged = append(rc.staged, entry)
	}
	if err := r.End(); err != nil {
		return nil, err
	}
	return rc.keep(snapshot, now), nil
}

func (rc *Receiver) readEntry(r *net.BitReader, entry *staged, held, gap, age int64, now time.Duration) {
	f := rc.Format
	var base baseline
	switch entry.kind {
	case entryGone:
		rc.readRemoval(r, entry)
		return
	case entryNew:
		entry.id, entry.audience = uint32(r.Bits(32)), Audience(r.Bits(2))
		if kind := wire.ReadKind(r, len(f.Kinds)); kind > 0 {
			f = f.Kinds[kind]
		}
		base = baseline{newer: f.Zero, older: f.Zero}
		entry.stamp = wire.Unwrap(int64(r.Bits(stampBits)), stampBits, int64(now/stampUnit)) - int64(r.Uint())
		if entry.audience >= audiences || entry.id == 0 || entry.slot >= MaxSlots {
			r.Fail(errEntry)
			return
		}
	case entryDelta:
		replica := rc.at(entry.slot)
		newer, older := replica.sample(held), replica.sample(held-gap)
		if newer == nil || older == nil {
			r.Fail(errBaseline)
			return
		}
		entry.id, entry.audience, entry.oldestUsed = replica.ID, replica.Audience, held-gap
		f = replica.format
		newerStamp := int64(newer.Time / stampUnit)
		entry.stamp = newerStamp + age*int64(rc.Interval/stampUnit) + r.Int()
		base = baseline{newer.Values, older.Values, paceOf(entry.stamp, newerStamp, int64(older.Time/stampUnit))}
	default:
		r.Fail(errEntry)
		return
	}
	entry.format = f
	rc.rows = append(rc.rows, f.Zero...)
	row := rc.rows[len(rc.rows)-len(f.Zero):]
	f.readDelta(r, entry.audience, &base, row)
	if entry.audience != CharacterOwner && (entry.kind == entryNew || row[laneEvents] != base.newer[laneEvents]) {
		rc.readEvents(r, entry)
	}
}

func (rc *Receiver) readEvents(r *net.BitReader, entry *staged) {
	before := len(rc.events)
	rc.events = wire.ReadPayloads(r, rc.events, maxEvents, rc.Format.Events)
	entry.events = len(rc.events) - before
}

func (rc *Receiver) at(slot int) *Replica {
	if slot < len(rc.slots) {
		return rc.slots[slot]
	}
	return nil
}

func (rc *Receiver) keep(snapshot int64, now time.Duration) []*Replica {
	rc.fresh = rc.fresh[:0]
	rows, events := rc.rows, rc.events
	for _, entry := range rc.staged {
		replica, own := rc.at(entry.slot), events[:entry.events]
		events = events[entry.events:]
		if replica != nil && entry.kind == entryGone && len(own) > 0 {
			replica.hear(own, entry.eventCount, now)
		}
		if replica != nil && (entry.id != replica.ID || entry.audience != replica.Audience || entry.format != replica.format) {
			replica.Gone, replica.GoneAt = true, now
			replica, rc.slots[entry.slot] = nil, nil
		}
		if entry.kind == entryGone {
			continue
		}
		row := rows[:len(entry.format.Zero)]
		if replica == nil {
			replica = &Replica{ID: entry.id, Audience: entry.audience, Since: time.Duration(entry.stamp) * stampUnit, format: entry.format, interval: rc.Interval}
			replica.seenEvents = uint8(row[laneEvents]) - uint8(entry.events)
			for len(rc.slots) <= entry.slot {
				rc.slots = append(rc.slots, nil)
			}
			rc.slots[entry.slot], rc.fresh = replica, append(rc.fresh, replica)
		}
		sample := components.ProxySample{Snapshot: snapshot, Time: time.Duration(entry.stamp) * stampUnit, Values: row}
		replica.add(sample, entry.oldestUsed, own)
		rows = rows[len(row):]
	}
	return rc.fresh
}
