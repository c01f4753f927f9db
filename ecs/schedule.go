package ecs

import "strings"

// Schedule is a list of functions of type F, ordered by phase, then by Before and After, then by name.
// The frame is a Schedule, and a framework can add others.
type Schedule[P ~string, F any] struct {
	ordering
	added, ordered []F
}

type sortable interface {
	Sort() error
	print(text *strings.Builder)
}

// NewSchedule makes a schedule that the app orders at start and prints.
func NewSchedule[P ~string, F any](app *App, title string, phases ...P) *Schedule[P, F] {
	schedule := &Schedule[P, F]{ordering: ordering{app: app, title: title}}
	for _, phase := range phases {
		schedule.phases = append(schedule.phases, string(phase))
	}
	app.schedules = append(app.schedules, schedule)
	return schedule
}

// Add adds an entry under a name that no other has.
func (s *Schedule[P, F]) Add(phase P, name string, run F, order ...Order) error {
	if err := s.add(string(phase), name, order); err != nil {
		return err
	}
	s.added = append(s.added, run)
	if s.app.started {
		s.arrange()
	}
	return nil
}

// Ordered returns the entries as they run. It is empty until the schedule is sorted.
func (s *Schedule[P, F]) Ordered() []F { return s.ordered }

// Sort orders the entries now. The app does so itself as it starts.
func (s *Schedule[P, F]) Sort() error {
	err := s.sort()
	if err == nil {
		s.arrange()
	}
	return err
}

// arrange makes a new slice, which leaves a frame that is running undisturbed.
func (s *Schedule[P, F]) arrange() {
	s.ordered = nil
	for _, e := range s.entries {
		s.ordered = append(s.ordered, s.added[e.added])
	}
}
