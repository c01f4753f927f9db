// The smallest client of a JavaScript game.
package main

import (
	"github.com/surefoot-go/surefoot/host/bridge"
	"github.com/surefoot-go/surefoot/plugins/sprint"
)

func main() { bridge.Run(sprint.Plugin{}) }
