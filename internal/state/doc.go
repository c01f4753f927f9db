// Package state is the room that says what a character is made of. It has no code of its own.
//
// A plugin declares plain Go types: input, predicted state, events, effects and
// parameters. The packages here turn those declarations into what the rest of the
// framework needs to save, restore, hash, compare and send a character, so that no
// plugin writes any of that. They do their work as the app starts. A move then uses
// only offsets and indexes.
//
// # Packages
//
// Each builds on the one above it.
//
//   - schema reflects on one struct, once. It gives the struct's fields, its packed form
//     with no padding, and each field's quantization from its net tag.
//   - catalog collects every type that the app's plugins declare, and numbers them by name
//     so that server and client agree. It lays them out in three ways: packed state, which is
//     hashed and sent in corrections; a move, which the owner sends; and a row, which is
//     a character as snapshots show it to other players.
//   - kinds gives each kind of character the subset of the catalog that its plugins
//     declared, and a value of each plugin's parameters.
//
// Package books is the predicted state that only the framework uses, such as event counts.
//
// Package structure stands apart. It adds and removes arche components in a way that
// is safe for components which hold pointers.
//
// # Parameters
//
// Every plugin is built once. A plugin that calls systems.Config also gives a pure
// function that completes a value of the plugin: it fills in defaults, validates, and
// derives tables. Each kind keeps one completed value for each plugin, and a step
// reads its character's value by index.
//
// A tuning is a short list of parameter ids and numbers. It is predicted state, so an
// owner that replays its moves across a change uses the old parameters before the change and
// the new ones after it. Each end lays the tuning over the kind's values, completes
// the result, and caches it for every character with the same tuning. Other players get
// the same list as replicated components.
//
// # The handshake
//
// A catalog also lists facts: every declared field, step and parameter, as text. A client
// sends its facts when it connects, and the server refuses a client whose facts differ,
// naming the difference. The wire format can therefore use bare indexes.
package state
