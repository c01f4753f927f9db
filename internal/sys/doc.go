// Package sys has no code. The packages under it make a server's tick faster on real
// hardware. They know nothing of characters, and neither can change a result.
//
//   - pool runs numbered batches of work on long-lived goroutines, without allocating. The
//     server shares out receiving, moving and encoding this way when Server.Workers is above 1.
//     A batch writes only its own output, and the caller reads the outputs in order, so any
//     number of workers gives the same bits.
//   - prefetch asks the processor to load memory that the next loop iteration will read. It is
//     one instruction on amd64, and does nothing on other targets or with the purego tag.
//
// They are two packages because the motor prefetches, and must not depend on goroutines.
package sys
