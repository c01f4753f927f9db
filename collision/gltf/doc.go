// Package gltf loads a level from a glTF 2.0 file, as JSON (.gltf) or binary (.glb).
//
// It returns the triangles of one scene, placed by their nodes and named by their
// materials. Skins and default morph weights shape them as a viewer would, with no
// animation playing. It supports EXT_mesh_gpu_instancing and KHR_mesh_quantization, and
// refuses Draco and meshopt compression with an error that wraps
// errors.ErrUnsupported. It never opens an image or uses the network. A file gives
// the same bits on every target.
//
// # What is accepted
//
//   - Nodes: Matrices, or translation, rotation and scale, to any depth; shared meshes;
//     EXT_mesh_gpu_instancing. A mirrored node keeps its outside out. A file without scenes gives
//     all its root nodes.
//   - Primitives: Triangles, strips and fans, with 8, 16 or 32-bit indices or none.
//   - Accessors: Byte strides, sparse storage, KHR_mesh_quantization.
//   - Integers: Also spelt as "4.0" or "1e3".
//   - Buffers: The GLB chunk, data URIs, and files at relative paths, percent-encoded or not.
//   - Morph targets: Applied by the node's "weights", or else the mesh's.
//   - Skins: Posed by the joints' nodes and inverse bind matrices, with any number of JOINTS_n
//     sets. Weights are scaled to a sum of 1. The skinned node's own transform is ignored.
//   - Skipped: Points, lines, images, animations and visibility flags.
//   - Refused: Node cycles, nodes with two parents, references out of range, a skinned vertex
//     without a weight, absolute paths and URLs.
//   - Refused with errors.ErrUnsupported: Draco or meshopt compression without a plain copy, glTF
//     1.0, unknown required extensions.
//
// External buffers must lie inside the fs.FS; for LoadPath that is the file's folder. Read cannot
// open them.
//
// To unpack a compressed file:
//
//	npx @gltf-transform/cli copy packed.glb plain.glb      # Draco
//	npx gltfpack -i packed.glb -o plain.glb -noq -km -kn   # meshopt
//
// # Collision
//
// LoadScene reads what Godot and Blender say about collision, as each object's scene.Physics.
//
//   - Shapes: A node with a shape of OMI_physics_shape, or of the older OMI_collider, has that box,
//     sphere, capsule, cylinder, convex hull or mesh as its geometry. Round shapes have 16 sides. By
//     OMI_physics_body it is a collider, a trigger, or part of a dynamic body. A body's own meshes are art.
//     A shape with no type, as Godot exports a height map, is left out with one of Scene.Warnings.
//   - Suffixes: "-col" and "-colonly" make a mesh a collider, and "-convcol" and "-convcolonly" its convex hull.
//     "-rigid" makes it dynamic. "-noimp", "-navmesh" and "-occonly" leave it out. As in Godot, "_" or "$" may
//     take the place of "-". Rules pick the node by its name without the suffix.
//   - Axes: "dx", "dy" and "dz" are along Blender's axes if asset.generator names Blender, or ZUp is set.
//
// # Limits
//
// Besides the limits of collision.FileOptions: 3 times MaxTriangles sparse entries; 1,000,000 objects
// and 8,000,000 values of JSON; 1,000,000 joints; and 64,000,000 triangles, counted once for each
// weighted morph target and each JOINTS_n set. Triangles are counted before any is made, so a small
// file that asks for billions of instances fails at once.
package gltf
