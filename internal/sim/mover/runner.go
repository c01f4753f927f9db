// Package mover runs moves on a character's components, and saves, restores and
// hashes them. Owner and server use it alike.
package mover

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/picture"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/contact"
	"github.com/surefoot-go/surefoot/internal/sim/motor"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/books"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// MaxFrame is the most time that one Update simulates. The rest of a longer
// frame is dropped, so that nothing fast-forwards after a hitch.
const MaxFrame = 250 * time.Millisecond

// Plugins is the game's code, as a runner calls it.
type Plugins interface {
	// Begin tells it that a move, or an instant between two, has begun.
	Begin()
	// RunSteps runs every step, in order.
	RunSteps()
	// RunEffect runs one effect.
	RunEffect(effect *wire.Payload)
}

// Step describes one of the plugins' steps, for reports.
type Step struct {
	Name string
	// Source is the plugin's own function.
	Source reflect.Value
	// Plugin and File say where the step was added.
	Plugin, File string
}

// Steps is a resource that lists all of an app's steps.
type Steps []*Step

// Runner runs the moves of one character at a time. Each goroutine needs its own.
type Runner struct {
	Store *Store
	World *world.World

	// Bind sets these. Catalog is that of the character's kind, and the rest point into the ECS world.
	Catalog  *catalog.Catalog
	Entity   arche.Entity
	ID       components.NetID
	State    *components.Movement
	Settings *components.Settings
	Clock    *components.Clock
	Books    *books.Books

	// Input is the move's own copy.
	Input *components.Input
	Delta time.Duration
	// Start is where the character was as the move began.
	Start mgl64.Vec3
	Motor motor.Motor
	// Sets are those that the character's moves name. Set it after Bind, to run any.
	Sets *world.History
	// Views are those that an owner's moves name. Set it like Sets.
	Views *world.Views
	// ViewBefore is the view that the owner's last move named. Set it before each of its moves.
	ViewBefore world.View
	Solver     contact.Solver
	spareSets  [2]world.Set
	// Diverged says that the server has changed the character since its owner last agreed. The move's set
	// may then lack a character that the state names, so Other looks in the newest snapshot too.
	Diverged bool

	// Emitted are the events since Bind that nobody has taken.
	Emitted []wire.Payload
	// Sealed says that the move must not be combined, and Blocked that abilities are.
	Sealed, Blocked bool
	// Rewritten says that the move's copies of the input may no longer be what the player asked.
	Rewritten bool
	// Busy is set while plugins' code runs.
	Busy bool
	// Watch, if a test has set it, is called in place of each step, and must call run.
	Watch func(step *Step, run func())

	plugins Plugins
	stage   world.Stage
	// view is the move's, or nil if it has the scenery as it is. undo is the state as the move began.
	view *world.View
	undo []unsafe.Pointer
	// editsState is nil unless a plugin's steps edit the world. switches are the move's, without its edits.
	editsState *catalog.State
	switches   []collision.Switch
	// suspended says that the move has taken the character where its view does not reach.
	suspended bool
	// states point into the ECS world. inputs are the move's own copies, and
	// firstInputs those of the move that it may be combined with.
	states, inputs, firstInputs []unsafe.Pointer
	codecs                      catalog.CodecScratch
	packed                      []byte
	fault                       error
	named                       []components.NetID
	// effect is the effect that is running, or nil.
	effect *wire.Payload
	// screen is the move's copy of screenInput, which is nil unless a plugin senses characters as they were seen.
	screen      Screen
	screenInput *catalog.Input
	recall      picture.Recall
	// finiteSettings are the last that Repair found so.
	finiteSettings components.Settings
}

// NewRunner returns a runner whose motor reads proposal.
func NewRunner(store *Store, w *world.World, plugins Plugins, proposal *components.Proposal) *Runner {
	c := store.Catalog
	r := &Runner{Store: store, World: w, Catalog: c, plugins: plugins}
	r.states = make([]unsafe.Pointer, len(c.States))
	r.packed = make([]byte, len(c.Types.Spawn))
	for i := 0; i < len(c.States) && store.amongScenery != nil; i++ {
		r.undo = append(r.undo, c.States[i].Layout.New())
	}
	for _, input := range c.Inputs {
		r.inputs = append(r.inputs, input.Layout.New())
		r.firstInputs = append(r.firstInputs, input.Layout.New())
	}
	r.Input = InputOf[components.Input](r, c.Input)
	r.Motor.Input = r.Input
	r.Motor.Proposal = proposal
	r.screenInput = catalog.Find[Screen](c.Inputs)
	r.editsState = catalog.Find[world.Edits](c.States)
	r.Motor.Records = w.Senses
	r.Solver = contact.Solver{Motor: &r.Motor, Crowd: &w.Crowd}
	return r
}

// Bind points the runner at a character. The store must stay locked while it is in use.
func (r *Runner) Bind(e arche.Entity, id components.NetID, c *catalog.Catalog, cache *motor.Cache) {
	if c != r.Catalog {
		r.Catalog = c
		clear(r.states) // this kind may lack some
	}
	for _, state := range c.States {
		r.states[state.Index] = r.Store.Part(e, state.Component)
	}
	r.Entity = e
	r.ID = id
	r.State = StateOf[components.Movement](r, c.Movement)
	r.Settings = StateOf[components.Settings](r, c.Settings)
	r.Clock = StateOf[components.Clock](r, c.Clock)
	r.Books = StateOf[books.Books](r, c.Books)
	r.Emitted = r.Emitted[:0]

	r.Motor.State = r.State
	r.Motor.Settings = r.Settings
	r.showWorld()
	r.Motor.Cache = cache
}

// Run makes one move. This is the one function that owner and server share, and
// all that it depends on is the character's state, its arguments, the level and the set that it names.
func (r *Runner) Run(move []uint32, effects *EffectLog) {
	r.LoadInput(move)
	delta := wire.Duration(move)
	percent := 100 + time.Duration(move[wire.LaneSkew]) - wire.MaxSkew
	r.begin(delta, delta*percent/100)
	r.State.ViewYaw = r.Input.Yaw
	r.State.ViewPitch = r.Input.Pitch
	switch {
	case r.World.IsFixed():
		r.simulate(move, effects)
	case r.World.Scenery == nil:
		r.setSwitches(move)
		r.simulate(move, effects)
		r.leaveStage()
	default:
		r.setSwitches(move)
		r.Store.amongScenery(r, move, effects)
		r.leaveStage()
	}
	r.End()
}

func (r *Runner) simulate(move []uint32, effects *EffectLog) {
	r.Motor.Begin()
	r.meet(world.Name(move[wire.LaneSet]))
	effects.RunUpTo(r, uint16(move[wire.LaneEffects]))
	r.plugins.RunSteps()
	r.noteHead()
	r.Clock.World = r.Motor.To
}

// BeginInstant lets plugins' code run on the character between two moves, until End.
func (r *Runner) BeginInstant() {
	for _, input := range r.Catalog.Inputs {
		input.Zero(r.inputs[input.Index])
	}
	r.Input.Yaw = r.State.ViewYaw
	r.Input.Pitch = r.State.ViewPitch
	r.begin(0, 0)
	r.showWorld()
	r.senseEveryone()
}

func (r *Runner) begin(delta, worldDelta time.Duration) {
	r.Delta = delta
	r.Start = r.State.Position
	r.Busy = true
	r.Sealed = false
	r.Blocked = false
	r.Rewritten = false
	r.suspended = false
	r.Motor.Seconds = float64(delta) / float64(time.Second)
	r.Motor.From = r.Clock.World
	r.Motor.To = r.Clock.World + worldDelta
	r.Motor.Propose(r.Settings, r.Motor.Proposal)
	if r.Solver.Set != nil {
		r.Solver.Clear()
	}
	r.plugins.Begin()
}

// End ends a move or an instant.
func (r *Runner) End() {
	r.Repair(r.Start)
	r.Busy = false
}

// RunMode runs a custom mode's step without the controls that the move forbids.
func (r *Runner) RunMode(step func()) {
	input, yaw, proposal := *r.Input, r.State.Yaw, r.Motor.Proposal
	if r.Motor.Held() {
		r.Input.Stick = mgl64.Vec2{}
		r.Input.Rise = 0
		r.Input.Drop = false
	}
	if proposal.Rooted || proposal.NoJump {
		r.Input.Jump = false
		r.Input.JumpHeld = false
	}
	noTurn := proposal.NoTurn // the step may set it, to turn the body itself
	step()
	*r.Input = input
	if noTurn {
		r.State.Yaw = yaw
	}
}

// RunEffect runs an effect now.
func (r *Runner) RunEffect(effect *wire.Payload) {
	r.effect = effect
	r.plugins.RunEffect(effect)
	r.effect = nil
}

// Emit counts an event of a type, and returns its payload for the caller to fill.
func (r *Runner) Emit(event *catalog.Event) *wire.Payload {
	count := &r.Books.Events[event.Index]
	*count++
	r.Emitted = append(r.Emitted, wire.Payload{Number: *count})
	return &r.Emitted[len(r.Emitted)-1]
}

// SkipWorldTo puts the character's world time forward. A rider goes with its deck.
func (r *Runner) SkipWorldTo(t time.Duration) {
	if t <= r.Clock.World {
		return
	}
	// The next move takes one who rides scenery from where the last had that.
	if _, rides := world.DeckAsMet(r.State, r.Clock); !rides {
		r.State.Position = r.World.Carried(r.State, r.Clock.World, t)
	}
	r.Clock.World = t
}

// WaitUntil is SkipWorldTo for a character that the server holds still. One in the air stays over its deck too.
func (r *Runner) WaitUntil(t time.Duration) {
	if t > r.Clock.World && r.State.Inherited != (mgl64.Vec3{}) {
		r.Motor.Coast((t - r.Clock.World).Seconds())
	}
	r.SkipWorldTo(t)
}

// SkewFor returns the skew lane that brings a world time back to the server's,
// by 1% for each 20 ms that it leads or lags.
func SkewFor(lead time.Duration) uint32 {
	return uint32(wire.MaxSkew - min(max(lead/(20*time.Millisecond), -wire.MaxSkew), wire.MaxSkew))
}
