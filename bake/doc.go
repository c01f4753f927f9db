// Package bake turns the root motion of a glTF animation into a forced move's clip
// or a step for turning in place.
//
// It reads .gltf and .glb files as package collision/gltf does, within the same
// limits. A file gives the same bits on every target, so server and clients may each
// bake it as they start.
//
// Move returns a forced.Clip, which "forced.Along("Dodge", yaw)" plays as a forced move. The body
// faces that yaw plus the root's own turn, unless a stun forbids turning. Afterwards it turns as
// its Settings.Facing says. Set the clip's Yaws to nil to leave the body alone throughout. Draw
// the model with its root pinned, or it moves twice.
//
// Turn returns a turninplace.Step. What is left of the clip once its root has stopped turning is
// the recovery.
//
// If a bone called "root" stands still above the node that Options.Root defaults to, the clip has
// no root motion, and that is an error. Name the bone to bake it as a clip on the spot.
//
// A clip starts at its first key, wherever that lies on the editor's timeline.
//
// The root is followed through its parents' transforms, animated or not. Curved stretches are
// sampled 120 times a second, and a STEP takes 1 ms. A rig whose root is its hips bobs and sways:
// play it with "Gravity: forced.On" and no Yaws. A clip may last an hour and have 4,000,000 keys.
// Meshopt compression is refused.
package bake
