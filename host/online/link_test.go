//go:build !js

package online

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/session"
	"github.com/surefoot-go/surefoot/systems"
)

const frame, tick = time.Second / 75, time.Second / 60

// rig is a server and one client on a simulated clock.
type rig struct {
	*Link
	t       *testing.T
	network *simlink.Network
	server  *systems.Server
	world   *ecs.App
	ticked  time.Duration

	// refusal is what Admit returns, and dialError makes dials fail.
	refusal, dialError error
	wire               *simlink.Link
	dials              int
	states             []State
	left               []string
}

func newRig(t *testing.T, link *Link, serverOnly ...ecs.Plugin) *rig {
	r := &rig{Link: link, t: t, network: simlink.New(1)}
	r.server = &systems.Server{Listener: r.network, Admit: func(systems.Applicant) (systems.Admission, error) { return systems.Admission{}, r.refusal }}
	link.Dial = func() (_ net.Conn, err error) {
		if r.dials++; r.dialError != nil {
			return nil, r.dialError
		}
		r.wire, err = r.network.Dial(simlink.Conditions{RTT: 20 * time.Millisecond})
		return r.wire, err
	}
	var err error
	r.world, err = ecs.New(append(serverOnly, r.server)...)
	require.NoError(t, err)
	ecs.On(r.world, func(_ ecs.Entity, left systems.Left) { r.left = append(r.left, left.Reason) })
	_, err = ecs.New(link, &systems.Client{IdleTimeout: 2 * time.Second}, ecs.Func("watcher", func(app *ecs.App) error {
		ecs.On(app, func(_ ecs.Entity, status Status) { r.states = append(r.states, status.State) })
		return nil
	}))
	require.NoError(t, err)
	return r
}

func (r *rig) run(d time.Duration) {
	for range d / frame {
		for r.network.Advance(frame); r.ticked+tick <= r.network.Now(); r.ticked += tick {
			require.NoError(r.t, r.world.Update(tick))
		}
		require.NoError(r.t, r.app.Update(frame), "a lost connection is no error")
	}
}

func TestALostConnectionComesBack(t *testing.T) {
	r := newRig(t, &Link{})
	r.run(time.Second)
	r.wire.Outage(time.Minute)
	r.dialError = errors.New("no route")
	r.run(22 * time.Second)
	assert.Equal(t, "Reconnecting.", r.Status().Detail)
	assert.InDelta(t, 9, r.dials, 1, "the first, then after up to 0.5, 1 and 2 s, and then every 3 to 4 s")

	r.dialError = nil
	r.run(5 * time.Second)
	assert.Equal(t, []State{Connecting, Playing, Lost, Playing}, r.states)
	_, hasCharacter := r.client.Character()
	assert.True(t, hasCharacter)
}

func TestARefusalIsExplainedAndTriedAgain(t *testing.T) {
	for refusal, want := range map[error]Status{
		systems.ErrServerFull:                            {State: Full, Detail: "You will join as soon as someone leaves."},
		fmt.Errorf("4 seats: %w", systems.ErrServerFull): {State: Full, Detail: "You will join as soon as someone leaves."},
		errors.New(session.Draining):                     {State: Draining, Detail: "It takes no new players. You will join when it is back."},
		errors.New("wrong password"):                     {State: Refused, Detail: "Wrong password. Trying again."},
	} {
		r := newRig(t, &Link{})
		r.refusal = refusal
		r.run(3 * time.Second)
		assert.Equal(t, want, Status{State: r.Status().State, Detail: r.Status().Detail})
		r.refusal = nil
		r.run(5 * time.Second)
		assert.Equal(t, []State{Connecting, want.State, Playing}, r.states)
	}
}

func TestAFailedDialIsExplainedWithoutItsErrorText(t *testing.T) {
	for cause, state := range map[error]State{
		&net.RefusedError{Cause: net.ServerFull, Reason: "0xdead"}:   Full,
		&net.RefusedError{Cause: net.AddressFull, Reason: "0xdead"}:  Full,
		&net.RefusedError{Cause: net.Draining, Reason: "0xdead"}:     Draining,
		&net.RefusedError{Cause: net.OriginDenied, Reason: "0xdead"}: Refused,
		&net.ClosedError{Reason: "0xdead"}:                           Lost,
		errors.New("0xdead"):                                         Unreachable,
	} {
		status := explain(fmt.Errorf("dialling: %w", cause), Status{})
		assert.Equal(t, state, status.State)
		assert.NotContains(t, status.Title+status.Detail, "0xdead")
		assert.Contains(t, status.Cause, "0xdead")
	}
}

func TestAKickedPlayerStaysOutUntilItJoins(t *testing.T) {
	r := newRig(t, &Link{})
	r.run(time.Second)
	require.NoError(t, r.server.Disconnect(r.server.Clients(nil)[0].Client, "idle: the server is full"))
	r.run(10 * time.Second)
	assert.Equal(t, "Idle: the server is full.", r.Status().Detail)
	r.Suspend()
	r.Resume()
	r.run(time.Second)
	assert.Equal(t, 1, r.dials)

	r.Join()
	r.run(time.Second)
	assert.Equal(t, []State{Connecting, Playing, Kicked, Connecting, Playing}, r.states)
}

func TestOnlyTheGamesOwnReasonIsShown(t *testing.T) {
	for reason, want := range map[string]string{
		"server closed: back in a minute":            "Back in a minute. Reconnecting.",
		"timed out: the client sent nothing for 30s": "Reconnecting.",
		"over the limit of 1000 packets a second":    "Reconnecting.",
	} {
		status := explain(&net.ClosedError{Reason: reason, Remote: true}, Status{State: Playing})
		assert.Equal(t, want, status.Detail)
		assert.Contains(t, status.Cause, reason)
	}
}

func TestAnotherBuildIsNotDialledAgain(t *testing.T) {
	type novelty struct{ On bool }
	r := newRig(t, &Link{}, ecs.Func("novelty", func(app *ecs.App) error { systems.Predicted[novelty](app); return nil }))
	r.run(10 * time.Second)
	assert.Equal(t, Outdated, r.Status().State)
	assert.Contains(t, r.Status().Cause, "novelty")
	assert.Equal(t, 1, r.dials)
}

func TestOnlyLeaveSaysGoodbyeAndOnlySuspendResumes(t *testing.T) {
	r := newRig(t, &Link{Manual: true})
	for _, step := range []func(){r.Suspend, r.Resume, r.Join, r.Suspend, r.Resume, r.Leave, r.Suspend, r.Resume} {
		step()
		r.run(time.Second)
	}
	assert.Equal(t, []State{Connecting, Playing, Offline, Connecting, Playing, Offline}, r.states)
	assert.Equal(t, []string{"the game was suspended", session.Goodbye}, r.left)
}

func TestLagAndACentredStickCostNoCorrection(t *testing.T) {
	r := newRig(t, &Link{Lag: &simlink.Conditions{RTT: 200 * time.Millisecond}})
	r.run(time.Second)
	own, _ := r.client.Character()
	ecs.Get[components.Input](r.app, own).Stick = mgl64.Vec2{1, 0}
	r.run(2 * time.Second)
	r.CentreStick()
	r.run(2 * time.Second)
	state := ecs.Get[components.Movement](r.app, own)
	assert.Greater(t, state.Position[0], 3.0)
	assert.Zero(t, state.Velocity.Len())
	assert.Zero(t, r.client.Stats().Corrections)
	assert.InDelta(t, 0.26, r.client.Stats().RTT.Seconds(), 0.04)
}

func TestMistakesAreNamed(t *testing.T) {
	_, err := ecs.New(&Link{}, &systems.Server{})
	require.ErrorContains(t, err, "needs a *systems.Client")
	_, err = ecs.New(&Link{Lag: &simlink.Conditions{Loss: 2}}, &systems.Client{})
	require.ErrorContains(t, err, "Loss")

	r := newRig(t, &Link{})
	r.client.Token = string(make([]byte, 5000))
	r.run(5 * time.Second)
	assert.Contains(t, r.Status().Detail, "Token")
	assert.Equal(t, 1, r.dials)
}

func TestARealServerIsJoinedAndHearsTheGoodbye(t *testing.T) {
	listener, err := transport.Listen("", transport.Config{})
	require.NoError(t, err)
	defer func() { assert.NoError(t, listener.Close()) }()
	world, err := ecs.New(&systems.Server{Listener: listener})
	require.NoError(t, err)
	var reason string
	ecs.On(world, func(_ ecs.Entity, left systems.Left) { reason = left.Reason })
	link := &Link{Address: listener.Address()}
	_, err = ecs.New(link, &systems.Client{})
	require.NoError(t, err)

	require.Eventually(t, func() bool {
		return errors.Join(world.Update(time.Millisecond), link.Frame()) == nil && len(systems.ServerOf(world).Clients(nil)) == 1
	}, time.Minute, time.Millisecond)
	assert.NotEmpty(t, link.Status().Transport)
	link.Close()
	require.Eventually(t, func() bool { return world.Update(time.Millisecond) == nil && reason == session.Goodbye }, time.Minute, time.Millisecond)
}
