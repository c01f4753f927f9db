package systems

import (
	"fmt"
	"reflect"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/wire"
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

type hookSide string

const (
	onServer hookSide = "server"
	onOwner  hookSide = "owner"
)

type hooks struct {
	claim       *ecs.Schedule[hookSide, func(*Move, Claim)]
	check       *ecs.Schedule[hookSide, func(*Move, Claim) bool]
	correction  *ecs.Schedule[hookSide, func(*Move)]
	afterReplay *ecs.Schedule[hookSide, func(*Move, Replay)]
}

func newHooks(app *ecs.App) hooks {
	return hooks{
		ecs.NewSchedule[hookSide, func(*Move, Claim)](app, "on claim", onServer),
		ecs.NewSchedule[hookSide, func(*Move, Claim) bool](app, "on check", onServer),
		ecs.NewSchedule[hookSide, func(*Move)](app, "on correction", onOwner),
		ecs.NewSchedule[hookSide, func(*Move, Replay)](app, "after replay", onOwner),
	}
}

func addHook[F any](app *ecs.App, schedule *ecs.Schedule[hookSide, F], side hookSide, name string, hook F, order []ecs.Order) error {
	if reflect.ValueOf(hook).IsNil() {
		return app.Fail(fmt.Errorf("hook %q is nil", name))
	}
	return schedule.Add(side, name, hook, order...)
}

// OnClaim adds a hook that runs on the server when a checked move has ended
// otherwise than the owner's did, before they are compared for good. It may
// move the character. It never sees a claim from before a teleport.
func OnClaim(app *ecs.App, name string, hook func(m *Move, claim Claim), order ...ecs.Order) error {
	return addHook(app, registering(app, "OnClaim").hooks.claim, onServer, name, hook, order)
}

// OnCheck adds an extra error check. It runs on the server after the last move
// of each tick that brought any, unless a correction is already on its way, and forces one by returning
// true. Predicted state is compared without it.
func OnCheck(app *ecs.App, name string, wrong func(m *Move, claim Claim) bool, order ...ecs.Order) error {
	return addHook(app, registering(app, "OnCheck").hooks.check, onServer, name, wrong, order)
}

// OnCorrection adds a hook that runs on the owner once it has taken the server's
// state and responses, before it replays its later moves.
func OnCorrection(app *ecs.App, name string, hook func(m *Move), order ...ecs.Order) error {
	return addHook(app, registering(app, "OnCorrection").hooks.correction, onOwner, name, hook, order)
}

// AfterReplay adds a hook that runs on the owner once it has replayed its moves.
// It may move the character. It does not run for a correction that brings a teleport.
func AfterReplay(app *ecs.App, name string, hook func(m *Move, replay Replay), order ...ecs.Order) error {
	return addHook(app, registering(app, "AfterReplay").hooks.afterReplay, onOwner, name, hook, order)
}

type responseType struct {
	payloadType
	fill func(m *Move, response *wire.Payload)
}

// ResponseHandle reads what the server sent with a correction.
type ResponseHandle[T any] struct{ response *responseType }

// Response sends the owner a T with every correction. fill runs on the server
// each time one is sent. T is a struct of numbers and bools, of up to 128 bytes.
func Response[T any](app *ecs.App, fill func(m *Move) T) ResponseHandle[T] {
	c := registering(app, "Response")
	if fill == nil || findPayload[T](c.responses) != nil {
		_ = app.Fail(fmt.Errorf("response %s needs one function to fill it, and no more", reflect.TypeFor[T]()))
	}
	response := &responseType{payloadType: newPayloadType[T](app)}
	response.fill = func(m *Move, payload *wire.Payload) {
		value := fill(m)
		packPayload(&response.payloadType, &value, payload)
	}
	c.responses = append(c.responses, response)
	return ResponseHandle[T]{response}
}

// Of returns the response to the last correction. It is for OnCorrection and
// AfterReplay hooks: a step that read it would not match the server.
func (h ResponseHandle[T]) Of(m *Move) T { return *(*T)(m.bound().responses[made(h.response).index]) }
