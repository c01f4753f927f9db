// Puppet lets a native test call the transports inside a browser.
package main

import (
	"context"
	"encoding/base64"
	"errors"
	"strings"
	"syscall/js"
	"time"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/net/websocket"
	"github.com/surefoot-go/surefoot/net/webtransport"
)

type reply = map[string]any

var conns []net.Conn

func main() {
	js.Global().Set("obey", js.FuncOf(func(_ js.Value, args []js.Value) any {
		go func() { args[0].Invoke(obey(args[1].String(), args[2], args[3].String())) }()
		return nil
	}))
	select {}
}

func obey(verb string, subject js.Value, text string) reply {
	if verb == "dial" {
		return dial(subject.String(), text)
	}
	conn := conns[subject.Int()]
	data, _ := base64.StdEncoding.DecodeString(text)
	defer clear(data)
	switch verb {
	case "datagram":
		return describe(conn.SendDatagram(data))
	case "message":
		return describe(conn.SendMessage(data))
	case "receive":
		packet, ok := conn.Receive()
		return reply{"OK": ok, "Reliable": packet.Reliable, "Data": base64.StdEncoding.EncodeToString(packet.Data)}
	case "close":
		conn.Close(string(data))
	}
	return describe(conn.Err())
}

func dial(how, address string) reply {
	var conn net.Conn
	var err error
	ctx := context.Background()
	switch how {
	case "package webtransport":
		url, pin, _ := strings.Cut(strings.Replace(address, "http:", "https:", 1), "#pin=")
		conn, err = webtransport.Dial(ctx, url, webtransport.DialConfig{Pin: pin})
	case "package websocket":
		url, _, _ := strings.Cut(address, "#")
		conn, err = websocket.Dial(ctx, url+"surefoot/connect", websocket.DialConfig{})
	default:
		kind, insecure := strings.CutPrefix(how, "insecure ")
		kind, hasty := strings.CutPrefix(kind, "hasty ")
		config := transport.DialConfig{Transport: transport.Kind(kind), Insecure: insecure}
		if hasty {
			config.FallbackAfter = 50 * time.Millisecond
		}
		conn, err = transport.Dial(ctx, address, config)
	}
	if err != nil {
		return describe(err)
	}
	conns = append(conns, conn)
	r := reply{"ID": len(conns) - 1, "RemoteAddr": conn.RemoteAddr()}
	if c, ok := conn.(*transport.Conn); ok {
		r["Transport"], r["Secure"] = string(c.Transport()), c.Secure()
	}
	return r
}

func describe(err error) reply {
	if err == nil {
		return reply{}
	}
	r := reply{"Error": err.Error(), "WrongPin": errors.Is(err, net.ErrWrongPin)}
	if e, ok := errors.AsType[*net.ClosedError](err); ok {
		r["Closed"] = reply{"Reason": e.Reason, "Remote": e.Remote}
	}
	if e, ok := errors.AsType[*net.TooLargeError](err); ok {
		r["TooLarge"] = reply{"Size": e.Size, "Limit": e.Limit}
	}
	if e, ok := errors.AsType[*net.RefusedError](err); ok {
		r["Refusal"] = int(e.Cause)
	}
	return r
}
