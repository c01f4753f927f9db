package systems

import (
	"math/rand/v2"
	"time"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/motor"
	"github.com/surefoot-go/surefoot/internal/wire"
)

// maxFrame is the most time that one Update simulates. The rest of a longer
// frame is dropped, so that nothing fast-forwards after a hitch.
const maxFrame = 250 * time.Millisecond

func newMove(c *core) *Move {
	m := &Move{core: c, states: make([]unsafe.Pointer, len(c.states))}
	for _, input := range c.inputs {
		m.inputs, m.earlierInputs = append(m.inputs, input.layout.New()), append(m.earlierInputs, input.layout.New())
	}
	for _, response := range c.responses {
		m.responses = append(m.responses, response.layout.New())
	}
	m.Input = c.input.Of(m)
	m.motor.Input, m.motor.Proposal = m.Input, &m.Proposal
	m.random = rand.New(moveSource{m})
	return m
}

// bind points the move at a character. The world must stay locked while it is in use.
func (m *Move) bind(e ecs.Entity, id components.NetID, cache *motor.Cache) {
	c := m.core
	for i, state := range c.states {
		m.states[i] = c.partOf(e, state.component)
	}
	m.Entity, m.ID, m.motor.Cache = e, id, cache
	m.State, m.Settings, m.clock, m.counts = c.movement.Of(m), c.settings.Of(m), c.clock.Of(m), c.counts.Of(m)
	m.motor.State, m.motor.Settings, m.motor.Level, m.motor.Switches = m.State, m.Settings, c.level, c.switches
	m.emitted, m.kept = m.emitted[:0], 0
}

// save packs all of the character's predicted state.
func (m *Move) save(packed []byte) {
	for i, state := range m.core.states {
		state.layout.Pack(packed[state.offset:], m.states[i])
	}
}

// restore is the reverse of save.
func (m *Move) restore(packed []byte) {
	for i, state := range m.core.states {
		state.layout.Unpack(m.states[i], packed[state.offset:])
	}
}

// takeInput quantizes what the game has written into a move's lanes, and uses
// up the presses. It reports whether there were any.
func (m *Move) takeInput(move []uint32) (pressed bool) {
	c := m.core
	for _, input := range c.inputs {
		p := c.partOf(m.Entity, input.component)
		if input == c.input.input {
			p = m.tameInput((*components.Input)(p), &pressed)
		}
		input.encode(move, p, &m.scratch)
		pressed = input.release(p) || pressed
	}
	return pressed
}

// tameInput returns a copy with the stick shortened as a whole: cut off axis by
// axis, it would change direction.
func (m *Move) tameInput(input *components.Input, pressed *bool) unsafe.Pointer {
	*m.Input = *input
	*pressed = m.core.input.input.release(unsafe.Pointer(input)) || *pressed
	if x, z := input.Stick[0], input.Stick[1]; float64(x*x)+float64(z*z) > 1 {
		unit := exact.Normalize([3]float64{x, z, 0})
		m.Input.Stick = [2]float64{unit[0], unit[1]}
	}
	m.Input.Pitch = min(max(input.Pitch, -90), 90)
	return unsafe.Pointer(m.Input)
}

func (m *Move) loadInput(move []uint32) {
	for i, input := range m.core.inputs {
		_ = input.decode(m.inputs[i], move, &m.scratch) // the server has checked what it received
	}
	m.Input.Pitch = min(max(m.Input.Pitch, -90), 90)
}

// run makes one move. This is the one function that owner and server share, and
// all that it depends on is the character's state, its arguments and the level.
func (m *Move) run(move []uint32, effects *effectLog) {
	m.loadInput(move)
	delta := wire.Duration(move)
	percent := 100 + time.Duration(move[wire.LaneSkew]) - wire.MaxSkew
	m.open(delta, delta*percent/100)
	m.State.ViewYaw, m.State.ViewPitch = m.Input.Yaw, m.Input.Pitch
	m.motor.Begin()
	effects.runUpTo(m, uint16(move[wire.LaneEffects]))
	for _, step := range m.core.steps.Ordered() {
		step(m)
	}
	m.mend(m.Start)
	m.clock.World, m.busy = m.motor.To, false
}

// between runs plugins' code on the character at an instant between two moves.
func (m *Move) between(run func(m *Move)) {
	for i, input := range m.core.inputs {
		input.zero(m.inputs[i])
	}
	m.Input.Yaw, m.Input.Pitch = m.State.ViewYaw, m.State.ViewPitch
	m.open(0, 0)
	run(m)
	m.mend(m.Start)
	m.busy = false
}

func (m *Move) open(delta, worldDelta time.Duration) {
	m.Delta, m.Seconds, m.Time = delta, float64(delta)/float64(time.Second), m.clock.World
	m.motor.Seconds, m.motor.From, m.motor.To = m.Seconds, m.Time, m.Time+worldDelta
	m.Start = m.State.Position
	m.motor.Propose(m.Settings, &m.Proposal)
	m.gaitPriority, m.busy, m.sealed, m.blocked = noGait, true, false, false
	m.findBlockers()
}

// skipWorldTo puts the character's world time forward. A rider goes with its deck.
func (m *Move) skipWorldTo(t time.Duration) {
	if t <= m.clock.World {
		return
	}
	m.State.Position, m.clock.World = m.core.carried(m.State, m.clock.World, t), t
}

// carried returns where its deck takes a character from one world time to another.
func (c *core) carried(state *components.Movement, from, to time.Duration) mgl64.Vec3 {
	if state.Deck == 0 || from == to {
		return state.Position
	}
	deck := int(state.Deck) - 1
	return c.level.Pose(deck, to).ToWorld(c.level.Pose(deck, from).ToLocal(state.Position))
}

// skewFor returns the skew lane that brings a world time back to the server's,
// by 1% for each 20 ms that it leads or lags.
func skewFor(lead time.Duration) uint32 {
	return uint32(wire.MaxSkew - min(max(lead/(20*time.Millisecond), -wire.MaxSkew), wire.MaxSkew))
}

// encodeInput puts the move's own copy of one input into its lanes.
func (m *Move) encodeInput(move []uint32, input *inputType) {
	input.encode(move, m.inputs[input.index], &m.scratch)
}

// showInput writes the move's held input where the server's game can read it.
func (m *Move) showInput() {
	for i, input := range m.core.inputs {
		p := m.core.partOf(m.Entity, input.component)
		copy(input.bytes(p), input.bytes(m.inputs[i]))
		input.release(p)
	}
}

// checkCodecs returns an error if a plugin's own codec refuses a move.
func (m *Move) checkCodecs(move []uint32) error {
	for i, input := range m.core.inputs {
		if input.codec != nil {
			if err := input.decode(m.inputs[i], move, &m.scratch); err != nil {
				return err
			}
		}
	}
	return nil
}
