// Package collision describes the world that characters move in, and answers
// queries about it. Distances are metres, angles are degrees and +Y is up.
//
// [Geometry] is loose triangles, from a level file or from shapes such as [Box].
// [NewMesh] turns it into a [Mesh], which is fast to query. A [Level] puts a
// static [Solid] together with platforms and doors ([Body]), water and surface
// friction. Rays, sweeps and overlaps are methods of a Mesh, and of the [Moment]
// that [Level.At] returns.
//
// Triangles block from both sides, unless the level makes them one-way.
// Results have the same bits on every target.
package collision
