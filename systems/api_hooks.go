package systems

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Claim is where an owner says that its move ended. The server cannot trust it.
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

func addHook[F any](app *ecs.App, to *ecs.Schedule[side, owned[F]], where side, name string, hook F, order []ecs.Order) error {
	if reflect.ValueOf(hook).IsNil() {
		return app.Fail(fmt.Errorf("hook %q is nil", name))
	}
	return to.Add(where, name, ownedBy(app, hook), order...)
}

// OnClaim adds a hook that runs on the server when its result for a move differs
// from the owner's, before it decides on a correction. The hook may
// move the character. It never sees a claim from before a teleport.
func OnClaim(app *ecs.App, name string, hook func(m *Move, claim Claim), order ...ecs.Order) error {
	return addHook(app, declaring(app, "OnClaim").code.claim, onServer, name, hook, order)
}

// OnCheck adds a check that forces a correction by returning true. It runs on the server
// after a tick's last move, unless a correction is already on its way. Predicted state
// is always compared, and needs no check.
func OnCheck(app *ecs.App, name string, wrong func(m *Move, claim Claim) bool, order ...ecs.Order) error {
	return addHook(app, declaring(app, "OnCheck").code.check, onServer, name, wrong, order)
}

// OnCorrection adds a hook that runs on the owner once it has taken the server's
// state and responses, before it replays its later moves.
func OnCorrection(app *ecs.App, name string, hook func(m *Move), order ...ecs.Order) error {
	return addHook(app, declaring(app, "OnCorrection").code.correction, onOwner, name, hook, order)
}

// AfterReplay adds a hook that runs on the owner once it has replayed its moves.
// It may move the character. It does not run for a correction that brings a teleport.
func AfterReplay(app *ecs.App, name string, hook func(m *Move, replay Replay), order ...ecs.Order) error {
	return addHook(app, declaring(app, "AfterReplay").code.afterReplay, onOwner, name, hook, order)
}

// OnRespawn adds a hook that runs on the server, just before a respawn resets the predicted state of a
// character that has the plugin. Use it to undo a change to Settings, which outlast a respawn.
func OnRespawn(app *ecs.App, hook func(m *Move)) {
	if hook == nil {
		_ = app.Fail(errors.New("the hook of OnRespawn is nil"))
	}
	Provide(app, respawnHook(hook))
}

type respawnHook func(m *Move)

// OnClose adds a hook that runs at each call of Server.Close or Client.Close. Use it to end a plugin's
// goroutines. The app may still be updated afterwards, and a client may connect again.
func OnClose(app *ecs.App, hook func()) {
	if hook == nil {
		_ = app.Fail(errors.New("the hook of OnClose is nil"))
	}
	c := declaring(app, "OnClose")
	c.onClose = append(c.onClose, hook)
}

// runCloseHooks accepts the nil core of a Server or Client that is in no app.
func (c *core) runCloseHooks() {
	if c != nil {
		for _, hook := range c.onClose {
			hook()
		}
	}
}

// ResponseHandle reads what the server sent with a correction.
type ResponseHandle[T any] struct{ response *catalog.Payload }

// Response sends the owner a T with every correction. fill runs on the server
// each time a correction is sent. T is a struct of numbers and bools, of up to 128 bytes.
func Response[T any](app *ecs.App, fill func(m *Move) T) ResponseHandle[T] {
	c := declaring(app, "Response")
	response, err := catalog.DeclarePayload[T](&c.catalog.Responses, "response")
	if _ = app.Fail(err); fill == nil {
		_ = app.Fail(fmt.Errorf("response %s has no function to fill it", reflect.TypeFor[T]()))
	}
	pack := func(m *Move, payload *wire.Payload) { catalog.Pack(response, new(fill(m)), payload) }
	c.code.responses = append(c.code.responses, ownedBy(app, payloadFunc{response, pack}))
	return ResponseHandle[T]{response}
}

// Of returns the response to the last correction. It is for OnCorrection and
// AfterReplay hooks: a step that read it would not match the server.
func (h ResponseHandle[T]) Of(m *Move) T {
	m.bound()
	return catalog.Unpack[T](h.response, &m.responses[made(h.response).Index])
}
