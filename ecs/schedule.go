package ecs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Order places an entry of a schedule against another.
type Order struct {
	other                 string
	after, optional, next bool
}

// Before runs an entry before the named one.
func Before(name string) Order { return Order{other: name} }

// After runs an entry after the named one.
func After(name string) Order { return Order{other: name, after: true} }

// RightAfter runs an entry as soon after the named one as its other orders allow.
func RightAfter(name string) Order { return Order{other: name, after: true, next: true} }

// IfPresent drops the order where the named entry is missing, which is
// otherwise an error.
func (o Order) IfPresent() Order {
	o.optional = true
	return o
}

// Schedule is a list of functions of type F, ordered by phase, then by Before
// and After, then by name. The frame is one; a framework can add others.
type Schedule[P ~string, F any] struct {
	app     *App
	title   string
	phases  []P
	entries []entry[F]
	ordered []F
}

type entry[F any] struct {
	phase int
	name  string
	run   F
	order []Order
}

type sortable interface {
	Sort() error
	print(text *strings.Builder)
}

// NewSchedule makes a schedule that the app orders at start and prints.
func NewSchedule[P ~string, F any](app *App, title string, phases ...P) *Schedule[P, F] {
	schedule := &Schedule[P, F]{app: app, title: title, phases: phases}
	app.schedules = append(app.schedules, schedule)
	return schedule
}

// Add adds an entry under a name that no other has.
func (s *Schedule[P, F]) Add(phase P, name string, run F, order ...Order) error {
	index := slices.Index(s.phases, phase)
	switch {
	case index < 0:
		return s.app.Fail(fmt.Errorf("%s schedule: %q asks for phase %q, which is not one of %q", s.title, name, phase, s.phases))
	case name == "":
		return s.app.Fail(fmt.Errorf("%s schedule: an entry has no name", s.title))
	case s.find(name) >= 0:
		return s.app.Fail(fmt.Errorf("%s schedule: %q is added twice", s.title, name))
	}
	// A new slice leaves a frame that is running undisturbed.
	previous := s.entries
	s.entries = append(slices.Clone(previous), entry[F]{index, name, run, order})
	if !s.app.started {
		return nil
	}
	err := s.Sort()
	if err != nil {
		s.entries = previous
	}
	return err
}

// Ordered returns the entries as they run. It is empty until the schedule is sorted.
func (s *Schedule[P, F]) Ordered() []F { return s.ordered }

func (s *Schedule[P, F]) find(name string) int {
	return slices.IndexFunc(s.entries, func(e entry[F]) bool { return e.name == name })
}

// Sort orders the entries now. The app does so itself as it starts.
func (s *Schedule[P, F]) Sort() error {
	slices.SortFunc(s.entries, func(a, b entry[F]) int {
		return cmp.Or(cmp.Compare(a.phase, b.phase), cmp.Compare(a.name, b.name))
	})
	waitsFor, err := s.dependencies()
	if err != nil {
		return err
	}
	placed := make([]bool, len(s.entries))
	waiting := func(i int) bool { return !placed[i] }
	var entries []entry[F]
	var ordered []F
	for range s.entries {
		next := s.choose(waitsFor, waiting)
		if next < 0 {
			return s.cycle(slices.Index(placed, false), waitsFor, waiting)
		}
		placed[next] = true
		entries, ordered = append(entries, s.entries[next]), append(ordered, s.entries[next].run)
	}
	s.entries, s.ordered = entries, ordered
	return nil
}

// choose returns the entry to run next, or -1 if none is ready. That is the first
// that is, unless a RightAfter has come due: that entry and what it waits for go first.
func (s *Schedule[P, F]) choose(waitsFor [][]int, waiting func(int) bool) int {
	ready := func(i int) bool { return waiting(i) && !slices.ContainsFunc(waitsFor[i], waiting) }
	due := func(o Order) bool { return o.next && s.find(o.other) >= 0 && !waiting(s.find(o.other)) }
	first := 0
	for first < len(s.entries) && !ready(first) {
		first++
	}
	if first == len(s.entries) {
		return -1
	}
	for i, e := range s.entries {
		if !waiting(i) || e.phase > s.entries[first].phase || !slices.ContainsFunc(e.order, due) {
			continue
		}
		// The count of steps ends the walk of a cycle.
		for range s.entries {
			if ready(i) {
				return i
			}
			i = waitsFor[i][slices.IndexFunc(waitsFor[i], waiting)]
		}
	}
	return first
}

// dependencies lists, for each entry, those that must run first.
func (s *Schedule[P, F]) dependencies() ([][]int, error) {
	waitsFor := make([][]int, len(s.entries))
	for i, e := range s.entries {
		for _, order := range e.order {
			first, second := i, s.find(order.other)
			if second < 0 {
				if order.optional {
					continue
				}
				return nil, fmt.Errorf("%s schedule: %q is ordered against %q, which is missing", s.title, e.name, order.other)
			}
			if order.after {
				first, second = second, first
			}
			if a, b := s.entries[first], s.entries[second]; a.phase > b.phase {
				return nil, fmt.Errorf("%s schedule: %q in phase %s cannot run before %q in phase %s",
					s.title, a.name, s.phases[a.phase], b.name, s.phases[b.phase])
			}
			waitsFor[second] = append(waitsFor[second], first)
		}
	}
	return waitsFor, nil
}

func (s *Schedule[P, F]) cycle(at int, waitsFor [][]int, waiting func(int) bool) error {
	var path []string
	for !slices.Contains(path, s.entries[at].name) {
		path = append(path, s.entries[at].name)
		at = waitsFor[at][slices.IndexFunc(waitsFor[at], waiting)]
	}
	loop := append(path[slices.Index(path, s.entries[at].name):], s.entries[at].name)
	return fmt.Errorf("%s schedule: cycle: %s", s.title, strings.Join(loop, " runs after "))
}

func (s *Schedule[P, F]) print(text *strings.Builder) {
	if len(s.entries) > 0 {
		fmt.Fprintf(text, "%s:\n", s.title)
	}
	for _, e := range s.entries {
		fmt.Fprintf(text, "  %-10s %s\n", s.phases[e.phase], e.name)
	}
}
