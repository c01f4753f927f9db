package forced

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

// Plugin installs forced moves.
type Plugin struct {
	// Curves is short for listing a Clip of each name, with no Yaws.
	Curves map[string]Curve
}

// Events for the owner, the server and proxies. A chain has one of each.
type (
	// Started is the start of a forced move.
	Started struct {
		Tag Tag `net:"subject"`
	}
	// Ended is the end of a forced move.
	Ended struct {
		Tag Tag `net:"subject"`
		// Completed says that the move ran its whole time.
		Completed bool
	}
)

// StepName names the plugin's step in phase Motion, for ecs.Before and ecs.After.
const StepName = "forced"

// ErrRooted is why a step cannot start a move for a rooted character.
var ErrRooted = errors.New("the character is rooted")

// The effects.
type (
	chain struct {
		Legs [maxChain]leg
		Move move
	}
	halt struct {
		Tag Tag
		All bool
	}
)

// Mover starts and stops forced moves from a step or an effect. All that it does is predicted.
type Mover struct {
	clips     clips
	state     systems.StateHandle[State]
	modifiers systems.OptionalHandle[modifier.State]
	// The server's moves have events of their own, so that they renumber none of the owner's.
	own, server events
}

type events struct {
	started systems.EventHandle[Started]
	ended   systems.EventHandle[Ended]
}

func newEvents(app *ecs.App, stream string) events {
	return events{systems.EventStream[Started](app, stream).ForProxies(), systems.EventStream[Ended](app, stream).ForProxies()}
}

// Use returns the app's Mover, and installs Plugin unless the game lists it.
// Call it from a plugin's Build.
func Use(app *ecs.App) *Mover {
	app.Include(Plugin{})
	return ecs.Resource[Mover](app)
}

// Plugins implements ecs.Group.
func (p Plugin) Plugins() (clips []ecs.Plugin) {
	for _, name := range slices.Sorted(maps.Keys(p.Curves)) {
		clips = append(clips, Clip{Name: name, Curve: p.Curves[name]})
	}
	return clips
}

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	f := ecs.Resource[Mover](app)
	systems.Config(app, p, nil)
	systems.Tuning(app, struct{}{}) // each Clip is compared by itself

	f.state = systems.Predicted[State](app)
	f.modifiers = systems.Optional[modifier.State](app)
	save.Part(app, "forced", f.save, f.restore)
	f.own = newEvents(app, "own")
	f.server = newEvents(app, "server")
	return errors.Join(
		f.pairEvents(app),
		systems.Effect(app, func(m *systems.Move, c chain) { f.begin(m, &c) }),
		systems.Effect(app, f.halt),
		systems.OnMove(app, systems.Motion, StepName, f.step, ecs.Before(systems.MotorStep)),
	)
}

// Start begins a forced move with this move or, after the step "forced", with the next.
func (f *Mover) Start(m *systems.Move, options Options, legs ...Leg) error {
	var c chain
	if err := c.pack(f.clips, func(clip systems.ConfigHandle[Clip]) *Clip { return clip.Of(m) }, options, legs); err != nil {
		return err
	}
	if m.Rooted && !options.IgnoreRoot {
		return ErrRooted
	}
	c.anchor(m.Level())
	f.begin(m, &c)
	return nil
}

// Stop ends the character's moves that have a tag.
func (f *Mover) Stop(m *systems.Move, tag Tag) { f.halt(m, halt{Tag: tag}) }

// Running reports whether the character has a move with a tag.
func (f *Mover) Running(m *systems.Move, tag Tag) bool {
	for _, move := range f.open(m).live() {
		if move.Tag == tag {
			return true
		}
	}
	return false
}

// Apply has the server start a forced move.
func Apply(app *ecs.App, e ecs.Entity, delivery systems.Delivery, options Options, legs ...Leg) error {
	var c chain
	if err := c.pack(ecs.Resource[Mover](app).clips, func(clip systems.ConfigHandle[Clip]) *Clip { return clip.For(e) }, options, legs); err != nil {
		return err
	}
	c.Move.ByServer, c.Move.IgnoreRoot = true, true
	if server := systems.ServerOf(app); server != nil {
		c.anchor(server.Level())
	}
	return send(app, e, c, delivery)
}

// Stop has the server end a character's moves that have a tag. To stop a move that may still be on its
// way to the owner, use the delivery that started it.
func Stop(app *ecs.App, e ecs.Entity, tag Tag, delivery systems.Delivery) error {
	return send(app, e, halt{Tag: tag}, delivery)
}

// StopAll is Stop for every tag.
func StopAll(app *ecs.App, e ecs.Entity, delivery systems.Delivery) error {
	return send(app, e, halt{All: true}, delivery)
}

func send[T chain | halt](app *ecs.App, e ecs.Entity, effect T, delivery systems.Delivery) error {
	if ecs.Get[components.Movement](app, e) != nil && ecs.Get[State](app, e) == nil {
		return errors.New("the character has no forced.Plugin: list it on the server and on every client")
	}
	return systems.Apply(app, e, effect, delivery)
}

func (c *chain) pack(clips clips, own func(systems.ConfigHandle[Clip]) *Clip, o Options, legs []Leg) (err error) {
	if len(legs) == 0 || len(legs) > maxChain {
		return fmt.Errorf("a forced move has %d legs, want 1 to %d", len(legs), maxChain)
	}
	if err := o.validate(); err != nil {
		return fmt.Errorf("a forced move: %w", err)
	}
	for i := range legs {
		if c.Legs[i], err = legs[i].pack(clips, own); err != nil {
			return fmt.Errorf("leg %d of a forced move: %w", i+1, err)
		}
	}
	c.Move = move{
		Tag: o.Tag, Priority: o.Priority, End: o.End, Gravity: o.Gravity,
		Additive: o.Additive, IgnoreRoot: o.IgnoreRoot, Legs: uint16(len(legs)),
	}
	return nil
}

// open returns the character's state, less the moves that a teleport or a knockback has ended.
func (f *Mover) open(m *systems.Move) *State {
	s := f.state.Of(m)
	if !s.sound() {
		*s = State{}
	}
	teleported, knocked := teleports(m.State) != s.teleports, f.knockbacks(m) != s.knockbacks
	if s.count > 0 && (teleported || knocked) {
		s.teleports, s.knockbacks = teleports(m.State), f.knockbacks(m)
		velocity := m.State.Velocity
		f.stopIf(m, s, func(move *move) bool { return teleported || !move.Additive })
		m.State.Velocity = velocity
	}
	return s
}

// teleports counts the cuts that end a forced move.
func teleports(state *components.Movement) uint8 { return state.Teleports - state.Wraps }

func (f *Mover) knockbacks(m *systems.Move) uint8 {
	if state := f.modifiers.Of(m); state != nil {
		return state.Knockbacks
	}
	return 0
}

func (f *Mover) begin(m *systems.Move, c *chain) {
	if c.Move.Legs == 0 || c.Move.Legs > maxChain {
		return
	}
	s := f.open(m)
	if !c.Move.Additive && !s.Overridden {
		s.resume = m.State.OwnVelocity()
	}
	for s.count == maxMoves || s.firstLeg(int(s.count))+int(c.Move.Legs) > maxLegs {
		f.stop(m, s, s.weakest())
	}
	copy(s.legs[s.firstLeg(int(s.count)):], c.Legs[:c.Move.Legs])
	s.moves[s.count] = c.Move
	s.count++
	s.teleports, s.knockbacks = teleports(m.State), f.knockbacks(m)
	s.publish()
	f.eventsOf(&c.Move).started.Emit(m, Started{c.Move.Tag})
}

func (f *Mover) halt(m *systems.Move, h halt) {
	f.stopIf(m, f.open(m), func(move *move) bool { return h.All || move.Tag == h.Tag })
}

func (f *Mover) stopIf(m *systems.Move, s *State, ends func(*move) bool) {
	for i := int(s.count) - 1; i >= 0; i-- {
		if ends(&s.moves[i]) {
			f.stop(m, s, i)
		}
	}
	s.publish()
}

// stop cuts a move short.
func (f *Mover) stop(m *systems.Move, s *State, i int) {
	if move := &s.moves[i]; i == s.ruler() {
		m.State.Velocity = s.endVelocity(move, move.vertical(s.current(i)), m.State.OwnVelocity()).Add(m.State.Inherited)
	}
	f.end(m, s, i, false)
}

func (f *Mover) end(m *systems.Move, s *State, i int, completed bool) {
	f.eventsOf(&s.moves[i]).ended.Emit(m, Ended{s.moves[i].Tag, completed})
	s.drop(i)
}

func (f *Mover) eventsOf(move *move) *events {
	if move.ByServer {
		return &f.server
	}
	return &f.own
}

// pairEvents has the framework emit Started and Ended where the step cannot, as at a respawn.
func (f *Mover) pairEvents(app *ecs.App) error {
	return systems.Pair(app, systems.Span[Started, Ended]{
		Start: f.server.started, End: f.server.ended,
		EndOf: func(start Started) Ended { return Ended{Tag: start.Tag} },
		Ongoing: func(e ecs.Entity, report func(Started)) {
			switch s := ecs.Get[State](app, e); {
			case s == nil || !s.sound():
			case *ecs.Get[components.Role](app, e) != components.Proxy:
				for _, move := range s.live() {
					report(Started{move.Tag})
				}
			case s.Overridden:
				report(Started{s.Tag}) // a proxy's state has no other move
			}
		},
	})
}
