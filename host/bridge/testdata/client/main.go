// Client is the yard behind the bridge, with commands that strain the Go runtime.
package main

import (
	"runtime"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/host/bridge"
	"github.com/surefoot-go/surefoot/host/bridge/testdata/yard"
)

// Strain grows the memory and the stack, and collects garbage.
type Strain struct{ Megabytes int }

// Crash panics.
type Crash struct{}

var ballast []byte

func descend(depth int) int {
	var frame [256]int
	if frame[depth%256] = depth; depth == 0 {
		runtime.GC()
		return 0
	}
	return descend(depth-1) + frame[depth%256]
}

func main() {
	bridge.Run(append(yard.Plugins(), bridge.Modifiers{}, bridge.DebugLines{}, ecs.Func("strain", func(app *ecs.App) error {
		bridge.Command(app, func(s Strain) error {
			ballast = make([]byte, s.Megabytes<<20)
			descend(500)
			return nil
		})
		bridge.Command(app, func(Crash) error { panic("a test") })
		return nil
	}))...)
}
