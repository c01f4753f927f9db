package turninplace

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// viewSlack is one step of the 16-bit view, which may fall that short of the angle meant.
const viewSlack = 360.0 / (1 << 16)

// Names for ecs.Before and ecs.After.
const (
	// StepName is the step that turns the body, in phase Finish.
	StepName = "turninplace"
	// ProxySystem fills in proxies' State.Time and State.Rate, in ecs.Simulate.
	ProxySystem = "turninplace.proxies"
)

type handles struct {
	config  systems.ConfigHandle[Plugin]
	state   systems.StateHandle[State]
	chosen  systems.StateHandle[Chosen]
	started systems.EventHandle[Started]
	ended   systems.EventHandle[Ended]
}

// turner turns one character, by its own parameters.
type turner struct {
	*Plugin
	*handles
}

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	h := &handles{
		config:  systems.Config(app, p, (*Plugin).complete).ForProxies(),
		state:   systems.Predicted[State](app),
		chosen:  systems.Predicted[Chosen](app),
		started: systems.Event[Started](app).ForProxies(),
		ended:   systems.Event[Ended](app).ForProxies(),
	}
	return errors.Join(
		h.pairEvents(app),
		systems.OnMove(app, systems.Finish, StepName, h.step, ecs.Before(systems.FacingStep)),
		animateProxies(app, h.config),
	)
}

func (h *handles) step(m *systems.Move) {
	t := turner{h.config.Of(m), h}
	s, rule, stick := t.state.Of(m), t.rule(m), stickOf(m)
	m.OwnFacing = true
	last := exact.WrapAngle(s.Offset)
	if math.IsNaN(last) {
		last = 0
	}
	s.Offset = offsetOf(m, stick, last)

	switch {
	case rule == Locked:
		t.interrupt(m, s)
	case rule == Paused || !t.standsStill(m, stick):
		t.interrupt(m, s)
		t.follow(m, s, last, rule == Paused || stick != mgl64.Vec3{})
	default:
		t.stand(m, s, last)
	}
	s.Rate = t.rateOf(s)
}

func (t *turner) rule(m *systems.Move) Rule {
	if m.NoTurn || m.OwnFacing {
		return Locked
	}
	rule := Free
	if m.Forced() {
		rule = Paused
	}
	if t.Decide != nil {
		return t.Decide(m, rule)
	}
	return rule
}

func (t *turner) standsStill(m *systems.Move, stick mgl64.Vec3) bool {
	return m.State.Grounded() && (m.Rooted || stick == mgl64.Vec3{}) && exact.Len(m.State.OwnVelocity()) <= *t.StillSpeed
}

func stickOf(m *systems.Move) mgl64.Vec3 {
	if m.Settings.Plane == components.SideScrolling {
		return mgl64.Vec3{m.Input.Stick[0], 0, 0}
	}
	return mgl64.Vec3{m.Input.Stick[0], 0, m.Input.Stick[1]}
}

// offsetOf returns the target less the body, before the body turns in this move.
func offsetOf(m *systems.Move, stick mgl64.Vec3, last float64) float64 {
	switch {
	case m.Settings.Facing != components.TurnToMovement:
		return exact.Turn(m.State.Yaw, m.Input.Yaw)
	case stick != mgl64.Vec3{}:
		return exact.Turn(m.State.Yaw, exact.YawOf(stick))
	}
	return last // the offset is the memory of the last stick
}

// follow turns the body of a character that takes no steps. A character that faces its movement and
// only coasts keeps its offset, for a turn once it has stopped.
func (t *turner) follow(m *systems.Move, s *State, last float64, driven bool) {
	switch facing := m.Settings.Facing; {
	case facing == components.FollowView:
		s.Offset = last - limit(last, 180*float64(m.Delta)/float64(t.BlendTime))
		m.State.Yaw = exact.Turn(s.Offset, m.Input.Yaw)
	case facing == components.TurnToView || driven:
		rotate(m, s, limit(s.Offset, exact.Mul(m.Settings.TurnRateWhile(t.standsStill(m, stickOf(m))), m.Seconds)))
	}
}

func (t *turner) stand(m *systems.Move, s *State, last float64) {
	chosen := t.chosen.Of(m)
	steps := t.stepsOf(s, chosen)
	if s.Phase > Recovering || int(s.Step) >= len(steps) || s.Time < 0 || s.Time > longest {
		s.enter(Idle)
		s.Step = 0
	}
	number := t.chooseSet(m)
	set := &t.sets[number]
	clamped := t.clamp(m, s, set, last)
	if s.Phase != Turning && math.Abs(s.Offset)+viewSlack >= set.StartAngle {
		s.enter(Turning)
		s.Left = s.Offset > 0
		steps = set.steps(s.Left)
		s.Step = t.choose(steps, s.Offset)
		s.Count = (s.Count + 1) % counts
		chosen.Set = uint8(number)
		t.started.Emit(m, Started{s.Step, s.Left})
	}
	switch s.Phase {
	case Turning:
		s.Clamped = s.Clamped || clamped
		t.play(m, s, set, &steps[s.Step])
	case Recovering:
		if s.Time += m.Delta; s.Time >= steps[s.Step].Recovery {
			s.enter(Idle)
		}
	}
}

// chooseSet returns the number of the set that applies in this move.
func (t *turner) chooseSet(m *systems.Move) int {
	if len(t.Sets) == 0 {
		return 0
	}
	if number := t.ChooseSet(m); number > 0 && number <= len(t.Sets) {
		return number
	}
	return 0
}

// stepsOf returns the steps among which the newest turn was chosen.
func (p *Plugin) stepsOf(s *State, chosen *Chosen) []Step {
	if int(chosen.Set) >= len(p.sets) {
		return p.sets[0].steps(s.Left)
	}
	return p.sets[chosen.Set].steps(s.Left)
}

// play runs the turn's curve for the length of the move.
func (t *turner) play(m *systems.Move, s *State, set *Set, step *Step) {
	from := s.Time
	s.Reversed = s.Offset*s.side() < -*t.Tolerance-viewSlack
	rate := t.rateOf(s)
	s.Time += scale(m.Delta, rate)

	before := s.Offset
	rotate(m, s, exact.Mul(s.side(), step.remaining(from)-step.remaining(s.Time)))
	// Turning away from the view can reach the clamp too.
	if s.Reversed && t.clamp(m, s, set, before) {
		s.Clamped = true
	}
	if over := s.Time - step.duration(); over >= 0 {
		s.enter(Recovering)
		if s.Time = scale(over, 1/rate); s.Time >= step.Recovery {
			s.enter(Idle)
		}
		t.ended.Emit(m, Ended{})
	}
}

// clamp drags the body after the view, and reports whether the offset has reached the limit.
func (t *turner) clamp(m *systems.Move, s *State, set *Set, last float64) bool {
	if m.Settings.Facing == components.TurnToMovement || set.Clamp == 180 || math.Abs(s.Offset)+viewSlack < set.Clamp {
		return false
	}
	// A view that swings past the character's back drags it on the way it was going.
	offset := last + exact.Turn(last, s.Offset)
	// An offset that a wider set allowed cannot grow, but is left for the turn to take up.
	most := min(max(set.Clamp, math.Abs(last)), t.widest)
	excess := offset - limit(offset, most)
	if m.Settings.Facing == components.TurnToView {
		excess = limit(excess, exact.Mul(m.Settings.TurnRateWhile(true), m.Seconds))
	}
	rotate(m, s, excess)
	return true
}

func (t *turner) interrupt(m *systems.Move, s *State) {
	if s.Phase == Turning {
		t.ended.Emit(m, Ended{Interrupted: true})
	}
	s.enter(Idle)
}

func rotate(m *systems.Move, s *State, by float64) {
	m.State.Yaw, s.Offset = exact.WrapAngle(m.State.Yaw+by), exact.WrapAngle(s.Offset-by)
}

func limit(angle, most float64) float64 { return min(max(angle, -most), most) }

// pairEvents has the framework emit Started and Ended where the step cannot, as at a respawn.
func (h *handles) pairEvents(app *ecs.App) error {
	return systems.Pair(app, systems.Span[Started, Ended]{
		Start: h.started, End: h.ended,
		EndOf: func(Started) Ended { return Ended{Interrupted: true} },
		Ongoing: func(e ecs.Entity, report func(Started)) {
			if s := ecs.Get[State](app, e); s != nil && s.Phase == Turning {
				report(Started{s.Step, s.Left})
			}
		},
	})
}
