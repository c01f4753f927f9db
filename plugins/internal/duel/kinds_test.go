package duel_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/dash"
	"github.com/surefoot-go/surefoot/examples/frost"
	"github.com/surefoot-go/surefoot/examples/grapple"
	"github.com/surefoot-go/surefoot/examples/mud"
	"github.com/surefoot-go/surefoot/plugins/animator"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/easing"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

// kindCase is a plugin as the app lists it, and as the kind "hero" does.
type kindCase struct {
	app, hero ecs.Plugin
	// use has the character use the plugin, and returns a measure of its parameters.
	use func(d *duel.Duel) (float64, error)
	// tune changes the hero's parameters. With none, it keeps those that it has.
	tune func(d *duel.Duel) error
	// want is the measure for the default kind, a hero, a tuned hero and a monster.
	want [4]float64
	// refusal is in the error of use on a monster.
	refusal string
}

func tuning[P any](edit func(*P)) func(*duel.Duel) error {
	return func(d *duel.Duel) error { return systems.Tune(d.App, d.Owner.OnServer(), systems.Acknowledged(), edit) }
}

// runSpeed runs forward with an input, if the character has that.
func runSpeed[T any](input T) func(*duel.Duel) (float64, error) {
	return func(d *duel.Duel) (float64, error) {
		if own := duel.Own[T](d); own != nil {
			*own = input
		}
		d.Input().Stick = duel.Forward
		d.Play(1)
		return d.Speed(), nil
	}
}

var justRun = runSpeed(struct{}{})

// speedAfter runs forward after a call of the server's.
func speedAfter(call func(*ecs.App, ecs.Entity) error) func(*duel.Duel) (float64, error) {
	return func(d *duel.Duel) (float64, error) {
		err := call(d.App, d.Owner.OnServer())
		speed, _ := justRun(d)
		return speed, err
	}
}

// resistance is a user's plugin with a modifier's hook, which gives every slow its Speed.
type resistance struct{ Speed float64 }

func (r resistance) Build(app *ecs.App) error {
	config := systems.Config(app, r, nil)
	return modifier.OnApply(app, "resist", func(m *systems.Move, i modifier.Instance) (modifier.Instance, bool) {
		i.Speed = config.Of(m).Speed
		return i, true
	})
}

func kindCases() map[string]kindCase {
	const lacksModifiers = "not a character with modifier.Plugin"
	pace := func(speed float64) components.Gait {
		return components.Gait{Speed: speed, Acceleration: 30, Braking: 30}
	}
	slow := speedAfter(func(app *ecs.App, e ecs.Entity) error {
		_, err := modifier.Slow.Apply(app, e, 1, 2*time.Second, systems.Acknowledged())
		return err
	})
	chill := speedAfter(func(app *ecs.App, e ecs.Entity) error {
		return frost.Blade{Slow: 0.2, Lasts: 2 * time.Second}.Hit(app, e, e)
	})
	roll := forced.Curve{{Time: 2 * time.Second, Offset: mgl64.Vec3{0, 0, -4}}}
	rolls := speedAfter(func(app *ecs.App, e ecs.Entity) error {
		return forced.Apply(app, e, systems.Acknowledged(), forced.Options{}, forced.Along("roll", 0))
	})
	swamp := collision.Volume{Min: mgl64.Vec3{-50, -1, -50}, Max: mgl64.Vec3{50, 1, 50}}
	ladders := []ladder.Ladder{{Foot: mgl64.Vec3{0, 0, -1}, Height: 50}}
	turn := func(length time.Duration) turninplace.Plugin {
		return turninplace.Plugin{Steps: []turninplace.Step{turninplace.Eased(90, length, time.Minute)}}
	}
	return map[string]kindCase{
		"sprint": {
			app: sprint.Plugin{}, hero: sprint.Plugin{Levels: []components.Gait{pace(7)}}, use: runSpeed(sprint.Input{Level: 1}),
			tune: tuning(func(p *sprint.Plugin) { p.Levels[0].Speed = 6 }), want: [4]float64{8.6, 7, 6, 5},
		},
		"gait": {
			app: gait.Plugin{Events: true}, hero: gait.Plugin{Walk: pace(2)}, use: runSpeed(gait.Input{Gait: gait.Walk}),
			tune: tuning(func(p *gait.Plugin) { p.Walk.Speed = 1 }), want: [4]float64{2.6, 2, 1, 5},
		},
		"stance": {
			app: stance.Plugin{EyeHeight: 1.6}, hero: stance.Plugin{Crouch: stance.Posture{Gait: pace(2)}}, use: runSpeed(stance.Input{Stance: stance.Crouch}),
			tune: tuning(func(p *stance.Plugin) { p.Crouch.Gait.Speed = 1 }), want: [4]float64{3, 2, 1, 5},
		},
		"stamina": {
			app: stamina.Plugin{}, hero: stamina.Plugin{Max: 60}, refusal: "lacks the plugin",
			tune: tuning(func(p *stamina.Plugin) { p.Max = 80 }), want: [4]float64{100, 60, 80, 0},
			use: func(d *duel.Duel) (float64, error) {
				if err := systems.Apply(d.App, d.Owner.OnServer(), stamina.Add{Amount: 500}, systems.Acknowledged()); err != nil {
					return 0, err
				}
				d.Play(0.5)
				return duel.Own[stamina.State](d).Value, nil
			},
		},
		"turninplace": {
			app: turn(time.Second / 4), hero: turn(4 * time.Second),
			tune: tuning(func(p *turninplace.Plugin) { p.StartAngle = 120 }), want: [4]float64{0, 1, 0, 0},
			use: turnsSlowly,
		},
		"ladder": {
			app: ladder.Plugin{Ladders: ladders}, hero: ladder.Plugin{Ladders: ladders, Speed: 1},
			tune: tuning(func(p *ladder.Plugin) { p.Speed = 2 }), want: [4]float64{2.5, 1, 2, 0},
			use: func(d *duel.Duel) (float64, error) {
				_, err := justRun(d)
				return d.Body().Velocity[1], err
			},
		},
		"mud": {
			app: mud.Plugin{Zones: []collision.Volume{swamp}}, hero: mud.Plugin{Zones: []collision.Volume{swamp, swamp}}, use: justRun,
			tune: tuning(func(p *mud.Plugin) { p.Zones[1].Min[0] = 40 }), want: [4]float64{3, 1.5, 3, 5},
		},
		"hook": {
			app: resistance{0.6}, hero: resistance{0.8}, use: slow, refusal: lacksModifiers,
			tune: tuning(func(r *resistance) { r.Speed = 0.4 }), want: [4]float64{3, 4, 2, 5},
		},
		"another's hook": {app: resistance{0.6}, hero: modifier.Plugin{}, use: slow, want: [4]float64{3, 2.5, 2.5, 5}, refusal: lacksModifiers},
		"stacks":         {app: modifier.Plugin{}, hero: modifier.Slow, use: slow, want: [4]float64{2.5, 2.5, 2.5, 5}, refusal: lacksModifiers},
		"pool":           {app: modifier.Plugin{Instances: 8}, hero: modifier.Plugin{}, use: slow, want: [4]float64{2.5, 2.5, 2.5, 5}, refusal: lacksModifiers},
		"frost":          {app: frost.Chill, hero: modifier.Kinds{frost.Chill}, use: chill, want: [4]float64{4, 4, 4, 5}, refusal: lacksModifiers},
		"forced":         {app: forced.Plugin{}, hero: forced.Plugin{Curves: map[string]forced.Curve{"roll": roll}}, use: rolls, want: [4]float64{2, 2, 2, 5}, refusal: "no forced.Plugin"},
		"clip":           {app: animator.Plugin{}, hero: forced.Clip{Name: "roll", Curve: roll}, use: rolls, want: [4]float64{2, 2, 2, 5}, refusal: "no forced.Plugin"},
		"animator":       {app: animator.Plugin{}, hero: animator.Plugin{}, use: justRun, want: [4]float64{5, 5, 5, 5}},
		"dash":           {app: dash.Plugin{}, hero: dash.Plugin{}, use: runSpeed(dash.Input{Dash: true}), want: [4]float64{5, 5, 5, 5}},
		"grapple":        {app: grapple.Plugin{}, hero: grapple.Plugin{}, use: runSpeed(grapple.Input{Fire: true}), want: [4]float64{5, 5, 5, 5}},
		"clientauth": {
			app: clientauth.Plugin{}, hero: clientauth.Plugin{Budget: 5}, want: [4]float64{5, 5, 5, 5}, refusal: "not a character that has the plugin",
			use: speedAfter(func(app *ecs.App, e ecs.Entity) error { return clientauth.Grant(app, e, clientauth.Default) }),
		},
		"easing": {
			app: easing.Plugin{}, hero: easing.Plugin{Stance: time.Second}, want: [4]float64{0, 0.37, 0.61, 0},
			tune: tuning(func(p *easing.Plugin) { p.Stance *= 2 }),
			use: func(d *duel.Duel) (float64, error) {
				if duel.Own[easing.Drawn](d) == nil {
					return 0, nil
				}
				duel.Own[easing.Drawn](d).Height = d.Body().Capsule.Height + 1
				d.Play(1)
				return duel.Own[easing.Drawn](d).Height - d.Body().Capsule.Height, nil
			},
		},
		"lagcomp": {
			app: lagcomp.Plugin{}, hero: lagcomp.Plugin{MaxRewind: time.Millisecond}, use: shootMonster, want: [4]float64{1, 0, 1, 1},
			tune: tuning(func(p *lagcomp.Plugin) { p.MaxRewind += 400 * time.Millisecond }),
		},
		"a modifier's levels": {
			app: modifier.Slow, hero: modifier.Kind{Name: "slow", Levels: []modifier.Level{{Speed: new(0.8)}}}, use: slow, refusal: lacksModifiers,
			tune: tuning(func(k *modifier.Kind) { *k.Levels[0].Speed -= 0.2 }), want: [4]float64{2.5, 4, 3, 5},
		},
		"a file's modifier": {
			app: modifier.Kinds{modifier.Slow}, hero: modifier.Kinds{{Name: "slow", Levels: []modifier.Level{{}}}}, use: slow, refusal: lacksModifiers,
			tune: tuning(func(k *modifier.Kind) { *k.Levels[0].Speed -= 0.2 }), want: [4]float64{2.5, 5, 4, 5},
		},
		"the pool's size": {
			app: modifier.Plugin{Instances: 6}, hero: modifier.Plugin{Instances: 2}, refusal: lacksModifiers,
			tune: tuning(func(p *modifier.Plugin) { p.Instances++ }), want: [4]float64{6, 2, 3, 0},
			use: func(d *duel.Duel) (_ float64, err error) {
				for range 8 {
					_, err = modifier.Slow.Apply(d.App, d.Owner.OnServer(), 1, time.Minute, systems.Acknowledged())
				}
				d.Play(0.5)
				return float64(len(modifier.List(d.App, d.Owner.OnServer(), nil))), err
			},
		},
		"a curve": {
			app: forced.Clip{Name: "roll", Curve: roll}, use: rolls, refusal: "no forced.Plugin", want: [4]float64{2, 3, 4, 5},
			hero: forced.Plugin{Curves: map[string]forced.Curve{"roll": {{Time: 2 * time.Second, Offset: mgl64.Vec3{0, 0, -6}}}}},
			tune: tuning(func(p *forced.Plugin) { p.Curves["roll"][0].Offset[2] -= 2 }),
		},
		"a proxy's turn": {
			app: turn(time.Second / 4), hero: turn(time.Second / 4), want: [4]float64{0, 0, 1, 0}, use: turnsSlowly,
			tune: tuning(func(p *turninplace.Plugin) { p.Steps[0].Curve[32].Time = 4 * time.Second }),
		},
		"the terms of a grant": {
			app: clientauth.Plugin{}, hero: clientauth.Plugin{Budget: 2}, want: [4]float64{5.35, 2.35, 3.45, 0}, refusal: "not a character that has the plugin",
			tune: tuning(func(p *clientauth.Plugin) {
				terms := p.Sources[clientauth.Default]
				terms.Accept += 0.1
				p.Budget, p.Sources[clientauth.Default] = p.Budget+1, terms
			}),
			use: func(d *duel.Duel) (float64, error) {
				d.Play(1) // the last grant ends
				err := clientauth.Grant(d.App, d.Owner.OnServer(), clientauth.Default)
				status, _ := clientauth.StatusOf(d.App, d.Owner.OnServer())
				return status.Budget + status.Accept, err
			},
		},
	}
}

// turnsSlowly returns 1 if a proxy plays a turn for longer than half a second.
func turnsSlowly(d *duel.Duel) (float64, error) {
	d.Input().Yaw = d.Body().Yaw + 90
	d.Play(1)
	if s := duel.OnProxy[turninplace.State](d); s != nil && s.Phase == turninplace.Turning && s.Time > time.Second/2 {
		return 1, nil
	}
	return 0, nil
}

// shootMonster returns 1 if a shot hits a monster where it stood 100 ms ago.
func shootMonster(d *duel.Duel) (float64, error) {
	e, err := d.Server.SpawnKind("monster", mgl64.Vec3{20, 0, 0}, 0)
	if err != nil {
		return 0, err
	}
	ecs.Get[components.Input](d.App, e).Stick = duel.Forward
	d.Play(1)
	was := ecs.Get[components.Movement](d.App, e).Position.Add(mgl64.Vec3{0, 1, 0})
	shot := lagcomp.Shot{Origin: was, ProxyTime: d.Server.Time(), WorldTime: d.Server.Time(), Shooter: systems.IDOf(d.App, d.Owner.OnServer())}
	d.Play(0.1)
	return float64(len(lagcomp.Overlap(d.App, shot, 0.05, nil))), d.Server.Despawn(e)
}

func TestEveryPluginServesKindsAndTuning(t *testing.T) {
	for name, c := range kindCases() {
		t.Run(name, func(t *testing.T) {
			d := duel.New(t, duel.Rough(45, 100*time.Millisecond), c.app,
				systems.Kind{Name: "hero", Plugins: []ecs.Plugin{c.hero, systems.Tunable{}}}, systems.Kind{Name: "monster"})
			become := func(kind string) {
				require.NoError(t, d.Server.SetKind(d.Owner.OnServer(), kind))
				d.Play(0.5)
			}
			measure := func(want float64, refusal, as string) {
				d.Input().Stick = duel.Still
				require.NoError(t, d.Server.Respawn(d.Owner.OnServer(), mgl64.Vec3{}, 0))
				d.Play(0.5)
				d.Input().Yaw = 0
				d.Owner.Corrections = nil
				got, err := c.use(d)
				if refusal == "" {
					assert.NoError(t, err, as)
				} else {
					assert.ErrorContains(t, err, refusal, as)
				}
				assert.InDelta(t, want, got, 0.02, as)
				assert.Empty(t, d.Owner.Corrections, as)
			}
			become("hero")
			measure(c.want[1], "", "hero")
			if c.tune != nil {
				require.NoError(t, c.tune(d))
				d.Play(0.5)
				assert.Empty(t, d.Owner.Corrections, "tuning")
				measure(c.want[2], "", "tuned")
			}
			become("monster")
			measure(c.want[3], c.refusal, "monster")
			become("")
			measure(c.want[0], "", "default kind")
			d.Agrees(0)
		})
	}
}
