package mantle_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/plugins/internal/course"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// The climber stands on a built floor that stays still. Its ledge sets off, and turns, while it hangs there.
func TestALedgeThatSetsOffTakesItsClimberAlong(t *testing.T) {
	r := course.Plain.Start(t, course.Mesh(t), vec{0, 0.2, radius}, mantle.Plugin{Speed: 2}, scenery.Plugin{})
	_, err := scenery.Build(r.Match.App, scenery.Body{Size: vec{9, 0.2, 9}, Position: vec{0, 0.1, 0}})
	require.NoError(t, err)
	wagon, err := scenery.Build(r.Match.App, scenery.Body{Size: vec{4, 1.8, 4}, Position: vec{0, 1.2, -2}})
	require.NoError(t, err)
	ended := harness.Listen[mantle.Ended](r.App)
	r.Hold(0, 0, 800).Jump().Hold(0, -1, 200)
	require.NoError(t, scenery.Steer(r.Match.App, wagon, vec{1, 0, -3}, 20))
	r.Hold(0, 0, 1500).Finish()

	assert.Equal(t, []mantle.Ended{{Style: mantle.Mantle, Completed: true}}, ended.Events)
	pose, _ := scenery.PoseOf(r.App, r.Sees(wagon))
	at := pose.ToLocal(harness.Own[components.Shown](r.Player).Position)
	assert.InDelta(t, 0, at.Sub(vec{0, 0.9, 2 - radius - 0.01 - 0.04}).Len(), 0.03, "it is at %v", at)
}

func TestAStunWithAKnockbackThrowsTheClimberAllTheWay(t *testing.T) {
	r := course.Plain.Start(t, course.Mesh(t, block(2, 5)), atWall, mantle.Plugin{Speed: 2})
	var from vec
	r.Jump().Hold(0, -1, 300)
	_, err := modifier.Stun.Apply(r.Match.App, r.OnServer(), 1, 3*time.Second, systems.Acknowledged())
	require.NoError(t, err)
	require.NoError(t, modifier.Knockback(r.Match.App, r.OnServer(), vec{0, 0, 4}, systems.Acknowledged()))
	r.Match.Until(func() bool {
		if r.State().Mode == components.Falling {
			return true
		}
		from = r.At()
		return false
	})
	r.Match.Until(func() bool { return r.State().Grounded() })
	flown := r.At()[2] - from[2]
	assert.InDelta(t, from[1], 4.9*(flown/4)*(flown/4), 0.08)
	assert.Greater(t, from[1], 0.3)
	r.Finish()
}

func TestATeleportOrAnotherKindEndsAClimb(t *testing.T) {
	for name, end := range map[string]func(r *course.Run) error{
		"teleport": func(r *course.Run) error { return r.Match.Server.Teleport(r.OnServer(), vec{0, 0, 5}) },
		"kind":     func(r *course.Run) error { return r.Match.Server.SetKind(r.OnServer(), "ox") },
	} {
		r := course.Plain.Start(t, course.Mesh(t, block(2, 5)), atWall, mantle.Plugin{Speed: 2}, systems.Kind{Name: "ox"})
		onOwner, onServer := harness.Listen[mantle.Ended](r.App), harness.Listen[mantle.Ended](r.Match.App)
		r.Jump().Hold(0, -1, 300).Hold(0, 0, 100)
		require.NoError(t, end(r))
		r.Hold(0, 0, 1500)
		assert.Equal(t, []mantle.Ended{{Style: mantle.Mantle}}, onOwner.Events, name)
		assert.Equal(t, onOwner.Events, onServer.Events, name)
		assert.True(t, r.State().Grounded(), name)
		assert.InDelta(t, 0, r.At()[1], 1e-6, name)
	}
}
