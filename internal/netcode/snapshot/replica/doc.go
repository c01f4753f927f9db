// Package replica keeps each client's copy of the server's entities up to date, over a link that loses packets
// and cannot carry every change. It uses delta compression against the state that the client has acknowledged.
//
// An entity is a row of quantized fields, called lanes, whose meaning is the caller's business. Suppose a
// client has acknowledged a runner's rows from snapshots 40 and 41, with X at 100 and 110. For snapshot 44 both
// ends extrapolate X to 140. If it is really 142, the server sends only the 2. If snapshot 44 is lost, nothing is
// sent again: snapshot 45 is coded against the same two rows.
//
//	On the server                                    On a client
//	Table   all entities                             Receiver  decodes snapshots
//	Source  one entity's recent rows                 Replica   one entity's received rows
//	Viewer  what one client has been sent and has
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
//   - Baselines (delta.go, ledger.go). The baselines are the two newest rows that the client has acknowledged.
//     The error of a lane that is extrapolated from them is called the miss.
//   - Events (events.go). An entity's events are repeated with its entries until they are acknowledged.
//   - Marks (marks.go, mark_runs.go, coverage.go). The characters that the client's moves collide with or sense
//     are marked, and are in every snapshot, ahead of all else.
//
// # Staying within a budget
//
//   - Rest (source.go, gather.go). An entity whose row the client already holds is not sent. After a long
//     rest its slot sleeps, and is not even visited.
//   - Turns (turns.go). When the budget is too small, distant entities are sent less often. Every few snapshots
//     the viewer makes a plan, which maps an entity's distance (its level) to a send interval (its rung).
//   - Lateness (lateness.go). An entity with a longer send interval needs a longer interpolation delay. The
//     server chooses that extra delay and changes it gradually, so it knows what the client drew.
//   - Newcomers (newcomers.go). Entities that are new to a client queue for their first entry, nearest first.
//   - Overflow (write.go). If a snapshot is too large all the same, the least urgent entries wait for the next.
//
// # Speed
//
//   - A timing wheel (viewer.go, gather.go) visits only the slots that are due.
//   - Shared bodies (encoder.go, prepared.go). Viewers with the same baseline get the same bits, which are encoded once.
//     The remaining bodies are put off and encoded together (pending.go), so that their rows can be prefetched.
//
// On a client, receiver.go decodes a datagram, replica.go keeps the samples, and timeline.go finds the two
// samples around a time. The doc of package wire has the exact format.
package replica
