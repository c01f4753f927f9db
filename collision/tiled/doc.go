// Package tiled loads an orthogonal map of the Tiled editor, as XML (.tmx) or JSON (.tmj).
//
// It reads tile layers as CSV, XML or base64, plain or packed by gzip, zlib or zstd;
// infinite maps; groups and offsets; tilesets and templates in files of either format;
// flipped tiles and their own collision shapes; and objects of every shape. Hidden
// layers load as any other. Images, animations, parallax and the defaults that a
// project file gives to classes are left out.
//
// A map that is not orthogonal is refused with an error that wraps errors.ErrUnsupported.
// Package scene says where the result lies, and docs/levels.md has the limits.
package tiled
