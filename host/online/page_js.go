package online

import (
	"syscall"
	"syscall/js"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
)

// lateFrame is how long the game may run no frame before the page runs one.
const lateFrame = 60 * time.Millisecond

func pageOrigin() string { return js.Global().Get("origin").String() }

// attachToPage hands the link to the page's runtime, if that started a Go-only game.
// The other side is host/page/js/program.ts.
func (l *Link) attachToPage() {
	name, ok := syscall.Getenv("SUREFOOT_LINK")
	if !ok {
		return
	}
	callback := func(run func()) js.Func {
		return js.FuncOf(func(js.Value, []js.Value) any { run(); return nil })
	}
	tick := js.FuncOf(func(_ js.Value, args []js.Value) any {
		if l.hasOwnClock || time.Since(l.lastFrame) < lateFrame {
			return nil
		}
		if isHidden := args[0].Bool(); isHidden {
			l.CentreStick()
		}
		if err := l.Frame(); err != nil {
			js.Global().Get("console").Call("error", err.Error())
		}
		return nil
	})
	show := js.Global().Call(name, tick, callback(l.Leave), callback(l.Suspend), callback(l.Resume))
	ecs.On(l.app, func(_ ecs.Entity, status Status) {
		show.Invoke(string(status.State), status.Title, status.Detail, status.Cause)
	})
}
