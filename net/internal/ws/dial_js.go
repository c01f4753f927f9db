package ws

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"syscall/js"
	"time"

	"github.com/surefoot-go/surefoot/net/internal/jsutil"
	"github.com/surefoot-go/surefoot/net/internal/session"
	"github.com/surefoot-go/surefoot/net/internal/trust"
	"github.com/surefoot-go/surefoot/net/internal/weburl"
)

const (
	stateOpen = 1
	// A browser delivers whole messages and cannot be told to wait. The reader
	// takes each before the next event, and a server's are far below maxMessage.
	maxMessage  = 256 << 10
	maxUnread   = 64
	maxBuffered = 256 << 10
)

// Dial connects to a ws or wss URL, which the browser verifies by its own roots.
func Dial(ctx context.Context, rawURL string, pin *trust.Pin, _ *trust.CertPool) (*session.Conn, error) {
	if pin != nil {
		return nil, errors.New("a browser cannot pin a WebSocket's certificate")
	}
	u, ok := weburl.Parse(rawURL)
	if u.Scheme = schemes[u.Scheme]; !ok || u.Scheme == "" {
		return nil, errURL(rawURL)
	}
	s := &stream{messages: make(chan []byte, maxUnread)}
	if err := jsutil.Try(func() { s.socket = js.Global().Get("WebSocket").New(u.String()) }); err != nil {
		return nil, err
	}
	s.alive, s.fail = context.WithCancelCause(context.Background())
	handler := js.FuncOf(func(_ js.Value, args []js.Value) any {
		s.handle(args[0])
		return nil
	})
	s.socket.Set("binaryType", "arraybuffer")
	s.socket.Set("onmessage", handler)
	s.socket.Set("onclose", handler)
	abort := sync.OnceFunc(func() {
		s.fail(nil)
		s.socket.Set("onmessage", nil)
		s.socket.Set("onclose", nil)
		handler.Release()
		s.socket.Call("close")
	})
	ctx, cancel := session.DialContext(ctx)
	defer cancel()
	// The server speaks first, so its greeting shows that the socket is open.
	return session.Join(ctx, session.Carrier{Stream: s, Abort: abort, RemoteAddr: u.Host()})
}

type stream struct {
	socket   js.Value
	alive    context.Context
	fail     context.CancelCauseFunc
	messages chan []byte
	unread   []byte
}

func (s *stream) handle(event js.Value) {
	data := event.Get("data")
	switch {
	case s.alive.Err() != nil:
	case event.Get("type").String() == "close":
		s.fail(fmt.Errorf("the server is unreachable or hung up (WebSocket code %d)", event.Get("code").Int()))
	case data.Type() != js.TypeObject:
		s.fail(errText)
	case data.Get("byteLength").Int() > maxMessage || len(s.messages) == maxUnread:
		s.fail(fmt.Errorf("%w: more at once than a server ever sends", session.ErrMalformed))
	default:
		s.messages <- jsutil.Bytes(nil, data)
	}
}

func (s *stream) Read(p []byte) (int, error) {
	for len(s.unread) == 0 {
		select {
		case s.unread = <-s.messages:
		case <-s.alive.Done():
			if len(s.messages) == 0 {
				return 0, context.Cause(s.alive)
			}
		}
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *stream) Write(p []byte) (int, error) {
	// No event tells when the browser's buffer has room.
	for s.alive.Err() == nil && s.socket.Get("bufferedAmount").Int() > maxBuffered {
		time.Sleep(5 * time.Millisecond)
	}
	if s.socket.Get("readyState").Int() != stateOpen {
		return 0, errors.New("the WebSocket is closed")
	}
	s.socket.Call("send", jsutil.Array(p))
	return len(p), nil
}
