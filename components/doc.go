// Package components holds the plain data of a character. All are ordinary
// arche components, so a game's own queries see them.
//
// A game writes [Input] on the characters that it controls and draws [Shown].
// [Movement], [Settings] and [Clock] are predicted: the server
// may write them, and the owner is then corrected. [Role], [NetID] and [Owner]
// say whose an entity is, and [SavedMoves] how far its owner is ahead of the server.
// A game may add its own components to a character, but must not remove these
// components or any plugin's.
//
// No component holds a pointer, slice or string, because arche moves components
// without telling the garbage collector.
package components
