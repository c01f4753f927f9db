package systems

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/state/kinds"
)

// Move is one character during one move. It is valid until the step returns. Effects and hooks that run
// between moves get a Move with a Delta of zero.
type Move struct {
	// Proposal is what the motor will be asked to do. Multiply its scales
	// rather than set them, so that plugins compose: m.Scale.Speed *= 0.5.
	components.Proposal

	Entity ecs.Entity
	ID     components.NetID
	// Delta is the move's duration, and Seconds is Delta in seconds.
	Delta   time.Duration
	Seconds float64
	// Time is the world time at which the move begins.
	Time time.Duration
	// Start is where the character was at Time. State.Position has already been
	// carried by a deck for the whole move when the first step runs.
	Start mgl64.Vec3

	// Input is quantized, exactly as the server gets it. Only a step in phase Steer may write it.
	Input    *components.Input
	State    *components.Movement
	Settings *components.Settings

	core         *core
	runner       *mover.Runner
	random       *rand.Rand
	gaitPriority int
	// chain counts the carriers that AsSeen is following.
	chain int
	// program and values are the code and the parameters of the character.
	program *program
	values  *kinds.Values
	// responses came with the last correction, and are by type.
	responses []wire.Payload
}

func newMove(c *core) *Move {
	m := &Move{core: c, responses: make([]wire.Payload, len(c.catalog.Responses))}
	m.runner = mover.NewRunner(c.store, &c.world, plugins{m}, &m.Proposal)
	m.Input = m.runner.Input
	m.random = rand.New(m.runner)
	return m
}

// begin shows plugins the move that the runner has begun.
func (m *Move) begin() {
	r := m.runner
	m.Entity = r.Entity
	m.ID = r.ID
	m.Delta = r.Delta
	m.Seconds = r.Motor.Seconds
	m.Time = r.Motor.From
	m.Start = r.Start
	m.State = r.State
	m.Settings = r.Settings
	m.gaitPriority = noGait
	m.program = m.core.programs[r.Catalog.Kind]
	m.findValues()
}

// findValues looks up the character's parameters. Call it again if its tuning changes.
func (m *Move) findValues() { m.values = m.program.kind.ValuesOf(m.runner) }

// SetGait asks for a gait. Among a move's requests the highest priority wins, and among equal
// priorities the slowest gait. The built-in plugins use 10 for gaits, 20 for sprint and 30 for stances.
func (m *Move) SetGait(gait components.Gait, priority int) {
	if priority > m.gaitPriority || priority == m.gaitPriority && gait.Speed < m.Gait.Speed {
		m.Gait = gait
		m.gaitPriority = priority
	}
}

const noGait = math.MinInt

// Steer replaces Input with the input of a player who faces a direction, runs along it and presses nothing. The
// direction's length and height do not matter, and a direction with no horizontal part means straight ahead. Call
// it in phase Steer. The game's Input component, and so the camera, is untouched.
func (m *Move) Steer(direction mgl64.Vec3) {
	yaw := m.State.Yaw
	if direction[0] != 0 || direction[2] != 0 {
		yaw = exact.YawOf(direction)
	}
	ahead := exact.Forward(yaw)
	*m.Input = components.Input{Stick: mgl64.Vec2{ahead[0], ahead[2]}, Yaw: yaw}
}

// BlockAbilities makes every plugin's input read as zero for the rest of the
// move. Steps still run, so that their timers do.
func (m *Move) BlockAbilities() { m.bound().BlockAbilities() }

// AbilitiesBlocked reports whether an earlier step called BlockAbilities.
func (m *Move) AbilitiesBlocked() bool { return m.runner != nil && m.runner.Blocked }

// Forced reports whether an earlier step proposed forced motion.
func (m *Move) Forced() bool { return m.Override.Seconds > 0 || m.Push != mgl64.Vec3{} }

// Seal keeps the owner from combining this move with the next or delaying it.
// A press, an event or a change to a discrete field does so by itself.
func (m *Move) Seal() { m.bound().Sealed = true }

// Fail has this frame's Update return an error, with the character's ID. The move and the
// game go on. It is for a limit or a mistake that must not pass in silence. A nil error does nothing.
func (m *Move) Fail(err error) {
	if err != nil {
		m.bound().Fail(err)
	}
}

// Rand returns a random source that is part of the predicted state. The owner
// can foresee it. Its integers and Float64 are the same on every machine.
func (m *Move) Rand() *rand.Rand {
	m.bound()
	return m.random
}

// View returns the unit vector along which the player looks, from Input's Yaw and Pitch.
func (m *Move) View() mgl64.Vec3 {
	sin, cos := exact.SinCos(m.Input.Pitch)
	return exact.AddScaled(mgl64.Vec3{0, sin, 0}, exact.Forward(m.Input.Yaw), cos)
}

// Level returns the level as it is at the end of the move, for queries. It leaves out the layers in the
// character's Settings.Passes.
func (m *Move) Level() collision.Moment {
	return m.bound().Level().Passing(m.Settings.Passes)
}

// LevelName returns the name that Server.ChangeLevel gave the level in play, or
// "" for Movement.Level. It is for a plugin that places things in levels.
func (m *Move) LevelName() string { return m.bound().World.Name }

// Launch replaces State.Velocity, and takes the character off the ground if the new velocity points up.
// The velocity is in the same space as State.Velocity, so you can pass State.Velocity plus an impulse:
// it is relative to the deck while the character rides one, and in world space in the air. A launch
// straight up or down keeps the character over a deck that it has left.
func (m *Move) Launch(velocity mgl64.Vec3) { m.bound().Motor.Launch(velocity) }

// Throw is Launch for a knockback. The velocity is relative to the deck that the character rides or has
// left. In a custom mode, the throw replaces Slide's velocity for as long as the character would fly
// over level ground, from 0.4 to 5 s.
func (m *Move) Throw(velocity mgl64.Vec3) { m.bound().Motor.Throw(velocity) }

// Shift moves the character now, climbing steps and sliding along walls, and
// returns how far it went. Its velocity stays as it is.
func (m *Move) Shift(by mgl64.Vec3) mgl64.Vec3 { return m.bound().Motor.Shift(by) }

// Slide moves the character at a velocity for the length of the move, and sets State.Velocity to the velocity that
// is left after collisions. It is for custom modes. A root, or a Scale.Speed of zero, removes the horizontal part,
// and a forced move or a Throw takes its place. The mode must apply any other Scale.Speed itself.
func (m *Move) Slide(velocity mgl64.Vec3) { m.bound().Motor.Slide(velocity, m.Seconds) }

// Cling is for a custom mode that holds on to something that moves, such as a ship's ladder. Pass the pose of that
// thing. The nearest body within reach that moves the same way becomes the character's deck, and Slide is relative
// to it. Call it before Slide in every move. It reports whether there is such a body.
func (m *Move) Cling(with collision.Pose, reach float64) bool {
	return m.bound().Motor.Cling(with, reach)
}

// ClingTo is Cling for the body that a query has hit, given as collision.Hit.Deck. It reports false for anything that cannot move.
func (m *Move) ClingTo(deck uint16) bool { return m.bound().Motor.ClingTo(deck) }

// Renumbered takes a deck number that the last move stored, and returns the same deck's number in this
// move. A piece that the character has built gets a new number when the server accepts it, or zero when
// the server refuses it. A step that keeps a deck's number calls this in every move.
func (m *Move) Renumbered(deck uint16) uint16 { return m.bound().Renumbered(deck) }

// Floor looks for a floor at most reach below the character.
func (m *Move) Floor(reach float64) (collision.Hit, bool) { return m.bound().Motor.Floor(reach) }

// Fits reports whether the character has room here for another capsule.
func (m *Move) Fits(capsule components.Capsule) bool { return m.bound().Motor.Fits(capsule) }

// IsClear reports whether the character could move straight from one position to another, past
// the level and the characters that block it. Use it to check for room before an ability starts.
func (m *Move) IsClear(from, to mgl64.Vec3) bool { return m.bound().Motor.IsClear(from, to) }

// Teleport puts the character somewhere else in one cut, which is neither
// smoothed nor interpolated.
func (m *Move) Teleport(position mgl64.Vec3) { m.teleport(position, Teleported{}) }

func (m *Move) teleport(position mgl64.Vec3, event Teleported) {
	m.bound().Place(position)
	m.State.Teleports++
	m.core.teleported.Emit(m, event)
}

// Wrap moves the character by an offset in one cut, as round the edge of a screen.
// Its velocity, its mode and its forced moves go on, and there is no event.
func (m *Move) Wrap(offset mgl64.Vec3) {
	m.bound().Wrap(offset)
	m.State.Teleports++
	m.State.Wraps++
	m.Seal()
}
