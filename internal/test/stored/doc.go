// Package stored checks that the files which users made with an earlier release still open whole:
// saved characters, recordings and kind files. The scenarios are in examples/arena/internal/sim,
// the stores' formats in session/store, and the recordings of v0.1.0 in net/record.
//
// Each folder of testdata was written by the release that it is named after, and is never written
// again. To add a release, run this in a checkout of that release:
//
//	go test ./internal/test/stored -run TestWrite -write testdata/vX.Y.Z
//
// Then list the release in releases. A kind file is written by hand, with the keys that the release added.
package stored
