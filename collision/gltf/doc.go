// Package gltf loads a level from a glTF 2.0 file, as JSON (.gltf) or binary (.glb).
//
// It returns the triangles of one scene, placed by their nodes and named by their
// materials. Skins and default morph weights shape them as a viewer would, with no
// animation playing. It supports EXT_mesh_gpu_instancing and KHR_mesh_quantization, and
// refuses Draco and meshopt compression with an error that wraps
// errors.ErrUnsupported. It never opens an image or uses the network. A file gives
// the same bits on every target. docs/levels.md has the details and the limits.
package gltf
