package record_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/record"
)

// toyTicks is what recordToy's server was given, less its state digests.
var toyTicks = []record.Tick{
	{},
	{
		Duration: 20*ms + 1,
		Notes:    [][]byte{[]byte("one"), {}},
		Accepted: []record.Accepted{{Conn: 1, Addr: "192.0.2.1:1"}, {Conn: 2, Addr: "[2001:db8::2]:2"}},
		Packets:  []record.Packet{from(1, message("hello")), from(1, datagram(""))},
	},
	{
		Duration: 10 * ms,
		Packets:  []record.Packet{from(1, datagram("early")), from(1, datagram("late")), from(2, message("b"))},
	},
	{
		Duration: 10 * ms,
		Packets:  []record.Packet{from(1, datagram("fits")), from(1, datagram(strings.Repeat("x", 1101))), from(2, message("again"))},
		FailedSends: []record.ConnError{
			{Conn: 1, Err: &net.TooLargeError{Size: 1101, Limit: 1100}},
			{Conn: 2, Err: errors.New("broken")},
		},
	},
	{
		Duration: 10 * ms,
		Notes:    [][]byte{[]byte("two")},
		Closed:   []record.ConnError{{Conn: 2, Err: &net.ClosedError{Reason: "bye", Remote: true}}},
	},
	{
		Duration: 5 * ms,
		Packets:  []record.Packet{from(1, message("quit"))},
		Closed:   []record.ConnError{{Conn: 1, Err: &net.ClosedError{Reason: "as asked"}}},
	},
}

func from(conn int64, packet *net.Packet) record.Packet {
	return record.Packet{Conn: conn, Packet: *packet}
}

func readAll(t *testing.T, file []byte) (*record.Reader, []record.Tick, error) {
	reader, err := record.NewReader(bytes.NewReader(file))
	require.NoError(t, err)
	var ticks []record.Tick
	for {
		tick, err := reader.Next()
		if err != nil {
			return reader, ticks, err
		}
		ticks = append(ticks, tick)
	}
}

func TestAReaderGivesAllOfEveryFormat(t *testing.T) {
	for path, release := range formats {
		file, err := os.ReadFile(path)
		require.NoError(t, err)
		reader, ticks, err := readAll(t, file)
		require.Equal(t, io.EOF, err, path)
		assert.Equal(t, release, reader.Release())
		assert.Equal(t, "toy", string(reader.Header()))
		for i := range ticks {
			assert.NotZero(t, ticks[i].State, path)
			ticks[i].State = 0
		}
		assert.Equal(t, toyTicks, ticks, path)
	}
}

func TestANewRecordingNamesThisRelease(t *testing.T) {
	file, _ := recordToy(t)
	reader, _, err := readAll(t, file)
	require.Equal(t, io.EOF, err)
	assert.Equal(t, record.CurrentRelease(), reader.Release())
}

func TestAReaderGivesTheTicksBeforeACut(t *testing.T) {
	file := fixture(t)
	reader, ticks, err := readAll(t, file[:len(file)-30])
	var fault *record.FaultError
	require.ErrorAs(t, err, &fault)
	assert.False(t, fault.Damaged)
	assert.Len(t, ticks, 4)
	assert.EqualValues(t, 4, fault.Ticks)
	assert.Equal(t, 40*ms+1, fault.Time)

	_, again := reader.Next()
	assert.Equal(t, err, again)
}
