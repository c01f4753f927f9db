// Package bake turns the root motion of a glTF animation into a forced move's clip
// or a step for turning in place.
//
// It reads .gltf and .glb files as package collision/gltf does, within the same
// limits. A file gives the same bits on every target, so server and clients may each
// bake it as they start. docs/animation.md has the details.
package bake
