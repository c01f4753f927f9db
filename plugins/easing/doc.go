// Package easing draws characters gliding over steps and into stances, where the
// simulation has them jump.
//
// It changes the height of components.Shown alone, and only while a character
// walks by a step. Ramps, lifts, jumps and teleports are drawn as they happen.
// Nothing is predicted or sent, so any client or hosted server may list [Plugin]
// by itself. Its system is "easing".
package easing
