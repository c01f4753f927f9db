// Package obj loads a level from a Wavefront OBJ file.
//
// It reads vertices, faces of any shape, and the names given by usemtl. It never
// opens a .mtl file, and skips normals, texture coordinates, colours, groups,
// points and lines. A file gives the same bits on every target. docs/levels.md
// lists the accepted forms and the limits.
package obj
