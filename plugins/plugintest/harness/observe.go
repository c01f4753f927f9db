package harness

import "github.com/surefoot-go/surefoot/ecs"

// Own returns a component of the player's character in its own world, or nil.
// Like any component pointer, it is good only until the match runs again.
func Own[T any](p *Player) *T { return ecs.Get[T](p.App, p.Character()) }

// OnServer returns a component of the player's character in the server's world, or nil.
func OnServer[T any](p *Player) *T { return ecs.Get[T](p.match.App, p.OnServer()) }

// Seen returns a component of the viewer's copy of one of the server's entities, or nil.
func Seen[T any](viewer *Player, onServer ecs.Entity) *T {
	return ecs.Get[T](viewer.App, viewer.Sees(onServer))
}

// Heard is the events of one type that an app's game was given, oldest first.
type Heard[T any] struct {
	Events []T
	// Who has the entity that each event was about.
	Who []ecs.Entity
}

// Listen collects an app's events of one type from now on.
func Listen[T any](app *ecs.App) *Heard[T] {
	heard := &Heard[T]{}
	ecs.On(app, func(who ecs.Entity, event T) {
		heard.Events, heard.Who = append(heard.Events, event), append(heard.Who, who)
	})
	return heard
}
