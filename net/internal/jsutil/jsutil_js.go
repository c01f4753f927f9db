package jsutil

import (
	"context"
	"errors"
	"sync"
	"syscall/js"
)

type outcome struct {
	value js.Value
	ok    bool
}

// One callback serves every promise and is never released, so a promise may
// safely settle after its waiter has left.
var (
	mu      sync.Mutex
	lastID  int
	waiters = map[int]chan outcome{}
	settle  = js.FuncOf(func(_ js.Value, args []js.Value) any {
		mu.Lock()
		defer mu.Unlock()
		if waiter, ok := waiters[args[0].Int()]; ok {
			waiter <- outcome{ok: args[1].Bool(), value: args[2]}
		}
		return nil
	})
	ignore     = js.FuncOf(func(js.Value, []js.Value) any { return nil })
	uint8Array = js.Global().Get("Uint8Array")
)

// Await blocks until a promise settles or ctx ends.
func Await(ctx context.Context, promise js.Value) (js.Value, error) {
	return NewWaiter().Await(ctx, promise)
}

// Waiter awaits one promise after another, with the same callbacks for all.
type Waiter struct {
	id               int
	settled          chan outcome
	onValue, onError js.Value
}

// NewWaiter returns a Waiter, which needs no release.
func NewWaiter() *Waiter {
	mu.Lock()
	lastID++
	id := lastID
	mu.Unlock()
	return &Waiter{id, make(chan outcome, 1), settle.Call("bind", nil, id, true), settle.Call("bind", nil, id, false)}
}

// Await blocks until a promise settles or ctx ends. If ctx ends, the Waiter cannot be used again.
func (w *Waiter) Await(ctx context.Context, promise js.Value) (js.Value, error) {
	if err := ctx.Err(); err != nil {
		Ignore(promise)
		return js.Undefined(), err
	}
	mu.Lock()
	waiters[w.id] = w.settled
	mu.Unlock()
	defer func() {
		mu.Lock()
		defer mu.Unlock()
		delete(waiters, w.id)
	}()
	promise.Call("then", w.onValue, w.onError)
	select {
	case result := <-w.settled:
		if !result.ok {
			return js.Undefined(), toError(result.value)
		}
		return result.value, nil
	case <-ctx.Done():
		return js.Undefined(), ctx.Err()
	}
}

// Method returns an object's method, bound to it. To Invoke it makes less garbage than a Call by name.
func Method(object js.Value, name string) js.Value { return object.Get(name).Call("bind", object) }

// Ignore keeps a promise's rejection out of the console.
func Ignore(promise js.Value) { promise.Call("catch", ignore) }

// Try returns what f throws as an error.
func Try(f func()) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = toError(thrown.Value)
		default:
			panic(thrown)
		}
	}()
	f()
	return nil
}

func toError(thrown js.Value) error { return errors.New(js.Global().Call("String", thrown).String()) }

// Array copies data into a new Uint8Array.
func Array(data []byte) js.Value {
	array := uint8Array.New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

// Bytes copies a Uint8Array or an ArrayBuffer, reusing buf.
func Bytes(buf []byte, array js.Value) []byte {
	if !array.InstanceOf(uint8Array) {
		array = uint8Array.New(array)
	}
	buf = append(buf[:0], make([]byte, array.Length())...)
	js.CopyBytesToGo(buf, array)
	return buf
}
