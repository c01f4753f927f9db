package session

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	stdnet "net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
)

var terms = Terms{IdleTimeout: 30 * time.Second, QueuedBytes: MinQueuedBytes}

func over(pipe stdnet.Conn) Carrier { return Carrier{Stream: pipe, Abort: func() { pipe.Close() }} }

func numbered(i int) []byte { return binary.BigEndian.AppendUint16(nil, uint16(i)) }

func TestTheReceiveQueueDropsTheOldestDatagrams(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := stdnet.Pipe()
		conn := Welcome(over(near), terms)
		for i := range 1000 {
			_, err := far.Write(appendFrame(nil, kindDatagram, numbered(i)))
			require.NoError(t, err)
		}
		far.Close()
		<-conn.Done()
		for i := 1000 - maxDatagrams; i < 1000; i++ {
			packet, _ := conn.Receive()
			require.Equal(t, numbered(i), packet.Data)
		}
	})
}

// congested lets a datagram through only when the test takes it.
type congested chan []byte

func (c congested) SendDatagram(data []byte) error {
	c <- bytes.Clone(data)
	return nil
}

func (congested) ReceiveDatagram(context.Context) ([]byte, error) { return nil, io.EOF }

func TestCongestionDropsStaleDatagrams(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, _ := stdnet.Pipe()
		carrier, link := over(near), make(congested)
		carrier.Datagrams = link
		conn := Welcome(carrier, terms)
		for i := range 100 {
			require.NoError(t, conn.SendDatagram(numbered(i)))
			time.Sleep(StaleAfter / 2)
		}
		for _, want := range []int{0, 98, 99} {
			assert.Equal(t, numbered(want), <-link)
		}
		conn.Close("")
		<-conn.Done()
	})
}

func TestAPeerThatReadsNothingHoldsUpNoCloseForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, _ := stdnet.Pipe()
		conn, start := Welcome(over(near), terms), time.Now()
		for conn.SendMessage(nil) == nil {
		}
		assert.ErrorContains(t, conn.Err(), "unread")
		assert.Zero(t, time.Since(start))
		<-conn.Done()
		assert.Equal(t, linger, time.Since(start))
	})
}

func TestKeepAlivesHoldAQuietConnectionForADay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := stdnet.Pipe()
		server := Welcome(over(near), terms)
		client, err := Join(t.Context(), over(far))
		require.NoError(t, err)
		assert.Equal(t, terms, client.terms)
		time.Sleep(24 * time.Hour)
		client.Close("done")
		<-server.Done()
		assert.Equal(t, &net.ClosedError{Reason: "done", Remote: true}, server.Err())
	})
}

func TestABadGreetingIsNamed(t *testing.T) {
	for want, greeting := range map[string][]byte{
		"transport version 2": appendFrame(nil, kindWelcome, []byte{2}),
		"no welcome":          appendFrame(nil, kindMessage, nil),
		"out of range":        appendFrame(nil, kindWelcome, Terms{IdleTimeout: time.Second, QueuedBytes: 1 << 30}.encode()),
		"unknown frame kind":  []byte("HTTP/1.1"),
	} {
		_, err := (&decoder{from: bytes.NewReader(greeting)}).greeting()
		assert.ErrorContains(t, err, want)
	}
}

func addSeeds(f *testing.F) {
	welcome := appendFrame(nil, kindWelcome, terms.encode())
	for k := range kindClose + 2 {
		f.Add(appendFrame(nil, k, nil))
		f.Add(appendFrame(bytes.Clone(welcome), k, []byte("\x01caf\xc3")))
		f.Add([]byte{byte(k), 0xff, 0xff, 0xff, 0})
	}
	f.Add(welcome[:7])
	f.Add(appendFrame(nil, kindRefusal, []byte("\x01full")))
}

func FuzzFrames(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, stream []byte) {
		frames, again := decoder{from: bytes.NewReader(stream)}, []byte{}
		for k, payload, err := frames.next(); err == nil; k, payload, err = frames.next() {
			again = appendFrame(again, k, payload)
		}
		assert.True(t, bytes.HasPrefix(stream, again))
		assert.LessOrEqual(t, cap(frames.payload), 2*net.MaxMessage)
	})
}

// FuzzConn plays a whole connection from a server's bytes.
func FuzzConn(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, stream []byte) {
		conn, err := Join(t.Context(), Carrier{Abort: func() {}, Stream: struct {
			io.Reader
			io.Writer
		}{bytes.NewReader(stream), io.Discard}})
		if err != nil {
			return
		}
		<-conn.Done()
		assert.ErrorAs(t, conn.Err(), new(*net.ClosedError))
		assert.LessOrEqual(t, conn.in.messages.Bytes(), conn.terms.QueuedBytes)
	})
}
