// Package save turns a character into bytes, and restores the character from those bytes in another
// process or a later build.
//
// [Character] saves a character's kind, its tuning and all its predicted state. So modifiers keep
// their time left and their handles, and a forced move goes on. [Open] checks a save against an app
// and changes nothing. [Saved.Spawn] and [Saved.Restore] then use the save.
//
// # Old saves
//
// Everything is matched by name: a type by a name such as "stamina.State", and a field by its Go name within that
// type. A field that a save lacks takes its default. Anything that the game lacks, or can no longer hold, is listed
// in a [MissingError]. Settings and tuning are saved as differences from the kind's, so old characters follow a
// change to the kind. [Former] reads a type that a later build has renamed or dropped.
//
// # State that refers to the match
//
//	Movement.Deck    goes by the body's name, or for scenery by its shape and where it was built or last was,
//	                 or by its shape alone if it has moved and no other piece has that shape and tag;
//	                 a character on or over the body is put where the body is now
//	Movement.Mode    a plugin's mode goes by name
//	a NetID          becomes zero, or the new id if it named the character itself
//	a ClientID       becomes zero
//	`save:"time"`    tags a time.Duration of world time, which is shifted unless it is zero
//	`save:"-"`       tags a field that is not saved, and takes its default
//
// A save names its level by collision.Level.Hash. If [Saved.Elsewhere] says that the server has a
// different level, give the character a place with [Saved.Relocate].
//
// A tag on a struct or an array covers all that is in it. For an index into
// something that a later build may number otherwise, add a [Part].
//
// Input, and components that are not predicted, are left out. [Component] adds such a component.
// An acknowledged effect that is still on its way to the owner is saved as if it had arrived. So is
// the refusal of a change to the scenery, with whatever the game's steps give back for it.
//
// # Format, version 1
//
//	8 bytes   "\x89SFchar\n"
//	2 bytes   the version, little-endian
//	          a raw DEFLATE stream of one JSON object, of up to 4 MiB
//	4 bytes   CRC-32C of all before it, little-endian
//
// The object's keys are Kind, Tuning, Level, Mode, Deck, Fields and Parts. Fields has
// an object for each type, with a number or bool for each path, such as "Position[0]".
// An array's zeros are left out but for its last element, which gives its length.
//
// The checksum finds accidents. A save that passes through a player's hands must
// be signed, as in a ticket.
package save
