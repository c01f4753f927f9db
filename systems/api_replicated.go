package systems

import (
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Events that tell of networked entities, on the server and on clients.
type (
	// Spawned follows the making of a character or, on a client, of any
	// replicated entity, which by then has its true state.
	Spawned struct{}
	// Despawned comes just before a character or, on a client, any replicated entity is removed, while it
	// can still be read.
	Despawned struct{}
)

// ReplicatedHandle sets options of a replicated component.
type ReplicatedHandle[T any] struct{ group *catalog.Group }

// Replicated sends component T from the server to clients, on whatever entity
// has it. Clients make and remove their copies of the entity by themselves.
//
// T is a struct of numbers and bools. Floats are blended between snapshots, and
// all else changes as its snapshot is reached. Its tags:
//
//	`net:"step=0.01"`  a float's precision; otherwise it is sent as a float32
//	`net:"angle"`      degrees in 16 bits, blended the short way round
//	`net:"discrete"`   a float that is not blended
//	`net:"owner"`      sent only to the client in the entity's components.Owner
//	`net:"position"`   the mgl64.Vec3 by which interest finds the entity
func Replicated[T any](app *ecs.App) ReplicatedHandle[T] {
	return ReplicatedHandle[T]{catalog.DeclareReplicated[T](app, declaring(app, "Replicated").catalog)}
}

// Blend changes how the component is drawn between two snapshots. On entry,
// shown has floats mixed by share, and everything else as in from.
func (h ReplicatedHandle[T]) Blend(blend func(shown, from, to *T, share float64)) ReplicatedHandle[T] {
	catalog.SetBlend(made(h.group), blend)
	return h
}

// Find returns the entity with a network id, if this world has it. A client has only the entities that
// it is being sent.
func Find(app *ecs.App, id components.NetID) (ecs.Entity, bool) {
	var e ecs.Entity
	if c := ecs.Resource[core](app); c.server() != nil && c.server().byID[id] != nil {
		e = c.server().byID[id].Entity
	} else if c.client != nil {
		e = c.client.proxies.Find(id)
	}
	if !ecs.Alive(app, e) {
		return ecs.Entity{}, false
	}
	return e, true
}

// IDOf returns an entity's network id, or zero if it has none. On the server, a
// new entity gets its id in the frame's Send phase, or from Server.Replicate.
func IDOf(app *ecs.App, e ecs.Entity) components.NetID {
	if id := ecs.Get[components.NetID](app, e); id != nil {
		return *id
	}
	return 0
}
