//go:build !linux && !darwin

package bench

import (
	"errors"
	"time"
)

var started = time.Now()

// threadTime falls back on the wall clock where a thread has no fine one of its own.
func threadTime() time.Duration { return time.Since(started) }

func processTime() (time.Duration, error) {
	return 0, errors.New("this workload reads the process's CPU time, which it can only on Linux and macOS")
}
