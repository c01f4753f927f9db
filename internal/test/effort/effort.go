// Package effort sets how much the long tests play. A plain go test plays few seeds and short
// matches. With SUREFOOT_FULL=1, as in CI, it plays them all, and makes the same assertions.
//
// Call it from a test, not from a package's variable: the go command's cache of results notices
// only the environment that a running test reads.
package effort

import "os"

// Full reports whether SUREFOOT_FULL=1 is set.
func Full() bool { return os.Getenv("SUREFOOT_FULL") == "1" }

// Pick returns full if SUREFOOT_FULL=1 is set, and otherwise quick.
func Pick[T any](quick, full T) T {
	if Full() {
		return full
	}
	return quick
}
