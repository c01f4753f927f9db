//go:build js && wasm

// Command wasm joins package client to the arena's page. static/client.js is the other side.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"syscall/js"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/examples/arena/internal/web/client"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/transport"
)

type page struct {
	session *client.Session
	api     js.Value
	// packed is the frame, and shared its copy in JavaScript's memory.
	packed []byte
	shared js.Value
	room   int
}

func main() {
	p := &page{session: must(client.New()), api: js.ValueOf(map[string]any{"setup": string(must(client.Setup()))})}
	p.takeTicket()
	p.export("advance", p.advance)
	p.export("join", func(args []js.Value) any {
		return complaint(p.session.Join(args[0].String(), dialer(transport.Kind(args[1].String()))))
	})
	p.export("leave", func([]js.Value) any { p.session.Leave(); return nil })
	p.export("snareMe", func([]js.Value) any { p.session.SnareMe(); return nil })
	p.export("stallLink", func([]js.Value) any { p.session.StallLink(); return nil })
	p.export("setLab", func(args []js.Value) any {
		var settings client.LabSettings
		if err := json.Unmarshal([]byte(args[0].String()), &settings); err != nil {
			return complaint(err)
		}
		return complaint(p.session.SetLab(settings))
	})
	js.Global().Call("arenaStarted", p.api)
	select {}
}

func (p *page) export(name string, call func(args []js.Value) any) {
	p.api.Set(name, js.FuncOf(func(_ js.Value, args []js.Value) any { return call(args) }))
}

// advance takes the seconds that have passed and the input. It leaves the frame
// in api.frame, and returns the news as JSON, or "" for none, or null for no frame.
func (p *page) advance(args []js.Value) any {
	input := client.Input{
		Stick: mgl64.Vec2{args[1].Float(), args[2].Float()},
		Look:  mgl64.Vec2{args[3].Float(), args[4].Float()},
		Held:  client.Buttons(args[5].Int()), Pressed: client.Buttons(args[6].Int()),
	}
	if !must(p.session.Advance(time.Duration(args[0].Float()*float64(time.Second)), input)) {
		return nil
	}
	if p.packed = p.session.Frame.AppendTo(p.packed[:0]); len(p.packed) > p.room {
		p.room = 2 * len(p.packed)
		p.shared = js.Global().Get("Uint8Array").New(p.room)
		p.api.Set("frame", p.shared)
	}
	js.CopyBytesToJS(p.shared, p.packed)
	if news, ok := p.session.TakeNews(); ok {
		return string(must(json.Marshal(news)))
	}
	return ""
}

func dialer(kind transport.Kind) client.Dialer {
	origin := js.Global().Get("location").Get("origin").String()
	return func(ctx context.Context) (net.Conn, string, error) {
		conn, err := transport.Dial(ctx, origin, transport.DialConfig{Transport: kind})
		if err != nil && kind != transport.Auto {
			err = fmt.Errorf("the address allows only %s: %w", kind, err)
		}
		if err != nil {
			return nil, "", err
		}
		return conn, string(conn.Transport()), nil
	}
}

func complaint(err error) string {
	if err != nil {
		return err.Error()
	}
	return ""
}

// must ends the program on a bug. The page then says that the client has stopped.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
