// Package stored checks that the files which users made with an earlier release still open whole:
// saved characters, a recording and a kind file.
//
// Each folder of testdata was written by the release that it is named after, and is never written
// again. To add a release, run this in a checkout of that release:
//
//	go test ./internal/test/stored -run TestWrite -write testdata/vX.Y.Z
package stored
