// Package replica sends entities to clients by delta compression against acknowledged state.
//
// An entity is a row of quantized fields, called lanes, whose meaning is the caller's business. On the
// server, a [Table] has a [Source] for each entity, which keeps the entity's recent rows, and each client has
// a [Viewer]. On a client, a [Receiver] decodes snapshots into one [Replica] for each entity.
//
// For each snapshot the server calls [Table.Begin], [Source.Record] for every entity, [Table.End], and then
// [Viewer.Write] for every client.
//
// # What is sent
//
//   - Formats (format.go, family.go). A [Format] lists a row's lanes: those of the entity's kind, and then a
//     part for each replicated component. An [Audience] selects the lanes that one client is sent.
//   - Slots (viewer.go). A viewer gives each entity that it shows a small number, so that entries need no network ID.
//   - Entries (entry.go, body.go). An entry updates one slot. Its head says how to read its body.
//   - Baselines (delta.go, ledger.go). A row is coded against the two newest rows that the client has
//     acknowledged. Lanes are extrapolated from those two, and only the error, called the miss, is sent.
//   - Events (events.go). An entity's events are repeated with its entries until they are acknowledged.
//   - Marks (marks.go). The characters that the client's moves need are in every snapshot, ahead of all else.
//
// # Staying within a budget
//
//   - Rest (source.go, gather.go). An entity whose row the client already holds is not sent. After a long
//     rest its slot sleeps, and is not even visited.
//   - Turns (turns.go). When the budget is too small, distant entities are sent less often. An entity's level
//     measures its distance, and its rung is the index of its send interval. A plan maps levels to rungs.
//   - Lateness (lateness.go). An entity with a longer send interval needs a longer interpolation delay. The
//     server chooses that extra delay and changes it gradually, so it knows what the client drew.
//   - Newcomers (newcomers.go). Entities that are new to a client queue for their first entry, nearest first.
//   - Overflow (write.go). If a snapshot is too large all the same, the least urgent entries wait for the next.
//
// # Speed
//
//   - A timing wheel (viewer.go, gather.go) visits only the slots that are due.
//   - Shared bodies (encoder.go, prepared.go). Viewers with the same baseline get the same bits, which are encoded once.
//
// On a client, receiver.go decodes a datagram, replica.go keeps the samples, and timeline.go finds the two
// samples around a time. The doc of package wire has the exact format.
package replica
