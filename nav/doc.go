// Package nav bakes a navigation mesh from a collision.Level, and finds paths on it.
// Package navigate is the plugin that makes characters follow them.
//
// A Mesh is for one kind of character: its capsule, step height, slope limit, layers and jump.
// It covers the places where the middle of the capsule can stand, so a path needs no further
// margin. Links join the parts that a jump, a drop or a ladder connects.
//
//	mesh, err := nav.Bake(ctx, level, nav.Options{})
//	query := mesh.NewQuery()
//	var path nav.Path
//	if query.Path(&path, from, to) == nav.Complete { ... }
//
// The bake samples floors on a grid of half the capsule's radius, and covers them with convex
// polygons. Paths are on average about 1% longer than the shortest path. A side-scroller's mesh is
// the strip at z = Options.PlaneAt. A top-down mesh avoids pits, but if the level has no floor at
// y = Options.PlaneAt, the whole plane is walkable.
//
// The mesh is made of square tiles. When a door is switched or scenery is built, Mesh.Update
// rebakes the tiles nearby, a little in each tick, and then publishes them all at once. Queries
// read the last published version and take no lock.
//
// A bake and a query give the same bits on every processor, with any number of cores.
package nav
