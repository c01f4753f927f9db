// Package obj loads a level from a Wavefront OBJ file.
//
// It reads vertices, faces of any shape, and the names given by usemtl. It never
// opens a .mtl file, and skips normals, texture coordinates, colours, groups,
// points and lines. A file gives the same bits on every target.
//
// # What is accepted
//
//   - Text: UTF-8 or UTF-16, with or without a BOM; LF, CRLF or CR; tabs; comments after data;
//     lines continued with "\"; keywords in any case.
//   - Vertices: "v x y z". A weight or colour after it is ignored.
//   - Faces: "v", "v/vt", "v//vn" and "v/vt/vn"; negative indices; faces before their vertices;
//     polygons, also concave ones and those with holes joined to the edge.
//   - Materials: The rest of a "usemtl" line, spaces included. " #" starts a comment unless a
//     digit follows, as in "Material #25". A name that is not UTF-8 is read as Latin-1. No ".mtl"
//     file is opened.
//   - Skipped: Normals, texture coordinates, groups, objects, points, lines, curves and unknown
//     keywords.
//   - Refused: Decimal commas, NaN and infinity, index 0 or out of range, faces of under 3
//     corners, NURBS surfaces.
//
// A fault at a line is an *obj.LineError. A 39 MB file of a million triangles loads in 0.4 to 0.5
// s on a 2-core AMD EPYC virtual machine ("go test ./collision/obj -run '^$' -bench .").
//
// # Limits
//
// Besides the limits of collision.FileOptions: 3 times MaxTriangles vertices, 65,536 corners in a face, and 134
// million corner tests for concave faces, plus 32 for each corner. Triangulate on export if a file is refused.
package obj
