package replica

import "github.com/surefoot-go/surefoot/internal/sys/prefetch"

// Nearly every entry in a busy match is steady: its viewer is sent the entity in every snapshot,
// and has acknowledged every snapshot older than some age. Bodies for the common ages are
// encoded once for all workers, right after recording, while the rows are in the processor's cache.

// steadyAges is one more than the greatest age for which bodies are prepared.
const steadyAges = 8

// prepared is a body that fits in two words. head has the body's length above headBits, and is zero if there is no body.
type prepared struct{ head, tail uint64 }

// isSteady reports whether a body may have been prepared for the reference.
func (r reference) isSteady() bool {
	return r.older == r.newer+1 && r.newer < steadyAges && r.audience == Public
}

// chooseAges picks the ages to prepare: those that the last snapshot used often enough to repay the encoding.
func (t *Table) chooseAges() {
	var demand [steadyAges]int
	for _, e := range t.encoders {
		for age, count := range e.demand {
			demand[age] += count
		}
		clear(e.demand[:])
	}
	t.oldestPrepared = 0
	for age := range t.prepared {
		t.prepared[age] = t.prepared[age][:0]
		if demand[age] > 2*t.moving {
			t.prepared[age] = append(t.prepared[age], make([]prepared, t.Len())...)
			t.oldestPrepared = age
		}
	}
}

// Prepare encodes a source's steady bodies. Call it after the source's Record.
func (e *Encoder) Prepare(source *Source) {
	t := e.table
	quiet := int(t.quiet(source.Index, Public))
	// A viewer with any younger baseline already holds this row.
	for age := quiet + 1; age < steadyAges; age++ {
		if len(t.prepared[age]) == 0 {
			continue
		}
		e.long.Reset()
		source.write(&e.long, reference{newer: uint8(age), older: uint8(age + 1)})
		if body := e.since(0); body.length <= inlineBits {
			t.prepared[age][source.Index] = prepared{uint64(body.length)<<headBits | body.head, body.tail}
		}
	}
}

// findPrepared returns a source's newest row, coded against a baseline, if that body has been prepared.
func (e *Encoder) findPrepared(index int32, key reference) (body encoding, found bool) {
	if !key.isSteady() {
		return body, false
	}
	e.demand[key.newer]++
	if all := e.table.prepared[key.newer]; int(index) < len(all) && all[index].head != 0 {
		p := &all[index]
		return encoding{head: p.head & (1<<headBits - 1), tail: p.tail, length: int32(p.head >> headBits)}, true
	}
	return body, false
}

// PrefetchPrepared loads the prepared bodies into the CPU cache, for a tick that will write many viewers.
func (t *Table) PrefetchPrepared() {
	for _, all := range t.prepared {
		prefetch.Table(all)
	}
	prefetch.Table(t.summaries)
}
