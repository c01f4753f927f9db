//go:build !linux && !darwin

package bench

import "time"

var started = time.Now()

// threadTime falls back on the wall clock where a thread has no fine one of its own.
func threadTime() time.Duration { return time.Since(started) }
