// Package soak plays a whole game on the public API for a long time: two hero classes with
// item buffs, monsters in a doorway, a steered ship with a passenger, and a level from Tiled.
package soak
