package sim

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/files/strictjson"
)

const (
	// moveSlack lets [0.71, 0.71] pass for a diagonal.
	moveSlack  = 0.01
	maxClock   = 100
	maxStamina = 100
	maxScale   = 1000
)

// step is what happens at one time. A nil or zero field does nothing.
type step struct {
	// number is its place in the file, from 1.
	number int
	at     float64

	move             *mgl64.Vec2
	look, lookRate   *float64
	sprint           *uint8
	stance           string
	jump, drop, dash bool

	effect, delivery string
	lasts            time.Duration
	scale            *float64
	velocity         mgl64.Vec3
	grant            bool
	teleport         *mgl64.Vec3
	setStamina       *float64

	build    *newBox
	steer    *course
	demolish *string

	hitch, outage, stall time.Duration

	clock        *float64
	shove, drift *mgl64.Vec3
}

var stepKeys = strictjson.Keys[step]{
	"at":        func(s *step, v value) { s.at = v.Number(0, maxSeconds) },
	"move":      func(s *step, v value) { s.move = new(readMove(v)) },
	"look":      func(s *step, v value) { s.look = new(v.Number(-maxDegrees, maxDegrees)) },
	"look_rate": func(s *step, v value) { s.lookRate = new(v.Number(-maxDegrees, maxDegrees)) },
	"sprint":    func(s *step, v value) { s.sprint = new(uint8(v.Whole(2))) },
	"stance":    func(s *step, v value) { s.stance = v.OneOf("stand", "crouch", "prone") },
	"jump":      func(s *step, v value) { s.jump = v.Bool() },
	"drop":      func(s *step, v value) { s.drop = v.Bool() },
	"dash":      func(s *step, v value) { s.dash = v.Bool() },

	"effect":      func(s *step, v value) { s.effect = v.OneOf("snare", "root", "stun", "boost", "slowfall", "knockback") },
	"for":         func(s *step, v value) { s.lasts = v.Span(0.001, maxSeconds, time.Second) },
	"scale":       func(s *step, v value) { s.scale = new(v.Number(0, maxScale)) },
	"velocity":    func(s *step, v value) { s.velocity = v.Vector(maxSpeed) },
	"delivery":    func(s *step, v value) { s.delivery = v.OneOf("immediate", "authority", "acknowledged") },
	"grant":       func(s *step, v value) { s.grant = v.Bool() },
	"teleport":    func(s *step, v value) { s.teleport = new(v.Vector(maxMetres)) },
	"set_stamina": func(s *step, v value) { s.setStamina = new(v.Number(0, maxStamina)) },

	"build":    func(s *step, v value) { s.build = readAll(newBoxKeys, v, "name", "size", "at") },
	"steer":    func(s *step, v value) { s.steer = readAll(courseKeys, v, "name", "velocity") },
	"demolish": func(s *step, v value) { s.demolish = new(readName(v)) },

	"hitch":  func(s *step, v value) { s.hitch = v.Span(0, maxSeconds, time.Second) },
	"outage": func(s *step, v value) { s.outage = v.Span(0, maxSeconds, time.Second) },
	"stall":  func(s *step, v value) { s.stall = v.Span(0, maxSeconds, time.Second) },

	"clock": func(s *step, v value) { s.clock = new(v.Number(0, maxClock)) },
	"shove": func(s *step, v value) { s.shove = new(v.Vector(maxMetres)) },
	"drift": func(s *step, v value) { s.drift = new(v.Vector(maxSpeed)) },
}

func readStep(object value, in *scenario) (s step) {
	given := stepKeys.Read(object, object.Name()+": ", &s)
	if _, ok := given["at"]; !ok {
		object.Fail(`needs "at"`)
	}
	needs := func(key string, met bool, what string) {
		if v, ok := given[key]; ok && !met {
			v.Fail("is %s, which needs %s", v.Excerpt(), what)
		}
	}
	_, hasVelocity := given["velocity"]
	knockback := s.effect == "knockback"
	needs("for", s.effect != "", `an "effect"`)
	needs("for", !knockback, "an effect that lasts, and a knockback does not")
	needs("scale", s.effect != "", `an "effect"`)
	needs("scale", !knockback, "an effect that lasts, and a knockback does not")
	needs("velocity", knockback, `"effect": "knockback"`)
	needs("delivery", s.effect != "", `an "effect"`)
	needs("effect", knockback || s.lasts > 0, `"for"`)
	needs("effect", !knockback || hasVelocity, `"velocity"`)
	needs("set_stamina", in.stamina, `"stamina": true in the scenario`)
	return s
}

func readMove(v value) (move mgl64.Vec2) {
	v.Numbers(move[:], "[x, z]", -1-moveSlack, 1+moveSlack)
	if length := exact.Len(move.Vec3(0)); length > 1+moveSlack {
		v.Fail("is %s, of length %.4g, want at most 1", v.Excerpt(), length)
	}
	return move
}
