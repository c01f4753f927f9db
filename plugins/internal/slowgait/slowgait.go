// Package slowgait fits a gait that is meant to be slower than a run to a character.
package slowgait

import "github.com/surefoot-go/surefoot/components"

var usualRun = components.DefaultSettings().Gait.Speed

// For returns the gait, no faster than the character's run. A gait that a game has
// made faster than the default run is not a slow one, and stays as it is.
func For(settings *components.Settings, gait components.Gait) components.Gait {
	if gait.Speed <= usualRun {
		gait.Speed = min(gait.Speed, settings.Gait.Speed)
	}
	return gait
}
