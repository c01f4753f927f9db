// Client is the yard behind the bridge, with commands that strain the Go runtime.
package main

import (
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/host/bridge"
	"github.com/surefoot-go/surefoot/host/bridge/testdata/yard"
)

// Strain grows the memory and the stack, and collects garbage.
type Strain struct{ Megabytes int }

// Chatter waits for goroutines that go on to print.
type Chatter struct{}

// Sleep waits for a timer, which a command may not.
type Sleep struct{}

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
		bridge.Command(app, func(Chatter) error {
			var started sync.WaitGroup
			for i := range 3 {
				started.Add(1)
				go func() {
					started.Done()
					fmt.Println("goroutine", i)
					fmt.Println(descend(50))
				}()
			}
			started.Wait()
			fmt.Println("waited")
			runtime.GC()
			return nil
		})
		bridge.Command(app, func(Sleep) error { time.Sleep(time.Hour); return nil })
		bridge.Command(app, func(Crash) error { panic("a test") })
		return nil
	}))...)
}
