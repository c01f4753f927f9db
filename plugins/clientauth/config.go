package clientauth

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/internal/valid"
)

// Source names a reason for a grant.
type Source string

// The sources that every app has.
const (
	Default Source = "default"
	Snare   Source = "snare"
)

// Terms are what a source's grants allow. Distances are in metres.
type Terms struct {
	// Duration defaults to 1.2 s.
	Duration time.Duration
	// Accept is how far the server goes towards the owner in one tick. Default 0.35.
	Accept float64
	// Reject is the gap at which the server ignores the owner's position. Default 5.
	Reject float64
	// Priority decides among live grants, and the lowest wins. Default 99, and 5 for Snare.
	Priority *int
}

// Plugin adds client authority. Distances are in metres. A client uses only MinGap.
type Plugin struct {
	// Sources adds the game's own sources, or changes the terms of Default and Snare.
	Sources map[Source]Terms `net:"-"`
	// MaxGrants is how many grants a character holds, up to 16. Default 8.
	MaxGrants int `net:"-"`
	// Budget is how far all of a character's grants together may move it. Default 5.
	Budget float64 `net:"-"`
	// AirBudget is how much of Budget may be spent off the ground. Default 1.
	AirBudget *float64 `net:"-"`
	// Refill is how fast both budgets come back while no grant is live. Default 2 m/s.
	Refill *float64 `net:"-"`
	// MinGap is the smallest gap that counts. Claims are rounded to a millimetre,
	// so it is at least that. Default 0.002.
	MinGap float64
	// RejectedEvery is the least time between one character's Rejected events. Default 1 s.
	RejectedEvery time.Duration `net:"-"`
}

const (
	farthest = 1e4
	longest  = 24 * time.Hour
)

// complete fills in the defaults, and reports a bad value.
func (p *Plugin) complete() error {
	p.MaxGrants = cmp.Or(p.MaxGrants, 8)
	p.Budget = cmp.Or(p.Budget, 5)
	p.MinGap = cmp.Or(p.MinGap, 0.002)
	p.AirBudget, p.Refill = cmp.Or(p.AirBudget, new(1.0)), cmp.Or(p.Refill, new(2.0))
	p.RejectedEvery = cmp.Or(p.RejectedEvery, time.Second)
	err := cmp.Or(
		valid.Range("MaxGrants", p.MaxGrants, 1, stackSize),
		valid.Range("Budget", p.Budget, millimetre, farthest),
		valid.Range("AirBudget", *p.AirBudget, 0, farthest),
		valid.Range("Refill", *p.Refill, 0, farthest),
		valid.Range("MinGap", p.MinGap, millimetre, 1),
		valid.Range("RejectedEvery", p.RejectedEvery, time.Nanosecond, longest),
	)
	sources := map[Source]Terms{Default: {}, Snare: {}}
	maps.Copy(sources, p.Sources)
	p.Sources = sources
	for _, source := range slices.Sorted(maps.Keys(sources)) {
		terms := sources[source]
		if bad := terms.complete(source); bad != nil && err == nil {
			err = fmt.Errorf("Sources[%q].%w", source, bad)
		}
		sources[source] = terms
	}
	return err
}

func (t *Terms) complete(source Source) error {
	priority := 99
	if source == Snare {
		priority = 5
	}
	t.Priority = cmp.Or(t.Priority, &priority)
	t.Duration = cmp.Or(t.Duration, 1200*time.Millisecond)
	t.Accept = cmp.Or(t.Accept, 0.35)
	t.Reject = cmp.Or(t.Reject, 5)
	return cmp.Or(
		valid.Range("Duration", t.Duration, time.Nanosecond, longest),
		valid.Range("Accept", t.Accept, millimetre, farthest),
		valid.Range("Reject", t.Reject, t.Accept, farthest),
	)
}
