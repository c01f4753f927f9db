// Package ecs runs plugins over an arche world. It knows nothing of movement.
//
// [New] builds an [App] from plugins, and the game calls [App.Update] once a
// frame with the time that has passed. A [Plugin] adds systems to the
// schedule and listens for events with [On]. Plugins are built in order of
// name, and ties in the schedule break by name, so the order in which plugins
// are listed never changes a result.
//
// Components are ordinary arche components. [Get], [Set], [Each], [Remove] and
// [RemoveEntity] cover the common cases, and [App.World] gives the rest of arche.
//
// # A game's own world
//
// [NewIn] builds an app over a world that the game already has. [Resource] returns
// that world's resources, and its listener sees the values that [Set] adds. After
// arche's World.Reset the app has stopped: [App.Update] returns an error, and the
// game builds a new app over the same world.
//
// # Components that hold pointers
//
// When an entity gains or loses a component, or is removed, arche moves that entity
// and another as plain bytes. The garbage collector can then free a string, slice,
// map or pointer that is still in use. No component of Surefoot's has that
// problem, so arche's own calls are as safe on a character as on any entity.
// If a component of the game's holds a pointer, change its entity with [Set], [Remove]
// and [RemoveEntity], which guard against the collector.
//
// # Goroutines
//
// One goroutine at a time may use an app. During a move, steps on several
// workers may call [Get], [Alive] and [Resource] at once, and nothing else.
package ecs
