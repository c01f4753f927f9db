// Package scene holds a level as an editor made it: triangles, layers of tiles, and
// named objects with their properties. Packages tiled, ldtk, gltf and levelfile load one.
//
// [Scene.Level] turns it into a collision.Level, by [Rules] that say what is solid,
// one-way, water, a ladder, a platform or a zone. [Scene.Find] gives the game the rest,
// such as spawn points. [Scene.Explain] says which rule decided each layer and object.
//
// # 2D scenes
//
// A tile is FileOptions.Scale metres wide. From the side, a scene lies in the XY plane,
// centred on z = 0, with the map's lower left corner at the origin. With
// FileOptions.TopDown its upper left corner is at the origin,
// and its rows go towards +Z. It then stands on a floor at y = 0, which is Scene.Geometry
// and covers its Bounds. For pits, replace that.
package scene
