package bench

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/curses"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// cursing has the server give each player a bleed and another curse once in 10 s, from the last player that it cursed.
var cursing = feature{
	name:    "curses",
	plugins: list(curses.All),
	serve: func(app *ecs.App, _ *course) error {
		// A leash to so distant a source would drag the player off its course.
		kinds := []modifier.Kind{curses.Fear, curses.Taunt, curses.Reversed, curses.Shrink}
		options := modifier.Options{Duration: time.Second}
		return forEachPlayer(app, "curses", 10*time.Second, func(t turn) error {
			for _, kind := range []modifier.Kind{curses.Bleed, kinds[t.random.IntN(len(kinds))]} {
				if _, err := kind.ApplyWith(app, t.character, options, systems.Acknowledged()); err != nil {
					return err
				}
			}
			options.Source = systems.IDOf(app, t.character)
			return nil
		})
	},
	outcome: events[curses.Bled],
}
