package systems

import "github.com/surefoot-go/surefoot/ecs"

// LevelName returns the name that Server.ChangeLevel gave the level in play, or "" for Movement.Level.
func LevelName(app *ecs.App) string { return ecs.Resource[core](app).world.Name }
