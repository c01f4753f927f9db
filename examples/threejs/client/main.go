// The Go half of the page. Run natively, it writes the game's TypeScript types.
package main

import (
	"github.com/surefoot-go/surefoot/host/bridge"

	"example.com/skygarden/game"
)

func main() {
	world, err := game.Load()
	if err != nil {
		panic(err)
	}
	bridge.Run(append(world.Plugins(), bridge.Modifiers{})...)
}
