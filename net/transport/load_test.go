//go:build !js

package transport_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/conformance"
	"github.com/surefoot-go/surefoot/net/transport"
)

// join dials so many clients at once, and returns both ends of each.
func join(t testing.TB, clients int, kind transport.Kind) []net.Conn {
	listener := listen(t, transport.Config{})
	ends := make([]net.Conn, clients)
	var dialling sync.WaitGroup
	for i := range ends {
		dialling.Go(func() {
			var err error
			ends[i], err = transport.Dial(t.Context(), listener.Address(), transport.DialConfig{Transport: kind})
			assert.NoError(t, err)
		})
	}
	dialling.Wait()
	require.False(t, t.Failed())
	for range clients {
		ends = append(ends, conformance.Accept(t, listener))
	}
	return ends
}

func TestACrowdJoinsFromLoopbackAtOnce(t *testing.T) {
	eachKind(t, func(t *testing.T, config transport.DialConfig) {
		for _, conn := range join(t, 100, config.Transport) {
			assert.NoError(t, conn.Err())
		}
	})
}

// Benchmark200Clients sends 100 bytes each way on every connection, 60 times a
// second. An op is one such tick, so -benchtime 1200x lasts 20 s.
func Benchmark200Clients(b *testing.B) {
	for _, kind := range kinds {
		b.Run(string(kind), func(b *testing.B) {
			ends, data := join(b, 200, kind), make([]byte, 100)
			ticker := time.NewTicker(time.Second / 60)
			defer ticker.Stop()
			var sent, received int
			var busy time.Duration
			drain := func(conn net.Conn) {
				for _, ok := conn.Receive(); ok; _, ok = conn.Receive() {
					received++
				}
			}
			for b.Loop() {
				<-ticker.C
				start := time.Now()
				for _, conn := range ends {
					drain(conn)
					if err := conn.SendDatagram(data); err != nil {
						b.Fatal(err)
					}
					sent++
				}
				busy += time.Since(start)
			}
			time.Sleep(200 * time.Millisecond)
			for _, conn := range ends {
				drain(conn)
			}
			b.ReportMetric(100*float64(received)/float64(sent), "%delivered")
			b.ReportMetric(float64(busy.Nanoseconds())/float64(sent), "caller-ns/packet")
		})
	}
}
