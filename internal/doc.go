// Package internal has no code. The packages under it do the work behind package systems, which joins them.
// They are grouped in rooms, and each room has an overview: run go doc on its folder.
//
//   - "state": What a character is made of: the types that plugins declare, kinds and parameters.
//   - "sim": One move, alike on the owner and on the server: the motor, other characters and scenery.
//   - "netcode": Prediction on the owner, replay and corrections on the server, and the wire protocol.
//   - "netcode/snapshot": What the server sends to viewers, and how they interpolate it.
//   - "files": Reading the files that users bring.
//   - "sys": Worker goroutines and cache prefetching.
//   - "test": Tests of the whole project, and what they need.
package internal
