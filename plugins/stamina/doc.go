// Package stamina gives a character a store of energy that sprinting drains and
// any plugin can spend.
//
// List [Plugin], and draw [State], or listen for [Changed]. A step spends from a [Pool], and
// the server changes stamina with the effects [Set] and [Add].
//
// A character has 100. Sprinting drains 34 a second, and starting a sprint needs
// 5%. Otherwise it regains 20 a second. At zero it is drained: it regains 10 a
// second and cannot sprint until it has 20%. Sprint need not be installed.
//
// The step is "stamina", in phase Adjust. Another, "sprint.stamina", comes just
// before "sprint" and forbids it to a tired character.
package stamina
