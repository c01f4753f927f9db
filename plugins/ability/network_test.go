package ability_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/ability"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func hold(t *testing.T, d *duel.Duel, a ability.Ability, down bool) {
	require.NoError(t, a.Hold(d.Owner.App, d.Owner.Character(), down))
}

func press(t *testing.T, d *duel.Duel, a ability.Ability) {
	require.NoError(t, a.Press(d.Owner.App, d.Owner.Character()))
}

// Each key is held for 3 s, which is a whole number of frames at every rate.
func TestTheRateOfFireIsTheSameOnAnyLink(t *testing.T) {
	cases := []struct {
		ability.Ability
		shots int
	}{
		{ability.Ability{Name: "minigun", Cooldown: 37 * ms}, 82},                              // at 0, 37, ... 2997
		{ability.Ability{Name: "bow", Cast: 170 * ms, Cooldown: 90 * ms}, 12},                  // starts at 0, 260, ... 2860
		{ability.Ability{Name: "darts", Charges: 3, Cooldown: 700 * ms}, 7},                    // 0, 200, 400, and 700, ... 2800
		{ability.Ability{Name: "wand", Cooldown: 10 * ms, Cost: ability.Cost{"mana": 11}}, 10}, // 100 and 15 regained
		{ability.Ability{Name: "fist", Repeat: 410 * ms, WhileBusy: ability.Interrupts}, 8},    // 0, 410, ... 2870
	}
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		plugins := []ecs.Plugin{mana}
		for _, c := range cases {
			plugins = append(plugins, c.Ability)
		}
		d := duel.New(t, link, plugins...)
		fired := duel.Listen[ability.Fired](d)
		for _, c := range cases {
			*fired = duel.Heard[ability.Fired]{}
			hold(t, d, c.Ability, true)
			d.Play(3)
			hold(t, d, c.Ability, false)
			d.Play(1)
			assert.Equal(t, []int{c.shots, c.shots, c.shots}, []int{len(fired.Owner), len(fired.Server), len(fired.Proxy)}, c.Name)
		}
		assert.Empty(t, d.Owner.Corrections)
	})
}

func TestAnOnlookersCastBarRunsEvenly(t *testing.T) {
	d := duel.New(t, duel.Rough(144, 150*ms), heal, pool)
	started, ended := duel.Listen[ability.Started](d), duel.Listen[ability.Ended](d)
	press(t, d, heal)
	d.Until(func() bool { return duel.OnProxy[ability.Casting](d).Progress > 0.1 })
	first, since := *duel.OnProxy[ability.Casting](d), d.Now()
	assert.Equal(t, []any{heal.ID(), ability.Cast, float32(1)}, []any{first.Ability, first.Phase, first.Seconds})
	last := first.Progress
	d.Until(func() bool {
		c := duel.OnProxy[ability.Casting](d)
		if c.Ability != 0 {
			require.GreaterOrEqual(t, c.Progress, last)
			require.InDelta(t, first.Progress+(d.Now()-since).Seconds(), c.Progress, 0.08)
			last = c.Progress
		}
		return c.Ability == 0
	})
	assert.Greater(t, last, 0.9)
	assert.Empty(t, ability.List(d.Observer.App, d.Observer.Sees(d.Owner.OnServer()), nil))
	d.Agrees(0)
	started.AllWere(t, ability.Started{Ability: heal.ID()})
	ended.AllWere(t, ability.Ended{Ability: heal.ID(), Reason: ability.Finished})
}

func TestALatecomerHearsACastStartAndARespawnEndIt(t *testing.T) {
	ritual := ability.Ability{Name: "ritual", Cast: 10 * time.Second}
	d := duel.New(t, duel.Lag(60, 100*ms), ritual)
	press(t, d, ritual)
	d.Play(1)
	late, err := d.Dial(harness.PlayerConfig{Client: &systems.Client{Token: "watch"}})
	require.NoError(t, err)
	started, ended := harness.Listen[ability.Started](late.App), harness.Listen[ability.Ended](late.App)
	d.Play(1)
	assert.InDelta(t, 0.18, harness.Seen[ability.Casting](late, d.Owner.OnServer()).Progress, 0.02)
	require.NoError(t, d.Server.Respawn(d.Owner.OnServer(), d.Body().Position, 0))
	d.Play(1)
	assert.Len(t, started.Events, 1)
	assert.Equal(t, []ability.Ended{{Ability: ritual.ID(), Reason: ability.Interrupted}}, ended.Events)
}

func TestAnInterruptAtTheLastMoment(t *testing.T) {
	for _, immediate := range []bool{false, true} {
		d := duel.New(t, duel.Lag(144, 200*ms), heal, pool)
		fired, retracted := duel.Listen[ability.Fired](d), duel.Listen[systems.Retracted[ability.Fired]](d)
		press(t, d, heal)
		d.Play(0.97) // the owner fires before it can hear of the effect
		if immediate {
			duel.Apply(d, ability.Interrupt{}, systems.Immediate())
			d.Agrees(1)
			assert.Equal(t, []int{1, 1, 0, 0}, []int{len(fired.Owner), len(retracted.Owner), len(fired.Server), len(fired.Proxy)})
			amount, _ := pool.Amount(d.Owner.App, d.Owner.Character())
			assert.Equal(t, 100.0, amount)
		} else {
			duel.Apply(d, ability.Interrupt{}, systems.Acknowledged())
			d.Agrees(0)
			fired.AllWere(t, ability.Fired{Ability: heal.ID()})
		}
	}
}

func TestAClientThatClearsItsCooldownGainsNothing(t *testing.T) {
	gun := ability.Ability{Name: "gun", Cooldown: 700 * ms}
	d := duel.New(t, duel.Lag(60, 100*ms), gun)
	fired := duel.Listen[ability.Fired](d)
	d.Owner.BeforeFrame = func(time.Duration) {
		*duel.Own[ability.State](d) = ability.State{}
		press(t, d, gun)
	}
	d.Play(3)
	assert.Len(t, fired.Server, 5)
}

func TestAKnockbackThrowsARootedCasterAsFarAsAnyone(t *testing.T) {
	var distances []float64
	for _, casts := range []bool{false, true} {
		d := duel.New(t, duel.Lag(60, 100*ms), ecs.Func("spells", spells), mana, modifier.Plugin{})
		fired := duel.Listen[ability.Fired](d)
		if casts {
			press(t, d, fireball)
		}
		d.Play(0.1)
		require.NoError(t, modifier.Knockback(d.App, d.Owner.OnServer(), mgl64.Vec3{6, 3, 0}, systems.Acknowledged()))
		d.Agrees(0)
		assert.Empty(t, fired.Server, "the knockback interrupts the cast")
		distances = append(distances, d.Body().Position[0])
	}
	assert.Greater(t, distances[0], 3.0)
	assert.InDelta(t, distances[0], distances[1], 0.05)
}
