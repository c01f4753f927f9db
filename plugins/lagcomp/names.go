package lagcomp

import (
	"fmt"
	"reflect"
)

// Names for ecs.Before and ecs.After.
const (
	// RememberSystem keeps the time at which proxies were last drawn, in a client's ecs.Receive.
	RememberSystem = "lagcomp.remember"
	// NoteSystem writes that time into the next move's input, in a client's ecs.Simulate.
	NoteSystem = "lagcomp.note"
)

// FlySystem names the system that moves the projectiles of Projectiles[T], in ecs.Simulate on
// the server and in ecs.Draw on a client.
func FlySystem[T any]() string { return fmt.Sprintf("lagcomp.fly(%s)", reflect.TypeFor[T]()) }
