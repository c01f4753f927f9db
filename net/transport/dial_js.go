package transport

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"syscall/js"

	"github.com/surefoot-go/surefoot/net/internal/jsutil"
	"github.com/surefoot-go/surefoot/net/internal/session"
	"github.com/surefoot-go/surefoot/net/internal/trust"
	"github.com/surefoot-go/surefoot/net/internal/ws"
	"github.com/surefoot-go/surefoot/net/internal/wt"
)

const pinsWebSocket = false

func pageOrigin() string {
	if origin := js.Global().Get("origin"); origin.Type() == js.TypeString {
		return origin.String()
	}
	return ""
}

// webTransport looks into a failed handshake, about which the browser says
// nothing: the server's certificates show a pin to be wrong, or merely old.
func (d dialer) webTransport(ctx context.Context) (*session.Conn, error) {
	url := d.url(true, connectPath)
	conn, err := wt.Dial(ctx, url, d.pin, nil, false)
	if d.pin == nil || !errors.Is(err, wt.ErrHandshake) {
		return conn, err
	}
	chain, sums := d.fetchChain(ctx)
	if len(chain) == 0 || sums[string(chain[0])] == *d.pin {
		return nil, err
	}
	if err := d.pin.Check(chain, func(certificate []byte) trust.Pin { return sums[string(certificate)] }); err != nil {
		return nil, err
	}
	return wt.Dial(ctx, url, new(sums[string(chain[0])]), nil, false)
}

// fetchChain returns the server's certificates and their hashes, or nothing.
func (d dialer) fetchChain(ctx context.Context) (chain [][]byte, sums map[string]trust.Pin) {
	text, err := fetch(ctx, d.url(d.https, certificatesPath))
	if err != nil {
		return nil, nil
	}
	sums = map[string]trust.Pin{}
	for line := range strings.FieldsSeq(text) {
		certificate, err := hex.DecodeString(line)
		if err != nil {
			return nil, nil
		}
		// The browser's SHA-256 keeps Go's out of the download.
		sum, err := jsutil.Await(ctx, js.Global().Get("crypto").Get("subtle").Call("digest", "SHA-256", jsutil.Array(certificate)))
		if err != nil {
			return nil, nil
		}
		chain, sums[string(certificate)] = append(chain, certificate), trust.Pin(jsutil.Bytes(nil, sum))
	}
	return chain, sums
}

func (d dialer) webSocket(ctx context.Context) (*session.Conn, error) {
	if d.pin != nil && !d.Insecure && !d.plainIsHarmless() {
		return nil, errors.New("a browser's WebSocket cannot check the pin: give the server a real certificate, or set DialConfig.Insecure")
	}
	return ws.Dial(ctx, d.url(d.https, connectPath), nil, nil)
}

func fetch(ctx context.Context, url string) (string, error) {
	controller := js.Global().Get("AbortController").New()
	options := map[string]any{"cache": "no-store", "redirect": "error", "signal": controller.Get("signal")}
	defer controller.Call("abort")
	response, err := jsutil.Await(ctx, js.Global().Call("fetch", url, options))
	if err != nil {
		return "", err
	}
	if status := response.Get("status").Int(); status != 200 {
		return "", fmt.Errorf("HTTP status %d", status)
	}
	var body []byte
	for reader := response.Get("body").Call("getReader"); len(body) < maxFetched; {
		chunk, err := jsutil.Await(ctx, reader.Call("read"))
		if err != nil {
			return "", err
		}
		if chunk.Get("done").Truthy() {
			break
		}
		body = append(body, jsutil.Bytes(nil, chunk.Get("value"))...)
	}
	return string(body), nil
}
