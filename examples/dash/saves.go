package dash

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/ability"
	"github.com/surefoot-go/surefoot/save"
)

// openOldSaves reads characters that were saved when the dash kept its own cooldown. A new ability needs none of this.
func openOldSaves(app *ecs.App) {
	save.Former(app, "dash.State", func(c *save.Copy, old struct{ Cooldown time.Duration }) {
		if s := save.State[ability.State](c); s != nil {
			s.SetCooldown(Ability.ID(), old.Cooldown)
		}
	})
}
