package lease

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/surefoot-go/surefoot/session/store"
)

const (
	// SaveEvery leaves 2 s for a write, if a crash is to lose at most 5 s of play.
	SaveEvery = 3 * time.Second
	// term is how long a dead server keeps a character. A player who redials at once
	// waits that long, which fits in the default handshake.
	term = 7 * time.Second
	// notice is the least time that a holder has to answer when its record is wanted.
	notice = 2 * time.Second
	// outage is the shortest gap in the store's answers in which a live server's lease may run out.
	// After one, live servers have the time of recovery to write, which outlasts a call that hangs.
	outage, recovery = term - SaveEvery - time.Second, callTime + time.Second
	// again is the pause before a failed call is repeated, or a record is looked at again.
	again = 250 * time.Millisecond
	// claimTries is how many failed calls a newcomer waits for.
	claimTries = 3
	never      = time.Duration(math.MaxInt64)
)

// ErrUnavailable is what players are told of a store that fails. The cause is for the log.
var ErrUnavailable = errors.New("this server cannot reach its store of characters: your character is safe, so try again soon")

var errTaken = errors.New("another server took the character while this one could not write")

type phase uint8

const (
	claiming phase = iota
	holding
	releasing
	// watching follows a hand-over, until the player has arrived somewhere.
	watching
	done
)

// lease is one stay's dealings with its player's record.
type lease struct {
	id     ID
	holder string
	phase  phase
	// record is what to write next. Its Version is the last that is known to be stored.
	record store.Record
	// formerHolder is the record's holder before this lease.
	formerHolder string
	// leastVersion is what a claim's ticket says that the record has.
	leastVersion uint64
	// mayEvict lets a claim ask a live holder for the record.
	mayEvict bool
	// older is an earlier lease on the same record, which must finish first.
	older *lease

	// due is when the next call is to be made, and mustRead says that it is a read.
	due      time.Duration
	mustRead bool
	inFlight bool
	// mayHold says that a write which takes the record has been sent.
	mayHold   bool
	wasPlayed bool
	willWatch bool
	// failures counts the failed calls of a claim.
	failures int
	// trouble is why the last write failed, and unsaved why the game's last save did.
	trouble, unsaved error
	// lost is errTaken if another server has taken the record.
	lost error
}

func (l *lease) readAt(t time.Duration)  { l.due, l.mustRead = t, true }
func (l *lease) writeAt(t time.Duration) { l.due, l.mustRead = t, false }

// isBlocked also forgets the older leases that have finished.
func (l *lease) isBlocked() bool {
	for l.older != nil && l.older.phase == done && !l.older.inFlight {
		l.older = l.older.older
	}
	return l.older != nil
}

// release makes the next write the last.
func (t *Table) release(l *lease) {
	if l.phase == claiming && !l.mayHold {
		l.phase = done
		return
	}
	l.phase, l.due = releasing, t.now
	l.record.State, l.record.Lease, l.record.Holder = store.Free, 0, l.holder
	if !l.wasPlayed {
		l.record.Holder = l.formerHolder
	}
}

func (t *Table) refuse(l *lease, reason string) {
	t.tell(l, News{Kind: Refused, Reason: reason})
	t.release(l)
}

func (t *Table) refuseDamaged(l *lease) {
	t.stats.Damaged++
	t.refuse(l, fmt.Sprintf("the stored character of %q is damaged: it is kept for the operator to repair", l.record.Player))
}

func (t *Table) grant(l *lease) {
	l.phase, l.due, l.mustRead = holding, never, false
	t.tell(l, News{Kind: Granted, Character: l.record.Character})
}

func (t *Table) finishRelease(l *lease) {
	l.phase, l.trouble = done, nil
	if l.willWatch {
		l.phase, l.record.Character = watching, nil
		l.readAt(t.now + again)
		t.tell(l, News{Kind: Released})
	}
}

// wrote takes the answer to a write.
func (t *Table) wrote(l *lease, sent store.Record, written bool) {
	if !written {
		l.readAt(t.now)
		return
	}
	t.stats.Writes++
	t.stats.Bytes += uint64(len(sent.Character))
	l.record.Version, l.trouble = sent.Version+1, nil
	switch {
	case l.phase == releasing && sent.State == store.Free:
		t.finishRelease(l)
	case l.phase == claiming && sent.State == store.Held:
		t.grant(l)
	case l.phase == claiming:
		l.readAt(t.now + again)
	}
}

// read takes the answer to a read.
func (t *Table) read(l *lease, stored store.Record) {
	switch l.phase {
	case claiming:
		t.readForClaim(l, stored)
	case holding, releasing:
		t.readAfterConflict(l, stored)
	case watching:
		// Taking the record is one write, and storing the character that has arrived is another.
		if stored.Holder != l.holder && stored.Version >= l.record.Version+2 {
			l.phase = done
			t.tell(l, News{Kind: Arrived})
		} else {
			l.readAt(t.now + 2*again)
		}
	}
}

func (t *Table) readForClaim(l *lease, stored store.Record) {
	l.mayHold = stored.Holder == l.holder
	switch {
	case stored.Damage != "":
		t.log.Error("a stored character is damaged, and is kept as it is", "player", stored.Player, "error", stored.Damage)
		t.refuseDamaged(l)
	case l.mayHold:
		l.record.Version = stored.Version
		t.grant(l)
	case stored.Version < l.leastVersion:
		t.log.Error("a ticket names a version that the store lacks", "player", stored.Player, "version", l.leastVersion, "stored", stored.Version)
		t.refuse(l, fmt.Sprintf("the character of %q is not in this server's store: servers that hand players over must share one", stored.Player))
	case stored.State == store.Held && (l.mayEvict || stored.Lease == 0):
		l.record = stored
		l.record.State, l.record.Lease = store.Wanted, max(stored.Lease, notice)
		l.writeAt(t.now)
	case stored.State == store.Held, stored.State == store.Wanted && (stored.Lease > 0 || t.now < t.recovered+recovery):
		l.readAt(t.now + again)
	default:
		l.record, l.formerHolder = stored, stored.Holder
		l.record.State, l.record.Lease, l.record.Holder = store.Held, term, l.holder
		l.writeAt(t.now)
	}
}

func (t *Table) readAfterConflict(l *lease, stored store.Record) {
	isOurs := stored.Holder == l.holder
	switch {
	case l.phase == releasing && !l.wasPlayed && !isOurs:
		l.phase = done // it had nothing to write
	case stored.Damage != "":
		if l.trouble == nil {
			t.log.Error("a stored character is damaged: remove its record, and this server writes it again", "player", stored.Player, "error", stored.Damage)
		}
		l.trouble = fmt.Errorf("the record of %q is damaged: %s", stored.Player, stored.Damage)
		l.readAt(t.now + 2*again)
		// A new claim on this server waits for this lease, and so would never read the damage itself.
		for _, newer := range t.leases {
			if newer.phase == claiming && newer.record.Player == l.record.Player {
				t.refuseDamaged(newer)
			}
		}
	case isOurs && l.phase == releasing && stored.State == store.Free && bytes.Equal(stored.Character, l.record.Character):
		l.record.Version = stored.Version
		t.finishRelease(l)
	// A version goes down if the record was removed, or restored from a backup.
	case isOurs || stored.Version < l.record.Version:
		l.record.Version = stored.Version
		l.writeAt(t.now)
		if stored.State == store.Wanted && l.phase == holding {
			t.tell(l, News{Kind: Wanted})
		}
	case l.phase == releasing && bytes.Equal(stored.Character, l.record.Character):
		l.phase = done // the next server has all that this one had
		t.tell(l, News{Kind: Arrived})
	default:
		l.phase, l.lost = done, errTaken
		t.stats.Lost++
		t.log.Error("another server took a character while this one could not write: any play since the last write is lost",
			"player", stored.Player, "holder", stored.Server())
		t.tell(l, News{Kind: Lost})
	}
}
