package stored

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/dash"
	"github.com/surefoot-go/surefoot/save"
)

// dash.save is from a game with only dash.Plugin, 100 ms into a dash from the origin. The dash then kept its own cooldown.
func TestASavedDashKeepsItsMotionAndItsCooldown(t *testing.T) {
	w := start(t, []ecs.Plugin{dash.Plugin{}})
	saved, err := save.Open(w.app, read(t, "v0.2.0", "dash.save"))
	w.must(err)
	w.hero, err = saved.Spawn()
	w.must(err)
	status, _ := dash.Ability.Status(w.app, w.hero)
	assert.Equal(t, 900*time.Millisecond, status.Left)

	for _, want := range []float64{-4, -4, -8} {
		of[dash.Input](w).Dash = true
		w.run(500 * time.Millisecond)
		assert.InDelta(t, want, of[components.Movement](w).Position[2], 1e-6)
	}
}
