// Package determinism holds one test: a long match with every plugin must give
// the same bits on every target. .ci/run runs it on four.
package determinism
