package lease

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/session/store"
)

const (
	// callTime bounds one batch, and slowAfter is the delay at which it starts to cost more than 5 s of
	// play in a crash.
	callTime, slowAfter = 5 * time.Second, 1500 * time.Millisecond
	// probeEvery is how often an idle server makes an empty read, so that it knows of outages.
	probeEvery = time.Second
	// These keep a batch within callTime on a slow disk.
	batchRecords, batchBytes = 128, 4 << 20
)

var errSlow = fmt.Errorf("the store has taken over %v to answer", slowAfter)

// batch is one read and one write of the store. Until finished is closed, its goroutine owns the answers.
type batch struct {
	readers, writers []*lease
	players          []string
	records          []store.Record

	cancel            context.CancelFunc
	finished          chan struct{}
	stored            []store.Record
	written           []bool
	readErr, writeErr error
	took              time.Duration
}

func (b *batch) run(ctx context.Context, s store.Store) {
	defer close(b.finished)
	defer b.cancel()
	start := time.Now()
	defer func() { b.took = time.Since(start) }()
	if len(b.records) > 0 {
		b.written, b.writeErr = s.Write(ctx, b.records)
		if b.writeErr == nil && len(b.written) != len(b.records) {
			b.writeErr = fmt.Errorf("the store's Write gave %d results for %d records", len(b.written), len(b.records))
		}
	}
	if len(b.players) > 0 || len(b.records) == 0 {
		b.stored, b.readErr = s.Read(ctx, b.players)
		if b.readErr == nil && len(b.stored) != len(b.players) {
			b.readErr = fmt.Errorf("the store's Read gave %d records for %d players", len(b.stored), len(b.players))
		}
	}
}

// Update takes the store's answers if they have come, and sends what is due. With wait, it waits for the answers to that too.
func (t *Table) Update(now time.Duration, wait bool) {
	t.now = now
	if t.flight != nil {
		select {
		case <-t.flight.finished:
			t.land()
		default:
		}
	}
	if t.flight == nil {
		t.send()
	}
	if wait && t.flight != nil {
		<-t.flight.finished
		t.land()
	}
	t.assess()
}

// Flush waits in real time until every lease that has ended is freed, or ctx is done.
// It returns the players whose last play it could not store, and the first of the causes.
func (t *Table) Flush(ctx context.Context) (unstored []string, cause error) {
	leases := slices.Clone(t.leases)
	for start, before := time.Now(), t.now; len(t.leases) > 0 && ctx.Err() == nil; time.Sleep(time.Millisecond) {
		t.Update(before+time.Since(start), false)
	}
	if t.flight != nil {
		t.flight.cancel()
	}
	for _, l := range leases {
		err := cmp.Or(l.unsaved, l.lost)
		if l.isUnwritten() {
			err = cmp.Or(t.stats.Err, ctx.Err())
		}
		if err != nil {
			unstored, cause = append(unstored, l.record.Player), cmp.Or(cause, err)
		}
	}
	return unstored, cause
}

func (t *Table) send() {
	var due []*lease
	for _, l := range t.leases {
		if l.phase != done && l.due <= t.now && !l.isBlocked() {
			due = append(due, l)
		}
	}
	if len(due) == 0 && t.now < t.lastSent+probeEvery {
		return
	}
	slices.SortStableFunc(due, func(a, b *lease) int { return cmp.Compare(a.due, b.due) })
	b, size := &batch{finished: make(chan struct{})}, 0
	for _, l := range due[:min(len(due), batchRecords)] {
		l.due, l.inFlight = never, true
		if l.mustRead {
			b.readers, b.players = append(b.readers, l), append(b.players, l.record.Player)
			continue
		}
		b.writers, b.records = append(b.writers, l), append(b.records, l.record)
		l.mayHold = l.mayHold || l.record.Holder == l.holder
		if size += len(l.record.Character); size > batchBytes {
			break
		}
	}
	var ctx context.Context
	ctx, b.cancel = context.WithTimeout(context.Background(), callTime)
	t.flight, t.lastSent = b, t.now
	go b.run(ctx, t.store)
}

// land takes the answers of the batch in flight.
func (t *Table) land() {
	b := t.flight
	t.flight, t.failure = nil, cmp.Or(b.writeErr, b.readErr)
	t.wasSlow = b.took > slowAfter
	// A batch whose write failed may still have read a lease that the outage ran out.
	if t.now > t.answered+outage {
		t.recovered = t.now
	}
	if t.failure == nil {
		t.answered = t.now
	}
	for i, l := range b.writers {
		if l.inFlight = false; b.writeErr != nil {
			l.trouble, l.due = b.writeErr, t.now+again
		} else {
			t.wrote(l, b.records[i], b.written[i])
		}
	}
	for i, l := range b.readers {
		if l.inFlight = false; b.readErr != nil {
			l.due = t.now + again
		} else {
			t.read(l, b.stored[i])
		}
	}
	if t.failure == nil {
		return
	}
	t.stats.Failures++
	for _, l := range t.leases {
		if l.phase == claiming {
			if l.failures++; l.failures >= claimTries {
				t.refuse(l, ErrUnavailable.Error())
			}
		}
	}
}

// assess drops the leases that have finished, brings the stats up to date, and logs a change of health.
func (t *Table) assess() {
	t.leases = slices.DeleteFunc(t.leases, func(l *lease) bool { return l.phase == done && !l.inFlight })
	was := t.stats.Err
	t.stats.Err, t.stats.Leases, t.stats.Overdue = t.storeErr(), 0, 0
	for _, l := range t.leases {
		if l.phase != holding && l.phase != releasing {
			continue
		}
		t.stats.Leases++
		if trouble := cmp.Or(l.trouble, l.unsaved); trouble != nil {
			t.stats.Overdue++
			t.stats.Err = cmp.Or(t.stats.Err, trouble)
		}
	}
	switch {
	case was == nil && t.stats.Err != nil:
		t.log.Error("characters are not being stored; writes will be retried", "error", t.stats.Err)
	case was != nil && t.stats.Err == nil:
		t.log.Info("characters are being stored again")
	}
}

// CanWrite returns nil unless the store is failing or slow, or a lease's own last write failed.
func (t *Table) CanWrite(id ID) error {
	if l := t.byID[id]; l != nil && l.trouble != nil {
		return l.trouble
	}
	return t.storeErr()
}

func (t *Table) storeErr() error {
	if t.failure == nil && (t.wasSlow || t.flight != nil && t.now > t.lastSent+slowAfter) {
		return errSlow
	}
	return t.failure
}
