package ability_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/ability"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

func TestKindsHaveTheirOwnAbilitiesAndVersions(t *testing.T) {
	book, quick := ecs.Func("spells", spells), fireball
	quick.Cast, quick.Cost = 200*ms, ability.Cost{"mana": 150}
	s := newSolo(t, mana, pool,
		systems.Kind{Name: "mage", Plugins: []ecs.Plugin{book}},
		systems.Kind{Name: "archmage", Plugins: []ecs.Plugin{book, quick, ability.Resource{Name: "mana", Max: 400}}},
		systems.Kind{Name: "priest", Plugins: []ecs.Plugin{heal}},
	)
	hurled := 0
	ecs.On(s.app, func(ecs.Entity, Hurled) { hurled++ })
	become := func(kind string) { require.NoError(t, s.server.SetKind(s.e, kind)) }

	become("archmage")
	assert.Equal(t, 250.0, s.press(fireball).until(500).amount(mana))
	s.logged("0 fireball started", "190 fireball fired", "190 fireball finished")
	assert.Equal(t, 1, hurled)

	become("priest")
	require.Error(t, fireball.Press(s.app, s.e))
	list := ability.List(s.app, s.e, nil)
	require.Len(t, list, 1)
	assert.Equal(t, "heal", list[0].Ability.Name)

	s.press(heal).until(1000)
	become("mage")
	s.until(1200).logged("500 heal started", "1000 heal unavailable")
	assert.Equal(t, 2*second, s.status(fireball).Left, "a change of kind resets no cooldown")
}

func TestTuningCostsNoCorrection(t *testing.T) {
	locked := heal
	locked.Disabled = true
	d := duel.New(t, duel.Rough(90, 150*ms), locked, pool, systems.Tunable{})
	refused := duel.Listen[ability.Refused](d)
	press(t, d, heal)
	require.NoError(t, systems.Tune(d.App, d.Owner.OnServer(), systems.Acknowledged(), func(a *ability.Ability) {
		a.Disabled, a.Cast, a.Charges, a.Cost["pool"] = false, 100*ms, 3, 15
	}))
	require.NoError(t, systems.Tune(d.App, d.Owner.OnServer(), systems.Acknowledged(), func(r *ability.Resource) { r.Max = 150 }))
	d.Play(1)
	hold(t, d, heal, true)
	d.Play(1)
	hold(t, d, heal, false)
	amount, most := pool.Amount(d.Owner.App, d.Owner.Character())
	assert.Equal(t, []float64{55, 150}, []float64{amount, most})
	assert.Equal(t, []ability.Refused{{Ability: heal.ID(), Reason: ability.Unavailable}}, refused.Server)
	d.Agrees(0)
}

func TestASaveKeepsCooldownsResourcesAndACast(t *testing.T) {
	blink := ability.Ability{Name: "blink", Charges: 2, Cooldown: 5 * second, Cost: ability.Cost{"pool": 10}}
	before := newSolo(t, blink, heal, pool, mana)
	before.press(blink).until(100).press(heal).until(700)
	data, err := save.Character(before.app, before.e)
	require.NoError(t, err)

	// A later build has more abilities, which sort first.
	after := newSolo(t, ability.Ability{Name: "acid"}, ability.Resource{Name: "ammo"}, blink, heal, pool, mana)
	saved, err := save.Open(after.app, data)
	require.NoError(t, err)
	require.NoError(t, saved.Restore(after.e))
	after.until(500).logged("0 heal started", "390 heal fired", "390 heal finished")
	assert.Equal(t, []any{1, 3800 * ms, 50.0}, []any{after.status(blink).Charges, after.status(blink).Left, after.amount(pool)})

	fewer := newSolo(t, blink, pool)
	saved, err = save.Open(fewer.app, data)
	var missing *save.MissingError
	require.ErrorAs(t, err, &missing)
	assert.Equal(t, []string{`ability "heal"`, `resource "mana"`}, missing.Missing)
	require.NoError(t, saved.Restore(fewer.e))
	fewer.press(blink).until(100).logged("0 blink fired")
}

func TestAChangeOfKindKeepsStartAndEndPaired(t *testing.T) {
	type guard struct{ Up int32 }
	block, hover := ability.Ability{Name: "block", Channel: second}, ability.Ability{Name: "hover", Channel: second}
	body := ecs.Func("body", func(app *ecs.App) error {
		systems.Predicted[guard](app)
		hover.Define(app, ability.Hooks{
			Start: func(m *systems.Move) { m.Settings.AirJumps++ },
			End:   func(m *systems.Move, _ ability.Reason) { m.Settings.AirJumps-- },
		})
		return nil
	})
	shield := ecs.Func("shield", func(app *ecs.App) error {
		state := systems.Optional[guard](app)
		block.Define(app, ability.Hooks{
			Start: func(m *systems.Move) { state.Of(m).Up++ },
			End:   func(m *systems.Move, _ ability.Reason) { state.Of(m).Up-- },
		})
		return nil
	})
	for _, c := range []struct {
		to      string
		ability ability.Ability
		log     []string
	}{
		{"paladin", block, []string{"0 block started", "0 block fired", "990 block finished"}},
		{"monk", block, []string{"0 block started", "0 block fired", "500 block interrupted"}},
		{"witch", block, []string{"0 block started", "0 block fired", "500 block unavailable"}},
		{"paladin", hover, []string{"0 hover started", "0 hover fired", "500 hover interrupted"}},
	} {
		s := newSolo(t,
			systems.Kind{Name: "paladin", Plugins: []ecs.Plugin{body, shield}},
			systems.Kind{Name: "monk", Plugins: []ecs.Plugin{body, block}},
			systems.Kind{Name: "witch", Plugins: []ecs.Plugin{body}},
		)
		s.press(c.ability).until(500)
		require.NoError(t, s.server.SetKind(s.e, c.to))
		s.until(1500).logged(c.log...)
		assert.Zero(t, ecs.Get[guard](s.app, s.e).Up, c.to)
		assert.Zero(t, ecs.Get[components.Settings](s.app, s.e).AirJumps, c.to)
	}
}
