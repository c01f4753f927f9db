package ecs

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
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

// ordering is the part of a Schedule that knows nothing of its functions, and so is
// compiled once for all of them.
type ordering struct {
	app     *App
	title   string
	phases  []string
	entries []entry
}

type entry struct {
	phase int
	name  string
	// added counts the entries that came before it.
	added int
	order []Order
}

// add orders the entries again if the app has started. An error changes nothing.
func (s *ordering) add(phase, name string, order []Order) error {
	index := slices.Index(s.phases, phase)
	switch {
	case index < 0:
		return s.app.Fail(fmt.Errorf("%s schedule: %q asks for phase %q, which is not one of %q", s.title, name, phase, s.phases))
	case name == "":
		return s.app.Fail(fmt.Errorf("%s schedule: an entry has no name", s.title))
	case s.find(name) >= 0:
		return s.app.Fail(fmt.Errorf("%s schedule: %q is added twice", s.title, name))
	}
	previous := s.entries
	s.entries = append(slices.Clone(previous), entry{index, name, len(previous), order})
	if !s.app.started {
		return nil
	}
	err := s.sort()
	if err != nil {
		s.entries = previous
	}
	return err
}

func (s *ordering) find(name string) int {
	return slices.IndexFunc(s.entries, func(e entry) bool { return e.name == name })
}

func (s *ordering) sort() error {
	sort.SliceStable(s.entries, func(i, j int) bool {
		a, b := &s.entries[i], &s.entries[j]
		return cmp.Or(cmp.Compare(a.phase, b.phase), cmp.Compare(a.name, b.name)) < 0
	})
	waitsFor, err := s.dependencies()
	if err != nil {
		return err
	}
	placed := make([]bool, len(s.entries))
	waiting := func(i int) bool { return !placed[i] }
	var entries []entry
	for range s.entries {
		next := s.choose(waitsFor, waiting)
		if next < 0 {
			return s.cycle(slices.Index(placed, false), waitsFor, waiting)
		}
		placed[next] = true
		entries = append(entries, s.entries[next])
	}
	s.entries = entries
	return nil
}

// choose returns the entry to run next, or -1 if none is ready. That is the first
// that is, unless a RightAfter has come due: that entry and what it waits for go first.
func (s *ordering) choose(waitsFor [][]int, waiting func(int) bool) int {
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

// dependencies lists, for each entry, the entries that must run first.
func (s *ordering) dependencies() ([][]int, error) {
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

func (s *ordering) cycle(at int, waitsFor [][]int, waiting func(int) bool) error {
	var path []string
	for !slices.Contains(path, s.entries[at].name) {
		path = append(path, s.entries[at].name)
		at = waitsFor[at][slices.IndexFunc(waitsFor[at], waiting)]
	}
	loop := append(path[slices.Index(path, s.entries[at].name):], s.entries[at].name)
	return fmt.Errorf("%s schedule: cycle: %s", s.title, strings.Join(loop, " runs after "))
}

func (s *ordering) print(text *strings.Builder) {
	if len(s.entries) > 0 {
		fmt.Fprintf(text, "%s:\n", s.title)
	}
	for _, e := range s.entries {
		fmt.Fprintf(text, "  %-10s %s\n", s.phases[e.phase], e.name)
	}
}
