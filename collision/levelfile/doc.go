// Package levelfile loads a level in the format that its file's extension names:
// .obj, .gltf or .glb, in any letter case.
//
// It links every loader. A program that knows its format stays smaller by
// importing collision/obj or collision/gltf alone.
package levelfile
