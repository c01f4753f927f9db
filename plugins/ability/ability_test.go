package ability_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/ability"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/systems"
)

// In these logs, what completes at the very end of a frame has that frame's start: 990 for a cast of 1 s.

var (
	// pool is a resource that is never regained.
	pool = ability.Resource{Name: "pool"}
	heal = ability.Ability{Name: "heal", Cast: second, Cooldown: 2 * second, Cost: ability.Cost{"pool": 40}}
)

func TestChargesComeBackOneAtATime(t *testing.T) {
	blink := ability.Ability{Name: "blink", Charges: 2, Cooldown: second}
	s := newSolo(t, blink)
	s.press(blink).until(300).press(blink).until(500).press(blink).until(750)
	s.logged("0 blink fired", "300 blink fired", "650 blink refused: recharging")
	status := s.status(blink)
	assert.Equal(t, []any{0, 250 * ms, 0.75, ability.Recharging}, []any{status.Charges, status.Left, status.Progress(), status.Obstacle})
	assert.Equal(t, 1, s.until(1990).status(blink).Charges)
	status = s.until(2000).status(blink)
	assert.Equal(t, []any{2, 1.0, ability.Usable}, []any{status.Charges, status.Progress(), status.Obstacle})
	assert.Zero(t, *ecs.Get[ability.State](s.app, s.e))
}

func TestAnEarlyPressWaitsForTheBuffer(t *testing.T) {
	jab, strict := ability.Ability{Name: "jab", Cooldown: 500 * ms}, ability.Ability{Name: "strict", Cooldown: 500 * ms, Buffer: new(time.Duration)}
	s := newSolo(t, jab, strict)
	s.press(jab).until(350).press(jab).until(840).press(jab).until(2000)
	s.logged("0 jab fired", "500 jab fired", "990 jab refused: recharging")
	s.press(strict).until(2490).press(strict).until(3000)
	s.logged("2000 strict fired", "2490 strict refused: recharging")
}

func TestACostIsPaidWholeAsTheAbilityFires(t *testing.T) {
	smite := ability.Ability{Name: "smite", Cast: 100 * ms, Cost: ability.Cost{"pool": 40, ability.Stamina: 25}}
	s := newSolo(t, smite, pool, stamina.Plugin{Regain: new(0.0)})
	amounts := func() []float64 { return []float64{s.amount(pool), ecs.Get[stamina.State](s.app, s.e).Value} }
	s.press(smite).until(90)
	assert.Equal(t, []float64{100, 100}, amounts())
	s.until(200).press(smite).until(400).press(smite).until(600)
	assert.Equal(t, []float64{20, 50}, amounts())
	assert.Equal(t, ability.Unaffordable, s.status(smite).Obstacle)
	s.logged("0 smite started", "90 smite fired", "90 smite finished", "200 smite started", "290 smite fired", "290 smite finished", "550 smite refused: unaffordable")

	require.NoError(t, pool.Add(s.app, s.e, 500, systems.Immediate()))
	s.press(smite).until(650)
	apply(s, stamina.Set{Value: 24})
	s.until(800).logged("600 smite started", "690 smite unaffordable")
	assert.Equal(t, []float64{100, 24}, amounts())
}

func TestAResourceCanStartEmptyAndDrainAway(t *testing.T) {
	rage := ability.Resource{Name: "rage", StartShare: new(0.0), Regain: -10}
	s := newSolo(t, rage, mana)
	assert.Equal(t, []float64{0, 100}, []float64{s.amount(rage), s.amount(mana)})
	require.NoError(t, rage.Add(s.app, s.e, 30, systems.Immediate()))
	require.NoError(t, mana.Add(s.app, s.e, -300, systems.Immediate()))
	s.until(2000)
	assert.InDeltaSlice(t, []float64{10, 10}, []float64{s.amount(rage), s.amount(mana)}, 1e-9)
	assert.Zero(t, s.until(4000).amount(rage))
	assert.ErrorContains(t, pool.Add(s.app, s.e, 1, systems.Immediate()), "lacks resource pool")
}

func TestAChannelPulsesAlikeInFramesOfAnyLength(t *testing.T) {
	beam := ability.Ability{Name: "beam", Cast: 130 * ms, Channel: 700 * ms, Period: 70 * ms, PulseCost: ability.Cost{"pool": 7}}
	for _, frame := range []time.Duration{ms, 16 * ms, 250 * ms} {
		s := newSolo(t, beam, pool)
		s.frame = frame
		assert.Equal(t, 30.0, s.press(beam).until(1000).amount(pool), "ten pulses")
		assert.Equal(t, 2.0, s.press(beam).until(2000).amount(pool), "four more, and no money for a fifth")
		assert.Contains(t, s.log[len(s.log)-1], "beam unaffordable")
	}
}

func TestAnInterruptedCastCostsNothing(t *testing.T) {
	dodge := ability.Ability{Name: "dodge", WhileBusy: ability.Interrupts}
	for reason, interrupt := range map[string]func(s *solo){
		"blocked":      func(s *solo) { apply(s, duel.Hold{For: 50 * ms, Stun: true}) },
		"cancelled":    func(s *solo) { require.NoError(t, ability.Cancel(s.app, s.e)) },
		"interrupted":  func(s *solo) { apply(s, ability.Interrupt{}) },
		"interrupted ": func(s *solo) { s.press(dodge) },
	} {
		s := newSolo(t, heal, dodge, pool, duel.Hazards)
		interrupt(s.press(heal).until(500))
		assert.Equal(t, "500 heal "+strings.TrimSpace(reason), s.until(1500).log[1])
		assert.Equal(t, 100.0, s.amount(pool))
		assert.Equal(t, 1, s.status(heal).Charges)

		firm := heal
		firm.Uninterruptible = true
		s = newSolo(t, firm, dodge, pool, duel.Hazards)
		interrupt(s.press(heal).until(500))
		assert.Contains(t, s.until(1500).log, "990 heal fired", reason)
	}
}

func TestMovingOrLettingGoEndsWhatAsksForIt(t *testing.T) {
	bandage, drill := ability.Ability{Name: "bandage", Cast: second, BreaksOnMove: true}, ability.Ability{Name: "drill", Channel: second, NeedsHold: true}
	s := newSolo(t, bandage, drill)
	s.press(bandage).until(200).input().Stick = duel.Forward
	s.until(300).press(bandage).until(500).logged("0 bandage started", "200 bandage moved", "450 bandage refused: moved")
	s.hold(drill, true).until(800).hold(drill, false).until(900).press(drill).until(1100)
	s.logged("500 drill started", "500 drill fired", "800 drill released", "1050 drill refused: released")
}

func TestALockoutHoldsBackOnlyAbilitiesThatWait(t *testing.T) {
	slash, kick := ability.Ability{Name: "slash", Lockout: 400 * ms}, ability.Ability{Name: "kick"}
	shout := ability.Ability{Name: "shout", WhileBusy: ability.Overlaps}
	s := newSolo(t, slash, kick, shout, heal, pool)
	s.press(slash).until(300).press(kick).press(shout).until(500).logged("0 slash fired", "300 shout fired", "400 kick fired")
	s.press(heal).until(600).press(shout).press(kick).until(1000)
	apply(s, ability.Interrupt{Lockout: second})
	s.until(1900).press(kick).until(2100)
	s.logged("500 heal started", "600 shout fired", "750 kick refused: busy", "1000 heal interrupted", "2000 kick fired")
}

func TestACastSlowsOrRootsForItsTimeAlone(t *testing.T) {
	// With no inertia, distance is speed times time: 11 m/s sprinting, and 5 running.
	settings := components.DefaultSettings()
	settings.Gait.Acceleration, settings.Gait.Braking = 1e6, 1e6
	for want, a := range map[float64]ability.Ability{
		5 * 0.37:            {Name: "root", Cast: 330 * ms, Channel: 300 * ms, Root: true},
		5*0.37 + 5*0.4*0.63: {Name: "slow", Cast: 330 * ms, Channel: 300 * ms, Speed: new(0.4)},
	} {
		for _, frame := range []time.Duration{2 * ms, 25 * ms, 100 * ms} {
			s := newSolo(t, a, systems.Movement{Settings: &settings}, sprint.Plugin{})
			s.frame, s.input().Stick, ecs.Get[sprint.Input](s.app, s.e).Level = frame, duel.Forward, 2
			s.press(a).until(500)
			assert.Zero(t, ecs.Get[sprint.State](s.app, s.e).Level)
			ecs.Get[sprint.Input](s.app, s.e).Level = 0
			s.until(1000)
			assert.InDelta(t, want, -ecs.Get[components.Movement](s.app, s.e).Position[2], 0.001, "%s in frames of %v", a.Name, frame)
		}
	}
}

func TestHooksRunInOrderAndCanChangeAbilities(t *testing.T) {
	drain := ability.Ability{Name: "drain", Cast: 50 * ms, Channel: second, Period: 100 * ms, Cooldown: 9 * second, Cost: ability.Cost{"pool": 50}}
	var calls []string
	inRange := true
	s := newSolo(t, pool, ecs.Func("drain", func(app *ecs.App) error {
		caster := ability.Use(app)
		note := func(m *systems.Move, what string) {
			_, phase := caster.Casting(m)
			calls = append(calls, fmt.Sprint(what, " ", phase, " ", caster.Amount(m, pool.ID())))
		}
		drain.Define(app, ability.Hooks{
			Can:   func(*systems.Move) bool { return inRange },
			Start: func(m *systems.Move) { note(m, "start") },
			Fire:  func(m *systems.Move) { note(m, "fire") },
			End:   func(m *systems.Move, reason ability.Reason) { note(m, reason.String()) },
			Pulse: func(m *systems.Move, number int) {
				if caster.Add(m, pool.ID(), 5); number == 2 {
					caster.Interrupt(m)
					caster.Recharge(m, ability.Recharge{Ability: drain.ID(), By: 8 * second})
				}
			},
		})
		return nil
	}))
	assert.Equal(t, 550*ms, s.press(drain).until(500).status(drain).Left)
	apply(s, ability.Recharge{})
	s.press(drain).until(520)
	inRange = false
	s.until(600)
	assert.Equal(t, []string{"start 1 100", "fire 2 50", "interrupted 0 60", "start 1 60", "forbidden 0 60"}, calls)
}

func TestMistakesAreNamed(t *testing.T) {
	for text, plugin := range map[string]ecs.Plugin{
		"has no Name":                         ability.Ability{},
		"Cooldown is 3ns":                     ability.Ability{Name: "a", Cooldown: 3},
		"Charges is -1":                       ability.Ability{Name: "a", Charges: -1},
		"needs plugin ability.Resource(mnaa)": ability.Ability{Name: "a", Cost: ability.Cost{"mnaa": 1}},
		`Cost["stamina"] is NaN`:              ability.Ability{Name: "a", Cost: ability.Cost{ability.Stamina: math.NaN()}},
		"longer than its Channel":             ability.Ability{Name: "a", Period: second},
		"no Cast or Channel":                  ability.Ability{Name: "a", Cast: second, WhileBusy: ability.Overlaps},
		`cannot be named "stamina"`:           ability.Resource{Name: "stamina"},
	} {
		duel.Refuses(t, plugin, text)
	}
	var five []ecs.Plugin
	for i := range 5 {
		five = append(five, ability.Ability{Name: fmt.Sprint(i)})
	}
	s := newSolo(t, five...)
	for _, a := range five[:4] {
		s.press(a.(ability.Ability))
	}
	assert.ErrorContains(t, five[4].(ability.Ability).Press(s.app, s.e), "4 abilities already")
	assert.ErrorContains(t, heal.Press(s.app, s.e), "no plugin of the character defines it")
	assert.ErrorContains(t, heal.Press(s.app, ecs.Entity{}), "not a character")
	assert.Len(t, s.until(10).log, 4)
}

func TestOneTimerTooManyIsBusy(t *testing.T) {
	var all []ecs.Plugin
	for i := range ability.MaxTimers + 1 {
		all = append(all, ability.Ability{Name: fmt.Sprint(i), Cooldown: time.Minute})
	}
	s := newSolo(t, all...)
	for i, a := range all {
		s.press(a.(ability.Ability)).until(10 * time.Duration(i+1))
	}
	assert.Equal(t, []string{"310 31 fired", "470 32 refused: busy"}, s.until(600).log[31:])
}
