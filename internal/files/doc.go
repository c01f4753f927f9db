// Package files has no code. The packages under it read the files that users bring:
// levels, animations, scenarios and modifier kinds. None of them runs during a match.
//
// Such a file may be huge, cut short or written by an odd tool. So every reader here
// checks sizes before it allocates, never panics, and names the file and the place of a fault.
//
//   - textfile decodes UTF-8 and UTF-16, with or without a byte order mark. Every text format
//     goes through it first.
//   - load is what the level loaders share: opening a file, collision.FileOptions and its
//     limits, converting coordinates, and decoding the JSON that editors export. That
//     decoder is lenient: it ignores unknown keys, and takes 4.0 for an integer.
//   - strictjson decodes the JSON that people write by hand. It refuses unknown and repeated
//     keys, and suggests the key that was probably meant.
//   - gltffile reads glTF 2.0: triangles and objects for collision/gltf, and root motion for bake.
//
// textfile and strictjson stand apart from load so that a program which only reads a ticket
// key or a kind file does not link the collision code. The OBJ, Tiled and LDtk formats have one
// user each, and live in their public packages under collision.
package files
