package ability_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/ability"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

var meteor = ability.Ability{Name: "meteor", Cast: 2 * second, Root: true}

func (s *solo) position() mgl64.Vec3 { return ecs.Get[components.Movement](s.app, s.e).Position }

func (s *solo) knock(velocity mgl64.Vec3) *solo {
	require.NoError(s.t, modifier.Knockback(s.app, s.e, velocity, systems.Immediate()))
	return s
}

func (s *solo) force(options forced.Options) *solo {
	require.NoError(s.t, forced.Apply(s.app, s.e, systems.Immediate(), options, forced.Constant(mgl64.Vec3{6, 0, 0}, second)))
	return s
}

// A player who could root itself at will would be immune to every hook and knockback.
func TestARootingCastIsNoEscape(t *testing.T) {
	for name, c := range map[string]struct {
		play     func(s *solo)
		distance float64
	}{
		"a hook during the cast": {func(s *solo) { s.press(meteor).until(200).force(forced.Options{}) }, 6},
		"a cast during a hook":   {func(s *solo) { s.force(forced.Options{}).until(200).press(meteor) }, 6},
		"a cast in a gale":       {func(s *solo) { s.force(forced.Options{Additive: true}).until(200).press(meteor) }, 6},
		// The flight lasts 1 s, and ends in a short skid.
		"a cast in flight": {func(s *solo) { s.knock(mgl64.Vec3{6, 4.9, 0}).until(200).press(meteor) }, 6},
	} {
		for _, frame := range []time.Duration{4 * ms, 100 * ms} {
			s := newSolo(t, meteor, modifier.Plugin{}, forced.Plugin{})
			s.frame = frame
			c.play(s)
			s.until(1900)
			assert.InDelta(t, c.distance+0.3, s.position()[0], 0.301, "%s, in frames of %v", name, frame)
			assert.Equal(t, meteor.ID(), ecs.Get[ability.Casting](s.app, s.e).Ability, name)
		}
	}
}

func TestARootingCastDoesNotShortenASkid(t *testing.T) {
	idle := newSolo(t, meteor, modifier.Plugin{}).knock(mgl64.Vec3{20, 0, 0}).until(1500)
	caster := newSolo(t, meteor, modifier.Plugin{}).knock(mgl64.Vec3{20, 0, 0}).until(20).press(meteor)
	caster.input().Stick = mgl64.Vec2{-1, 0}
	assert.InDelta(t, idle.position()[0], caster.until(1500).position()[0], 1e-6)
}

func TestAJumperWhoCastsFliesOnAndCannotSteer(t *testing.T) {
	s := newSolo(t, meteor)
	s.input().Stick = duel.Forward
	from := s.until(1000).position()
	s.input().Jump = true
	s.until(1100).press(meteor).input().Stick = mgl64.Vec2{1, 0}
	went := s.until(2500).position().Sub(from)
	assert.InDeltaSlice(t, []float64{0, 0, -5 * 2 * 4.2 / 9.8}, went[:], 0.05)
}

func TestAKnockbackInterruptsWhatNeedsItsCasterStill(t *testing.T) {
	for want, a := range map[string]ability.Ability{
		"500 rooting interrupted": {Name: "rooting", Cast: second, Root: true},
		"500 still interrupted":   {Name: "still", Channel: second, BreaksOnMove: true},
		"990 mobile finished":     {Name: "mobile", Cast: second},
		"990 firm finished":       {Name: "firm", Cast: second, Root: true, Uninterruptible: true},
	} {
		s := newSolo(t, a, modifier.Plugin{}).press(a).until(500).knock(mgl64.Vec3{6, 4.9, 0}).until(2000)
		assert.Equal(t, want, s.log[len(s.log)-1])
		assert.Greater(t, s.position()[0], 5.99, a.Name)
	}
}

func TestARespawnRunsTheEndHookOnce(t *testing.T) {
	var reasons []ability.Reason
	s := newSolo(t, ecs.Func("meteor", func(app *ecs.App) error {
		meteor.Define(app, ability.Hooks{End: func(_ *systems.Move, reason ability.Reason) { reasons = append(reasons, reason) }})
		return nil
	}))
	s.press(meteor).until(500)
	for range 2 {
		require.NoError(t, s.server.Respawn(s.e, mgl64.Vec3{}, 0))
	}
	s.until(3000).logged("0 meteor started", "500 meteor interrupted")
	assert.Equal(t, []ability.Reason{ability.Interrupted}, reasons)
}
