// Package cost has benchmarks that play each feature at a usual size and at ten times that size. Each
// reports CPU time per item, so a cost that grows faster than its work shows as a larger second number.
//
//	go test ./internal/test/cost -run '^$' -bench . -cpu 1 -benchtime 60x
package cost
