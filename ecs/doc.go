// Package ecs runs plugins over an arche world. It knows nothing of movement.
//
// [New] builds an [App] from plugins, and the game calls [App.Update] once a
// frame with the time that has passed. A [Plugin] adds systems to the
// schedule and listens for events with [On]. Plugins are built in order of
// name, and ties in the schedule break by name, so the order in which plugins
// are listed never changes a result.
//
// Components are ordinary arche components. [Get], [Set] and [Each] cover the
// common cases, and [App.World] gives the rest of arche.
package ecs
