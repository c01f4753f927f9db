package record_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/record"
)

func idle(time.Duration) error { return nil }

// disk takes nothing while it is held, and fails once it has room bytes.
type disk struct {
	data []byte
	held chan struct{}
	room int
}

var errFull = errors.New("no space left on device")

func (d *disk) Write(data []byte) (int, error) {
	if d.held != nil {
		<-d.held
	}
	if d.room > 0 && len(d.data)+len(data) > d.room {
		n := d.room - len(d.data)
		d.data = append(d.data, data[:n]...)
		return n, errFull
	}
	d.data = append(d.data, data...)
	return len(data), nil
}

func newRecorder(t testing.TB, listener net.Listener, file io.Writer, config record.Config) *record.Recorder {
	recorder, err := record.NewRecorder(listener, file, config)
	require.NoError(t, err)
	return recorder
}

func cutOff(t *testing.T, file []byte) *record.FaultError {
	var fault *record.FaultError
	require.ErrorAs(t, open(t, file).Play(idle), &fault)
	require.False(t, fault.Damaged)
	return fault
}

func TestAKilledProcessLosesUnderASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var file disk
		recorder := newRecorder(t, nil, bufio.NewWriter(&file), record.Config{})
		for range 125 {
			require.NoError(t, recorder.Tick(20*ms, idle))
		}
		synctest.Wait()
		assert.Equal(t, 2*time.Second, cutOff(t, file.data).Time)
		require.NoError(t, recorder.Close())
		require.NoError(t, open(t, file.data).Play(idle))
	})
}

// A tick that waited for the disk would deadlock the bubble.
func TestAStalledDiskStopsTheRecordingAndNotTheMatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		file, conn := disk{held: make(chan struct{})}, &stub{}
		recorder := newRecorder(t, &door{waiting: []net.Conn{conn}}, &file, record.Config{MaxBuffered: 1 << 20, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		server := toy{listener: recorder}
		for range 3000 {
			conn.packets = []*net.Packet{datagram(strings.Repeat("x", 1000))}
			require.NoError(t, recorder.Tick(20*ms, func(dt time.Duration) error {
				server.update(dt, nil)
				recorder.State(uint64(len(server.heard)))
				return nil
			}))
		}
		assert.Len(t, server.heard, 1+2*3000)
		require.ErrorIs(t, recorder.Err(), record.ErrSlowWriter)
		assert.Equal(t, 1, strings.Count(log.String(), "too slow"))
		require.ErrorIs(t, recorder.Close(), context.DeadlineExceeded)

		close(file.held)
		require.ErrorIs(t, recorder.Finish(t.Context()), record.ErrSlowWriter)
		played, err := playToy(bytes.NewReader(file.data))
		require.ErrorAs(t, err, new(*record.FaultError))
		require.ErrorContains(t, err, "too slow")
		assert.Equal(t, 1000, played.ticks, "the 20 blocks that fit")
	})
}

func TestManyTinyBlocksAreBoundedToo(t *testing.T) {
	file := disk{held: make(chan struct{})}
	recorder := newRecorder(t, nil, &file, record.Config{MaxBuffered: 1 << 20})
	for range 1000 {
		require.NoError(t, recorder.Tick(time.Second, idle))
	}
	close(file.held)
	require.ErrorIs(t, recorder.Finish(t.Context()), record.ErrSlowWriter)
	assert.EqualValues(t, 256, cutOff(t, file.data).Ticks)
}

func TestAFullDiskIsReportedAndWhatFitPlays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		file := disk{room: 200}
		recorder := newRecorder(t, nil, &file, record.Config{Logger: slog.New(slog.NewTextHandler(&log, nil))})
		for range 50 {
			require.NoError(t, recorder.Tick(time.Second, idle))
			synctest.Wait()
		}
		require.ErrorIs(t, recorder.Err(), errFull)
		assert.Equal(t, 1, strings.Count(log.String(), errFull.Error()))
		require.ErrorIs(t, recorder.Close(), errFull)
		assert.Positive(t, cutOff(t, file.data).Ticks)
	})
}

func TestPastALimitTheRecordingStopsAfterItsLastWholeTick(t *testing.T) {
	notes := func(count, size int) func(*record.Recorder) {
		return func(r *record.Recorder) {
			for note := make([]byte, size); count > 0; count-- {
				r.Note(note)
			}
		}
	}
	for want, overstep := range map[string]func(*record.Recorder){
		"a note takes 1048577 bytes": notes(1, 1<<20+1),
		"limit of 16777216 bytes":    notes(16, 1<<20),
		"limit of 524288 entries":    notes(1<<19, 0),
		"an address takes 256 bytes": func(r *record.Recorder) { r.Accept() },
	} {
		var file bytes.Buffer
		recorder := newRecorder(t, &door{waiting: []net.Conn{&stub{addr: strings.Repeat("a", 256)}}}, &file, record.Config{})
		require.NoError(t, recorder.Tick(ms, idle))
		overstep(recorder)
		require.NoError(t, recorder.Tick(ms, idle))
		require.ErrorContains(t, recorder.Finish(t.Context()), want)
		fault := cutOff(t, file.Bytes())
		assert.EqualValues(t, 1, fault.Ticks)
		assert.ErrorContains(t, fault, want)
	}
}

func TestTheLargestTicksPlay(t *testing.T) {
	var file bytes.Buffer
	header := bytes.Repeat([]byte("h"), 1<<20)
	recorder := newRecorder(t, nil, &file, record.Config{Header: header})
	for _, notes := range [][2]int{{1<<19 - 1, 0}, {1, 255 << 10}, {16, 1<<20 - 10}} {
		for range notes[0] {
			recorder.Note(header[:notes[1]])
		}
		require.NoError(t, recorder.Tick(ms, idle))
	}
	require.NoError(t, recorder.Finish(t.Context()))
	player := open(t, file.Bytes())
	assert.True(t, bytes.Equal(header, player.Header()))
	var counts []int
	require.NoError(t, player.Play(func(time.Duration) error {
		counts = append(counts, len(player.Notes()))
		return nil
	}))
	assert.Equal(t, []int{1<<19 - 1, 1, 16}, counts)
}

func TestTheTickThatPanicsIsRecorded(t *testing.T) {
	var file bytes.Buffer
	recorder := newRecorder(t, &door{waiting: []net.Conn{&stub{packets: []*net.Packet{datagram("poison")}}}}, &file, record.Config{})
	fragile := func(listener net.Listener) func(time.Duration) error {
		return func(time.Duration) error {
			conn, _ := listener.Accept()
			packet, _ := conn.Receive()
			panic(string(packet.Data))
		}
	}
	require.PanicsWithValue(t, "poison", func() {
		defer recorder.Close()
		_ = recorder.Tick(ms, fragile(recorder))
	})
	player := open(t, file.Bytes())
	require.PanicsWithValue(t, "poison", func() { _ = player.Play(fragile(player)) })
}

func TestWhatFollowsTheLastTickIsLeftOut(t *testing.T) {
	var file bytes.Buffer
	recorder := newRecorder(t, &door{waiting: []net.Conn{&stub{}, &stub{}}}, &file, record.Config{})
	require.NoError(t, recorder.Tick(ms, idle))
	conn, _ := recorder.Accept()
	conn.Close("shutting down")
	require.NoError(t, recorder.Finish(t.Context()))

	_, ok := recorder.Accept()
	assert.True(t, ok, "the match goes on")
	require.NoError(t, errors.Join(recorder.Tick(time.Hour, idle), recorder.Close(), recorder.Close()))
	player := open(t, file.Bytes())
	require.NoError(t, player.Tick(idle))
	require.Equal(t, io.EOF, player.Tick(idle))
}

func TestABadConfigIsNamed(t *testing.T) {
	for want, config := range map[string]record.Config{
		"Header":            {Header: make([]byte, 1<<20+1)},
		"FlushEvery is -1s": {FlushEvery: -time.Second},
		"FlushEvery is 1h":  {FlushEvery: time.Hour},
		"MaxBuffered is 1":  {MaxBuffered: 1},
	} {
		_, err := record.NewRecorder(nil, io.Discard, config)
		require.ErrorContains(t, err, want)
	}
	_, err := record.NewRecorder(nil, nil, record.Config{})
	require.ErrorContains(t, err, "file is nil")
}

// busyRecorder returns a tick in which every connection receives and sends.
func busyRecorder(t *testing.T, count int) func() {
	listener, stubs, conns := &door{}, make([]stub, count), make([]net.Conn, count)
	recorder := newRecorder(t, listener, io.Discard, record.Config{})
	t.Cleanup(func() { assert.NoError(t, recorder.Finish(context.Background())) })
	for i := range stubs {
		listener.waiting = []net.Conn{&stubs[i]}
		conns[i], _ = recorder.Accept()
	}
	in, out := []*net.Packet{{Data: make([]byte, 40)}}, make([]byte, 500)
	return func() {
		_ = recorder.Tick(16*ms, func(time.Duration) error {
			for i, conn := range conns {
				stubs[i].packets = in
				for _, ok := conn.Receive(); ok && conn.Err() == nil; _, ok = conn.Receive() {
					_ = conn.SendDatagram(out)
				}
			}
			return nil
		})
	}
}

func TestASteadyRecordingAllocatesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tick := busyRecorder(t, 20)
		block := func() {
			for range 63 {
				tick()
			}
			synctest.Wait()
		}
		for range 5 {
			block()
		}
		assert.Zero(t, testing.AllocsPerRun(10, block))
	})
}
