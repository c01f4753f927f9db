// Package systems moves characters: predicted by their owner, replayed and
// corrected by the server, and interpolated for everyone else.
//
// # Games
//
// An app takes a [Movement] plugin with the level, any abilities, and one role:
// a [Server] (dedicated, listen or offline) or a [Client]. The game writes
// components.Input, calls Update, and draws components.Shown.
//
// # Plugins
//
// An ability declares its [Input] and its [Predicted] state, and writes a step
// with [OnMove]. The framework saves, restores, sends, compares, corrects and
// replicates them. A step may run many times for one moment of play, so it
// reads and writes only what its [Move] gives it, and reaches the game through
// an [Event]. The server changes a character from outside with an [Effect].
//
// A plugin that calls [Config] can have different parameters for each [Kind] of
// character, and the server can change them during play with [Tune].
//
// # The life of a move
//
// The numbered files follow a move in order. Each holds a frame's systems, and
// leaves the work to the internal package beside it:
//
//	1_predict      predict    the owner runs it at once
//	2_combine      predict    and may fold the next frame into it
//	3_send         predict    it travels with the moves not yet acknowledged
//	4_replay       authority  the server runs it, within the time balance
//	5_check        authority  and compares the result, correcting the owner if need be
//	6_reconcile    predict    the owner rewinds and runs its later moves again
//	7_smooth       proxy      and hides the jump
//	8_replicate    interest   the server tells other players
//	9_interpolate  proxy      who draw it a little in the past
//
// The api_ files are what a plugin calls, and the server_ and client_ files are
// what a game calls.
package systems
