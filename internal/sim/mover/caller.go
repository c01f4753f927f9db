package mover

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// Caller calls a program on one runner's move. It is that runner's Plugins, and
// the Hooks of packages authority and predict, none of which can name an M.
type Caller[M any] struct {
	// ProgramOf returns the program of the character that a runner is bound to.
	ProgramOf func(*Runner) *Program[M]
	// OfKind returns a kind's, untuned.
	OfKind func(kind int) *Program[M]
	Runner *Runner
	Move   *M
	// OnBegin brings Move up to date with Runner.
	OnBegin func()
	// Responses came with the last correction, and are by type.
	Responses []wire.Payload
}

// Program returns that of the runner's character. An effect that tunes it changes this.
func (c *Caller[M]) Program() *Program[M] { return c.ProgramOf(c.Runner) }

// Begin starts a move or an instant.
func (c *Caller[M]) Begin() { c.OnBegin() }

// RunSteps runs every step, in order.
func (c *Caller[M]) RunSteps() {
	for _, step := range c.Program().Steps.Ordered() {
		step.Run(c.Move)
	}
}

// RunEffect runs one effect, if the character has its plugin.
func (c *Caller[M]) RunEffect(effect *wire.Payload) {
	if run := c.Program().Effects[effect.Type].Run; run != nil {
		run(c.Move, effect)
	}
}

// between runs plugins' code at an instant between two moves.
func (c *Caller[M]) between(run func(m *M)) {
	c.Runner.BeginInstant()
	run(c.Move)
	c.Runner.End()
}

// Wanted reports whether a kind has any OnClaim hooks, and any OnCheck hooks.
func (c *Caller[M]) Wanted(kind int) (claims, checks bool) {
	p := c.OfKind(kind)
	return len(p.Claim.Ordered()) > 0, len(p.Check.Ordered()) > 0
}

// Claim runs the OnClaim hooks.
func (c *Caller[M]) Claim(position mgl64.Vec3, now time.Duration) {
	for _, hook := range c.Program().Claim.Ordered() {
		c.between(func(m *M) { hook(m, position, now) })
	}
}

// Wrong runs the OnCheck hooks, and reports whether any forces a correction.
func (c *Caller[M]) Wrong(position mgl64.Vec3, now time.Duration) (wrong bool) {
	for _, hook := range c.Program().Check.Ordered() {
		c.between(func(m *M) { wrong = hook(m, position, now) || wrong })
	}
	return wrong
}

// Respond appends the responses that go with a correction.
func (c *Caller[M]) Respond(responses []wire.Payload) []wire.Payload {
	for _, response := range c.Program().Responses {
		if response.Run == nil {
			continue
		}
		responses = append(responses, wire.Payload{})
		c.between(func(m *M) { response.Run(m, &responses[len(responses)-1]) })
	}
	return responses
}

// Corrected runs the OnCorrection hooks, with the server's responses.
func (c *Caller[M]) Corrected(responses []wire.Payload) {
	for _, response := range responses {
		c.Responses[response.Type] = response
	}
	for _, hook := range c.Program().Correction.Ordered() {
		c.between(hook)
	}
}

// Replayed runs the AfterReplay hooks.
func (c *Caller[M]) Replayed(before mgl64.Vec3) {
	for _, hook := range c.Program().AfterReplay.Ordered() {
		c.between(func(m *M) { hook(m, before) })
	}
}
