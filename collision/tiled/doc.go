// Package tiled loads an orthogonal map of the Tiled editor, as XML or JSON, whatever its extension.
//
// It reads tile layers as CSV, XML or base64, plain or packed by gzip, zlib or zstd;
// infinite maps; groups and offsets; tilesets and templates in files of either format;
// flipped tiles and their own collision shapes; and objects of every shape. Hidden
// layers load as any other. A layer is scene.Parallax by its factor, a property such as "parallax" of 0.5,
// or a name that starts with "parallax". An empty layer of objects is a layer with no tiles. JSON may be of any version,
// 1.1 and earlier too. Images and animations are left out.
//
// A class gives its default properties to maps, layers, objects, tiles and properties. They are read from
// FileOptions.Project, or else from the .tiled-project file beside the map, or the nearest one above it
// whose folders hold the map. Embed that file with the map, so that server and clients agree.
//
// A tile that its tileset no longer has is scene.Missing, and gives one of Scene.Warnings.
//
// A tile takes its collision shapes' classes and names as tags, and their properties. If a tile's
// shapes differ in their labels, the layer has one tile in the cell for each shape, and a sprite, being
// one object, takes no tags or properties from them.
//
// A map that is not orthogonal is refused with an error that wraps errors.ErrUnsupported.
// Package scene says where the result lies.
//
// Besides the limits of collision.FileOptions, the layers have up to 16,777,216 cells
// in all, and one file up to 4,000,000 tags of XML, or 1,000,000 objects and 8,000,000
// values of JSON. Objects' corners and inherited properties count as triangles.
package tiled
