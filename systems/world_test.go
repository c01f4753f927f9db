package systems_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

func ferryLevel(t *testing.T, spin float64) *collision.Level {
	return &collision.Level{Solid: mesh(t, floor()), Bodies: []collision.Body{{
		Name: "ferry", Mesh: mesh(t, collision.Box(mgl64.Vec3{-5, -0.5, -5}, mgl64.Vec3{5, 0, 5})),
		Path: collision.Shuttle{From: mgl64.Vec3{0, 1, 0}, To: mgl64.Vec3{60, 6, 0}, Period: 30 * second, Spin: spin, Start: 2 * second},
	}}}
}

func onDeck() *systems.Server {
	return &systems.Server{Admit: func(a systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Position: mgl64.Vec3{3, 1, 0}, Spectator: a.Token == "watch"}, nil
	}}
}

func TestRidersStayFixedToTheDeckForEveryone(t *testing.T) {
	level := ferryLevel(t, 30)
	g := newGame(t, onDeck(), systems.Movement{Level: level})
	rider, other, viewer := g.join(rough, 144), g.join(rough, 50), g.watch(rough, 100)
	for _, p := range []player{rider, other, viewer} {
		p.AfterFrame = func(time.Duration) {
			local := level.Pose(0, p.Client.Time()).ToLocal(seen[components.Shown](p, rider.OnServer()).Position)
			require.Less(t, exact.Distance(local, mgl64.Vec3{3, 0, 0}), 0.02)
		}
	}
	g.run(20 * second)
	local := level.Pose(0, onServer[components.Clock](rider).World).ToLocal(rider.serverState().Position)
	assert.Less(t, exact.Distance(local, mgl64.Vec3{3, 0, 0}), 0.02)
	assert.Greater(t, rider.state().Position[0], 30.0)
	assert.Empty(t, rider.Corrections)

	// A correction and a hitch move the rider's world time, but not the rider.
	rider.Freeze(2 * second)
	g.run(4 * second)
	assert.NotEmpty(t, rider.Corrections)
}

func TestAJumpOnAFerryLandsWhereItBeganForProxiesToo(t *testing.T) {
	level := ferryLevel(t, 0)
	g := newGame(t, onDeck(), systems.Movement{Level: level})
	rider, viewer := g.join(rough, 144), g.join(rough, 100)
	g.run(4 * second)
	highest := 0.0
	viewer.AfterFrame = func(time.Duration) {
		local := level.Pose(0, viewer.Client.Time()).ToLocal(seen[components.Shown](viewer, rider.OnServer()).Position)
		require.InDelta(t, 3, local[0], 0.1)
		highest = max(highest, local[1])
	}
	rider.input().Jump = true
	g.run(2 * second)
	assert.InDelta(t, 0.9, highest, 0.05)

	viewer.AfterFrame = nil
	steps := hops(viewer, func() mgl64.Vec3 { return seen[components.Shown](viewer, rider.OnServer()).Position })
	rider.input().Stick = forward
	g.run(3 * second)
	assert.Zero(t, rider.state().Deck)
	assert.Less(t, largest(*steps), 0.3, "leaving the deck's space is smoothed")
	rider.restsInAgreement(0)
}

func TestRemovingAPlatformDropsItsRider(t *testing.T) {
	g := newGame(t, onDeck(), systems.Movement{Level: ferryLevel(t, 0)})
	rider := g.join(rough, 144)
	g.run(6 * second)
	require.NoError(t, g.Server.Switch("ferry", false, 400*ms))
	g.until(func() bool { return !rider.serverState().Grounded() })
	stood := rider.serverState().Position
	rider.restsInAgreement(0)
	assert.InDelta(t, stood[0], rider.state().Position[0], 0.1)
	assert.InDelta(t, 0, rider.state().Position[1], 0.02)
}

func TestDoors(t *testing.T) {
	door := collision.Body{Name: "door", Mesh: mesh(t, collision.Box(mgl64.Vec3{-9, 0, -3.2}, mgl64.Vec3{9, 3, -3}))}
	for delay, corrections := range map[time.Duration]int{0: 1, 400 * ms: 0} {
		g := newGame(t, nil, systems.Movement{Level: &collision.Level{Solid: mesh(t, floor()), Bodies: []collision.Body{door}}})
		p := g.join(lagged, 144)
		p.input().Stick = forward
		require.NoError(t, g.Server.Switch("door", true, second), "it is shut already, and stays so")
		g.run(2 * second)
		assert.InDelta(t, -2.66, p.state().Position[2], 0.02)
		require.NoError(t, g.Server.Switch("door", false, delay))
		g.run(2 * second)
		assert.Less(t, p.state().Position[2], -5.0)
		p.restsInAgreement(corrections)
		for _, correction := range p.Corrections {
			assert.Equal(t, systems.CauseWorld, correction.Causes)
		}

		late := g.join(lagged, 144)
		late.input().Stick = forward
		g.run(2 * second)
		late.restsInAgreement(0)
		assert.Less(t, late.state().Position[2], -5.0)
		require.ErrorContains(t, g.Server.Switch("gate", true, 0), `"gate"`)
	}
}

func blockingGame(t *testing.T) game {
	settings := components.DefaultSettings()
	settings.Blocks = true
	return newGame(t, &systems.Server{Admit: func(a systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Position: mgl64.Vec3{4.00037 * float64(a.Client-1), 0, 0}}, nil
	}}, systems.Movement{Settings: &settings})
}

func TestPushingAnIdlePlayerCausesNoCorrection(t *testing.T) {
	g := blockingGame(t)
	pusher, idler := g.join(rough, 144), g.join(rough, 60)
	g.run(second)
	stood, closest := idler.state().Position, 9.0
	pusher.BeforeFrame = func(time.Duration) {
		towards := stood.Sub(pusher.state().Position)
		pusher.input().Stick, closest = mgl64.Vec2{towards[0], towards[2]}, min(closest, exact.Len(towards))
	}
	g.run(5 * second)
	assert.InDelta(t, 0.68, closest, 0.03)
	pusher.restsInAgreement(0)
	idler.restsInAgreement(0)
	assert.Equal(t, stood, idler.state().Position)
}

func TestTwoWhoMeetHeadOnNeverStick(t *testing.T) {
	g := blockingGame(t)
	a, b := g.join(rough, 144), g.join(rough, 60)
	g.run(second)
	a.input().Stick, b.input().Stick = east, east.Mul(-1)
	g.run(3 * second)
	met := a.serverState().Position
	a.input().Stick, b.input().Stick = east.Mul(-1), east
	g.run(1500 * ms)
	assert.Greater(t, exact.Distance(met, a.serverState().Position), 4.0)
	b.restsInAgreement(0)
	a.restsInAgreement(0)
}

func TestMotorEventsReachEveryone(t *testing.T) {
	ledge := collision.Box(mgl64.Vec3{-1, -1, -1}, mgl64.Vec3{1, 0, 1})
	press := collision.Body{
		Name: "press", Mesh: mesh(t, collision.Box(mgl64.Vec3{-3, 0, -3}, mgl64.Vec3{3, 1, 3})),
		Path: collision.Shuttle{From: mgl64.Vec3{0, 4, 0}, To: mgl64.Vec3{0, 1.5, 0}, Period: 6 * second, Start: 2 * second},
	}
	g := newGame(t, nil, systems.Movement{Level: &collision.Level{Solid: mesh(t, ledge), Bodies: []collision.Body{press}, FallOutHeight: new(-10.0)}})
	p, viewer := g.join(rough, 144), g.watch(rough, 50)
	logs := map[*ecs.App][]string{}
	for _, app := range []*ecs.App{g.App, p.App, viewer.App} {
		ecs.On(app, func(ecs.Entity, systems.Jumped) { logs[app] = append(logs[app], "jumped") })
		ecs.On(app, func(ecs.Entity, systems.Squeezed) { logs[app] = append(logs[app], "squeezed") })
		ecs.On(app, func(ecs.Entity, systems.FellOut) { logs[app] = append(logs[app], "fell") })
		ecs.On(app, func(_ ecs.Entity, landed systems.Landed) {
			assert.InDelta(t, 4.2, landed.Speed, 0.05)
			logs[app] = append(logs[app], "landed")
		})
	}
	p.input().Jump = true
	g.run(6 * second)
	p.input().Stick = east
	g.run(4 * second)
	require.Len(t, logs, 3)
	for _, log := range logs {
		assert.Equal(t, []string{"jumped", "landed", "squeezed", "fell"}, log)
	}
	assert.Empty(t, p.Corrections)
}

func TestATeleportLeavesTheDecksSpace(t *testing.T) {
	g := newGame(t, onDeck(), systems.Movement{Level: ferryLevel(t, 30)})
	rider, viewer := g.join(lagged, 144), g.join(lagged, 100)
	g.run(4 * second)
	require.NoError(t, g.Server.Teleport(rider.OnServer(), mgl64.Vec3{0, 20, 200}))
	g.run(600 * ms)
	shown := seen[components.Shown](viewer, rider.OnServer()).Position
	assert.Less(t, exact.Distance(mgl64.Vec3{0, shown[1], 200}, shown), 0.01)
}
