package bridge

import (
	"syscall"
	"syscall/js"
	"unsafe"
)

// served is the program's one bridge.
var served *bridge

// enter is exported by the WebAssembly module itself, because a call through
// package syscall/js would leave garbage in JavaScript's heap.
//
//go:wasmexport surefoot_call
func enter(op int32) int32 { return served.call(operation(op)) }

// run hands the page the exchange, or the error that kept the app from starting.
func run(b *bridge, err error) {
	ready, ok := syscall.Getenv("SUREFOOT_BRIDGE")
	switch {
	case !ok:
		panic("bridge: start this client with connect, from the package @surefoot-go/client")
	case err != nil:
		js.Global().Call(ready, err.Error())
		return
	}
	served = b
	// An exported function returns without running other goroutines. Any callback runs them.
	runGoroutines := js.FuncOf(func(js.Value, []js.Value) any { return nil })
	js.Global().Call(ready, "", uintptr(unsafe.Pointer(&b.exchange)), runGoroutines)
	select {}
}
