// Package lease takes, renews and frees one server's leases on the records of a store.
//
// A [Table] belongs to the tick's goroutine, which never waits for it. The table sends the store one
// batch of reads and writes at a time, on another goroutine, and turns the answers into [News].
//
// # The rules
//
// Every write is a compare-and-swap on the record's version, and carries a holder that no other lease has.
//
//   - A server takes a record that is Free, or Wanted with no time left.
//   - It marks a record that is Held as Wanted. The holder's next write then fails, and the holder reads
//     why, ends the stay and frees the record. The mark leaves the holder at least 2 s.
//   - An outage of the store runs every lease out. So for 6 s after one, and after its own start, a
//     server takes no record that is not Free, and live holders write first.
//   - A write that ends in an error may have been made, so it is sent again. If the version has moved
//     on, the server reads the record. If the record has the server's own holder, only a reply was
//     lost. Any other holder means that the lease was lost.
//   - A lease that ends before its character was played puts the former holder back. So the server that
//     sent a player on can tell from the record whether the player has arrived anywhere.
package lease
