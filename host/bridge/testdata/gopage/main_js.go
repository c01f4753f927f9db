// Gopage is the yard as a game that is all in Go. Like an engine, it runs only in animation frames.
package main

import (
	"syscall/js"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/host/bridge/testdata/yard"
	"github.com/surefoot-go/surefoot/host/online"
	"github.com/surefoot-go/surefoot/systems"
)

func main() {
	link := &online.Link{}
	if _, err := ecs.New(append(yard.Plugins(), &systems.Client{}, link)...); err != nil {
		panic(err)
	}
	var animate js.Func
	animate = js.FuncOf(func(js.Value, []js.Value) any {
		if err := link.Frame(); err != nil {
			panic(err)
		}
		return js.Global().Call("requestAnimationFrame", animate)
	})
	js.Global().Call("requestAnimationFrame", animate)
	select {}
}
