package stored

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/systems"
)

// Every scene is saved at the same world time, so that moving bodies are in a known place.
const savedAt = time.Second

// A scene puts a character in a state worth saving.
type scene struct {
	name string
	game func(testing.TB) []ecs.Plugin
	kind string
	at   mgl64.Vec3
	// prepare runs as the character spawns, and may play for less than savedAt.
	prepare func(w *world)
	// input is held from then on. Input is not saved, so it is given again after a restore.
	input func(w *world)
}

var now = systems.Immediate()

func forward(w *world) { of[components.Input](w).Stick = mgl64.Vec2{0, -1} }

func sprinting(w *world) {
	forward(w)
	of[sprint.Input](w).Level = 2
}

var scenes = []scene{
	{name: "stacks", game: plain, at: mgl64.Vec3{0, 0, 105}, input: sprinting, prepare: func(w *world) {
		w.apply(hex, 1200*time.Millisecond)
		w.apply(hex, time.Hour)
		w.apply(modifier.Boost, modifier.UntilRemoved)
		for i := range 8 {
			w.apply(modifier.Haste, time.Duration(2+i)*time.Second)
		}
		w.apply(modifier.Snare, 3*time.Second)
		w.apply(modifier.SlowFall, 4*time.Second)
		ecs.Set(w.app, w.hero, score{7})
		*of[spell](w) = spell{Mana: 12.5, Runes: [3]int8{0, -4, 0}, ReadyAt: 5 * time.Second, Caster: systems.IDOf(w.app, w.hero), Scratch: 9}
	}},
	{name: "thrown", game: plain, input: forward, prepare: func(w *world) {
		w.run(800 * time.Millisecond)
		w.apply(modifier.Stun, 2*time.Second)
		w.apply(modifier.Root, 3*time.Second)
		w.must(modifier.Knockback(w.app, w.hero, mgl64.Vec3{4, 6, 0}, now))
	}},
	{name: "pool", game: full, at: mgl64.Vec3{0, 0, 105}, input: forward, prepare: func(w *world) {
		w.applyWith("hex", modifier.Options{
			Level: 2, Duration: 3 * time.Second, Speed: new(0.77), Strength: new(0.5), Source: systems.IDOf(w.app, w.hero),
			Tags: []string{"curse", "cold"}, Payload: modifier.Pack(burn{2.5, 3}),
		})
		w.applyWith("chill", modifier.Options{Duration: 1200 * time.Millisecond})
		w.applyWith("chill", modifier.Options{Level: 2, Duration: 20 * time.Hour})
		w.applyWith("venom", modifier.Options{Level: 3, Duration: time.Minute})
		w.applyWith("ward", modifier.Options{Duration: modifier.UntilRemoved})
		for i := range 8 {
			w.apply(modifier.Boost, time.Duration(2+i)*time.Second)
			w.apply(modifier.Haste, time.Duration(2+i)*time.Minute)
		}
	}},
	{name: "tuned", game: full, kind: "knight", input: sprinting, prepare: func(w *world) {
		of[components.Settings](w).JumpSpeed = 6
		w.must(systems.Tune(w.app, w.hero, now, func(p *stamina.Plugin) { p.Max, p.Regain = 250, new(5.0) }))
		w.must(systems.Tune(w.app, w.hero, now, func(p *sprint.Plugin) {
			p.Levels[1].Speed = 13
		}))
		w.must(systems.Apply(w.app, w.hero, stamina.Set{Value: 240}, now))
	}},
	{name: "rested", game: full, kind: "knight", prepare: func(w *world) {
		w.must(systems.Tune(w.app, w.hero, now, func(p *stamina.Plugin) { p.Max, p.Regain = 250, new(5.0) }))
		w.must(systems.Apply(w.app, w.hero, stamina.Set{Value: 244}, now))
	}},
	{name: "drained", game: plain, prepare: func(w *world) { w.must(systems.Apply(w.app, w.hero, stamina.Set{}, now)) }, input: func(w *world) {
		forward(w)
		*of[gait.Input](w) = gait.Input{Gait: gait.Strafe, Aim: true}
	}},
	{name: "sprint-held", game: full, prepare: func(w *world) {
		sprinting(w)
		w.run(500 * time.Millisecond)
	}, input: func(w *world) {
		sprinting(w)
		of[components.Input](w).Stick = mgl64.Vec2{1, 0}
	}},
	{name: "crouched", game: full, input: func(w *world) { of[stance.Input](w).Stance = stance.Crouch }},
	{name: "prone", game: plain, prepare: func(w *world) { w.run(500 * time.Millisecond) }, input: func(w *world) { of[stance.Input](w).Stance = stance.Prone }},
	{name: "turning", game: full, prepare: func(w *world) { w.run(800 * time.Millisecond) }, input: func(w *world) { of[components.Input](w).Yaw = 100 }},
	{name: "turning-plain", game: plain, prepare: func(w *world) { w.run(800 * time.Millisecond) }, input: func(w *world) { of[components.Input](w).Yaw = -100 }},
	{name: "clip", game: plain, prepare: func(w *world) {
		w.must(forced.Apply(w.app, w.hero, now, forced.Options{Tag: 5, Priority: 2, End: forced.Keep}, forced.Along("roll", 30), forced.Constant(mgl64.Vec3{1, 0, 0}, time.Second)))
		w.must(forced.Apply(w.app, w.hero, now, forced.Options{Tag: 6, Additive: true}, forced.Radial(mgl64.Vec3{-9, 0, 0}, 2, 50, 3*time.Second)))
	}},
	{name: "leap", game: full, prepare: func(w *world) {
		w.must(forced.Apply(w.app, w.hero, now, forced.Options{Tag: 9, End: forced.Resume, Gravity: forced.Off},
			forced.ArcTo(mgl64.Vec3{6, 2, 0}, 2, 1100*time.Millisecond), forced.Arc(mgl64.Vec3{0, 0, 1}, 1, 100*time.Millisecond), forced.MoveTo(mgl64.Vec3{9, 4, 3}, time.Second)))
	}},
	{name: "ladder", game: plain, at: mgl64.Vec3{50, 0, -1}, input: forward},
	{name: "ladder-zone", game: full, at: mgl64.Vec3{60, 0, -1}, input: forward},
	{name: "deck", game: plain, at: mgl64.Vec3{-48, 2.01, 1}},
	{name: "swimming", game: plain, at: mgl64.Vec3{100, 3, 0}, input: forward},
	{name: "passenger", game: plain, prepare: func(w *world) {
		horse, err := w.Spawn(mgl64.Vec3{1, 0, 0}, 0)
		w.must(err)
		w.must(attach.Mount(w.app, w.hero, horse, mgl64.Vec3{0, 1.5, 0}, now))
	}},
}

// play returns the scene's world at the moment of saving.
func (s *scene) play(t testing.TB) *world {
	w := start(t, s.game(t))
	var err error
	w.hero, err = w.SpawnKind(s.kind, s.at, 0)
	w.must(err)
	if s.prepare != nil {
		s.prepare(w)
	}
	s.hold(w)
	w.run(savedAt - w.Time())
	return w
}

func (s *scene) hold(w *world) {
	if s.input != nil {
		s.input(w)
	}
}
