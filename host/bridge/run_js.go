package bridge

import (
	"runtime"
	"syscall"
	"syscall/js"
	"unsafe"
)

// Only the page calls these, which linters cannot see.
var _, _ = enter, countCallback

// served is the program's one bridge.
var served *bridge

// enter is exported by the WebAssembly module itself, because a call through
// package syscall/js would leave garbage in JavaScript's heap.
//
//go:wasmexport surefoot_call
func enter(op int32) int32 {
	served.isBusy = true
	result := served.call(operation(op))
	if result&hasWork != 0 {
		// An exported function returns without running other goroutines. It yields
		// twice, since the scheduler now and then resumes a yielding goroutine first.
		runtime.Gosched()
		runtime.Gosched()
	}
	for callbacks > 0 {
		<-callbacksEnded
	}
	served.isBusy = false
	return result
}

// While enter is under way, another goroutine may call JavaScript that calls Go back, as every
// print does. Go runs all its goroutines inside such a callback, and would crash if enter returned
// there. So the page counts those callbacks, and enter waits for the last to end.
var (
	callbacks      int32
	callbacksEnded = make(chan struct{}, 1)
)

//go:wasmexport surefoot_count_callback
func countCallback(change int32) {
	if callbacks += change; callbacks == 0 && len(callbacksEnded) == 0 {
		callbacksEnded <- struct{}{}
	}
}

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
	js.Global().Call(ready, "", uintptr(unsafe.Pointer(&b.exchange)))
	select {}
}
