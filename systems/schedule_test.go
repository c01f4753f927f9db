package systems_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

type (
	winchInput struct{ Reel bool }
	winchState struct {
		Rope float32 `net:"proxy"`
	}
	winchLoad struct{ Kilos uint8 }
	winchDrum struct{ Turns float32 }
)

// winch has one of everything that a schedule shows.
var winch = ecs.Func("winch", func(app *ecs.App) error {
	systems.Input[winchInput](app).CombineWhen(func(_, _ *winchInput) bool { return true })
	systems.Predicted[winchState](app).
		DelayWhen(func(_, _ *winchState) bool { return true }).
		Blend(func(_, _, _ *winchState, _ float64) {})
	systems.Replicated[winchDrum](app).Blend(func(_, _, _ *winchDrum, _ float64) {})
	systems.Response(app, func(*systems.Move) winchLoad { return winchLoad{} })
	_ = systems.OnCheck(app, "winch.check", func(*systems.Move, systems.Claim) bool { return false })
	_ = systems.OnCorrection(app, "winch.correction", func(*systems.Move) {})
	return systems.OnMove(app, systems.Abilities, "winch.reel", func(*systems.Move) {})
})

const serverSchedule = `
frame:
  receive    server.receive
  simulate   server.move
  simulate   server.check
  simulate   server.interpolate
  send       server.despawn
  send       server.correct
  send       server.replicate
  send       server.show
  send       server.faults
move:
  abilities  winch.reel
  motion     motor
  finish     facing
on check:
  server     winch.check
on correction:
  owner      winch.correction
combine when:
  owner      components.Input
  owner      systems_test.winchInput
delay when:
  owner      systems_test.winchState
response:
  server     systems_test.winchLoad
blend:
  viewer     systems_test.winchDrum
  viewer     systems_test.winchState
`

const clientSchedule = `
frame:
  receive    client.receive
  receive    client.reconcile
  simulate   client.predict
  simulate   client.smooth
  simulate   client.interpolate
  send       client.send
  send       client.despawn
  send       client.status
move:
  abilities  winch.reel
  motion     motor
  finish     facing
on check:
  server     winch.check
on correction:
  owner      winch.correction
predict:
  input      client.input
  combine    client.combine
  move       client.move
  seal       client.seal
combine when:
  owner      components.Input
  owner      systems_test.winchInput
delay when:
  owner      systems_test.winchState
response:
  server     systems_test.winchLoad
blend:
  viewer     systems_test.winchDrum
  viewer     systems_test.winchState
`

// Plugins order against these names, so a change to either text is a change to the API.
func TestThePrintedSchedulesArePinned(t *testing.T) {
	g := newGame(t, nil, winch)
	assert.Equal(t, serverSchedule, "\n"+g.App.Schedule())
	assert.Equal(t, clientSchedule, "\n"+g.join(lagged, 60).App.Schedule())
}

func TestTheExportedNamesAreThoseInTheSchedule(t *testing.T) {
	steps := []string{systems.MotorStep, systems.FacingStep}
	for schedule, names := range map[string][]string{
		serverSchedule: {
			systems.ServerReceive, systems.ServerMove, systems.ServerCheck, systems.ServerDespawn,
			systems.ServerCorrect, systems.ServerReplicate, systems.ServerShow, systems.ServerFaults,
		},
		clientSchedule: {
			systems.ClientReceive, systems.ClientReconcile, systems.ClientPredict, systems.ClientSmooth,
			systems.ClientInterpolate, systems.ClientSend, systems.ClientDespawn, systems.ClientStatus,
		},
	} {
		names = append(names, steps...)
		printed := slices.DeleteFunc(strings.Fields(schedule), func(word string) bool { return !slices.Contains(names, word) })
		assert.Equal(t, names, printed)
	}
}

// addToSimulate adds a game's system to the server.
func (g game) addToSimulate(name string, run func() error, order ...ecs.Order) {
	g.t.Helper()
	require.NoError(g.t, g.App.AddSystem(ecs.Simulate, name, func(time.Duration) error { return run() }, order...))
}

var beforeTheCheck = []ecs.Order{ecs.After(systems.ServerMove), ecs.Before(systems.ServerCheck)}

func TestOnlyASystemThatAsksRunsBeforeTheCheck(t *testing.T) {
	for _, c := range []struct {
		name  string
		order []ecs.Order
		want  []string
	}{
		// By name alone, "a" would run before the check and "z" after it.
		{"a", []ecs.Order{ecs.After(systems.ServerMove)}, []string{"check", "event", "system"}},
		{"z", []ecs.Order{ecs.After(systems.ServerMove)}, []string{"check", "event", "system"}},
		{"a", beforeTheCheck, []string{"system", "check", "event"}},
		{"z", beforeTheCheck, []string{"system", "check", "event"}},
	} {
		var tick []string
		g := newGame(t, nil, gears, declares(func(app *ecs.App) {
			_ = systems.OnCheck(app, "note", func(*systems.Move, systems.Claim) bool {
				tick = append(tick, "check")
				return false
			})
		}))
		ecs.On(g.App, func(ecs.Entity, shifted) { tick = append(tick, "event") })
		g.addToSimulate(c.name, func() error {
			tick = append(tick, "system")
			return nil
		}, c.order...)
		var ticksWithAnEvent [][]string
		require.NoError(t, g.App.AddSystem(ecs.Send, "end", func(time.Duration) error {
			if slices.Contains(tick, "event") {
				ticksWithAnEvent = append(ticksWithAnEvent, tick)
			}
			tick = nil
			return nil
		}))

		p := g.join(lagged, 144)
		own[gearInput](p).Shift = true
		g.run(second)
		assert.Equal(t, [][]string{c.want}, ticksWithAnEvent, "system %q with %d orders", c.name, len(c.order))
	}
}

func TestASystemBeforeTheCheckMayChangeACharacter(t *testing.T) {
	far := mgl64.Vec3{200, 0, 200}
	arrives := func(t *testing.T, p player, _ ecs.Entity) {
		p.restsInAgreement(1)
		assert.Less(t, p.state().Position.Sub(far).Len(), 20.0)
	}
	startsAgain := func(t *testing.T, p player, e ecs.Entity) {
		assert.Equal(t, e, p.OnServer())
		p.restsInAgreement(1)
	}
	spectates := func(t *testing.T, p player, e ecs.Entity) {
		assert.Zero(t, p.Character())
		assert.NotZero(t, p.Sees(e))
	}
	isGone := func(t *testing.T, p player, e ecs.Entity) {
		assert.Zero(t, p.Character())
		assert.False(t, ecs.Alive(p.game.App, e))
	}
	for name, c := range map[string]struct {
		change func(p player, e ecs.Entity) error
		then   func(t *testing.T, p player, e ecs.Entity)
	}{
		"teleport": {func(p player, e ecs.Entity) error { return p.game.Server.Teleport(e, far) }, arrives},
		"respawn":  {func(p player, e ecs.Entity) error { return p.game.Server.Respawn(e, far, 0) }, arrives},
		"release":  {func(p player, e ecs.Entity) error { return p.game.Server.Release(e) }, spectates},
		"release and possess": {func(p player, e ecs.Entity) error {
			require.NoError(t, p.game.Server.Release(e))
			return p.game.Server.Possess(p.ID(), e)
		}, startsAgain},
		"despawn": {func(p player, e ecs.Entity) error { return p.game.Server.Despawn(e) }, isGone},
		"remove": {func(p player, e ecs.Entity) error {
			ecs.RemoveEntity(p.game.App, e)
			return nil
		}, isGone},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, nil, gears)
			p := g.join(rough, 144)
			bystander := g.join(rough, 50)
			p.brawl(1)
			bystander.brawl(2)
			g.run(second)

			// The change waits for a tick that has both a move to check and an event to deliver.
			e := p.OnServer()
			shifts := heard[shifted](g.App)
			changed := false
			g.addToSimulate("change", func() error {
				if changed || ecs.Get[gearState](g.App, e).Gear == 0 {
					return nil
				}
				changed = true
				assert.Empty(t, *shifts)
				return c.change(p, e)
			}, beforeTheCheck...)
			own[gearInput](p).Shift = true
			g.until(func() bool { return changed })
			g.run(second)

			c.then(t, p, e)
			assert.Equal(t, []shifted{{Gear: 1}}, *shifts)
			for _, correction := range p.Corrections {
				assert.NotZero(t, correction.Causes, "%v", correction)
			}
			bystander.restsInAgreement(0)
		})
	}
}
