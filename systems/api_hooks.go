package systems

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Claim is where an owner says that its move ended. Nothing vouches for it.
type Claim struct {
	// Position is finite, and given to the millimetre.
	Position mgl64.Vec3
	// Now is the server's time. It is the same for all claims of one tick.
	Now time.Duration
}

// Replay describes a correction whose later moves the owner has just run again.
type Replay struct {
	// Before is where the character was until the correction came.
	Before mgl64.Vec3
}

type program = mover.Program[Move]

// OnClaim adds a hook that runs on the server when a checked move has ended
// otherwise than the owner's did, before they are compared for good. It may
// move the character. It never sees a claim from before a teleport.
func OnClaim(app *ecs.App, name string, hook func(m *Move, claim Claim), order ...ecs.Order) error {
	run := func(m *Move, position mgl64.Vec3, now time.Duration) { hook(m, Claim{position, now}) }
	return mover.AddHook(app, declaring(app, "OnClaim"), (*program).ClaimHooks, mover.OnServer, name, hook, run, order)
}

// OnCheck adds an extra error check. It runs on the server after the last move
// of each tick that brought any, unless a correction is already on its way, and forces one by returning
// true. Predicted state is compared without it.
func OnCheck(app *ecs.App, name string, wrong func(m *Move, claim Claim) bool, order ...ecs.Order) error {
	run := func(m *Move, position mgl64.Vec3, now time.Duration) bool { return wrong(m, Claim{position, now}) }
	return mover.AddHook(app, declaring(app, "OnCheck"), (*program).CheckHooks, mover.OnServer, name, wrong, run, order)
}

// OnCorrection adds a hook that runs on the owner once it has taken the server's
// state and responses, before it replays its later moves.
func OnCorrection(app *ecs.App, name string, hook func(m *Move), order ...ecs.Order) error {
	return mover.AddHook(app, declaring(app, "OnCorrection"), (*program).CorrectionHooks, mover.OnOwner, name, hook, hook, order)
}

// AfterReplay adds a hook that runs on the owner once it has replayed its moves.
// It may move the character. It does not run for a correction that brings a teleport.
func AfterReplay(app *ecs.App, name string, hook func(m *Move, replay Replay), order ...ecs.Order) error {
	run := func(m *Move, before mgl64.Vec3) { hook(m, Replay{before}) }
	return mover.AddHook(app, declaring(app, "AfterReplay"), (*program).AfterReplayHooks, mover.OnOwner, name, hook, run, order)
}

// ResponseHandle reads what the server sent with a correction.
type ResponseHandle[T any] struct{ response *catalog.Payload }

// Response sends the owner a T with every correction. fill runs on the server
// each time one is sent. T is a struct of numbers and bools, of up to 128 bytes.
func Response[T any](app *ecs.App, fill func(m *Move) T) ResponseHandle[T] {
	return ResponseHandle[T]{mover.AddResponse(app, declaring(app, "Response"), fill)}
}

// Of returns the response to the last correction. It is for OnCorrection and
// AfterReplay hooks: a step that read it would not match the server.
func (h ResponseHandle[T]) Of(m *Move) T {
	m.bound()
	return catalog.Unpack[T](h.response, &m.caller.Responses[made(h.response).Index])
}
