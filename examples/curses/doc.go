// Package curses has six modifiers with behaviour of their own, as an action RPG would write them.
// docs/tutorials.md explains the fear.
//
// List a curse on the server and on every client, and apply it with [modifier.Kind.ApplyWith].
// Each is predicted, so it costs no correction, and the server runs it whatever the client sends.
//
// The priorities say whose input counts: a fear overrules a taunt, and neither is reversed.
package curses

import "github.com/surefoot-go/surefoot/plugins/modifier"

// All is a plugin that lists every curse.
var All = modifier.Kinds{Fear, Taunt, Leash, Reversed, Shrink, Bleed}
