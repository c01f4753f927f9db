package arenatest

import (
	"runtime"
	"testing"
)

// Collected is a package's tests, followed by a garbage collection. It is for a check of leaked goroutines:
// a navigation mesh that is dropped in the middle of a rebake ends its goroutine when it is collected.
type Collected struct{ *testing.M }

// Run runs the tests, and returns their exit code.
func (c Collected) Run() int {
	code := c.M.Run()
	runtime.GC()
	runtime.GC() // the first only empties the pools
	return code
}
