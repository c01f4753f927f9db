// Package mud is a worked example of a custom modifier: zones that slow whoever
// wades through them, and more so where they overlap.
//
// Hold gives an instance for one move, so there is no entering or leaving to
// track. Before the motor, Touched tests where the character stands. After it, a
// second step finds a zone that a long frame went right through.
package mud
