// Package components holds the plain data of a character. All are ordinary
// arche components, so a game's own queries see them.
//
// A game writes [Input] on the characters that it controls and draws [Shown].
// [Movement], [Settings], [Clock] and [EventCounts] are predicted: the server
// may write them, and the owner is then corrected. [Role], [NetID] and [Owner]
// say whose an entity is. [SavedMoves] and [ProxyHistory] are the framework's
// working memory, there to be inspected. A game may add components of its own to
// a character, but must not remove these, or any plugin's.
package components
