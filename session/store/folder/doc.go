// Package folder is a store.Store in a folder. It needs no set-up, and any number of
// processes on one machine can share it. Do not put it on a network file system.
//
// Each player has one file, named after its id. A write goes to a new file, which is synced and
// then renamed over the old one, so a crash or a full disk leaves the old record whole. To back
// the store up, copy the folder.
//
// # Format, version 1
//
// A file is one line of JSON with the keys Format, Player, Version, State, Holder, Written and Lease,
// then the character, then the CRC-32C of all before it in 4 bytes, little-endian.
package folder
