// Package debugdraw gives lines that show what movement sees, for any renderer to draw.
//
// [Lines] needs no plugin for capsules, nearby triangles and zones. List [Plugin] on the server and the
// client for two more kinds of line: the server's ghost of an owner's character, and its corrections. A
// plugin adds lines of its own with [AddSource], as navigate.Plugin does for its mesh and paths.
package debugdraw
