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
// # Components that hold pointers
//
// When an entity gains or loses a component, or is removed, arche moves it and
// one other entity as plain bytes. The garbage collector can then free a
// string, slice, map or pointer that is still in use. [Set], [Remove],
// [RemoveEntity] and all that Surefoot does guard against that. arche's own
// calls do not: Add, Assign, Remove, Exchange, RemoveEntity, setting a
// relation, and their batch and generic forms. Use those only on entities whose
// components hold no pointers, which on a client rules out every networked
// entity. Making entities, queries and writes through a pointer are always safe.
//
// # Goroutines
//
// One goroutine at a time may use an app. During a move, steps on several
// workers may call [Get], [Alive] and [Resource] at once, and nothing else.
package ecs
