package record_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/record"
)

const fileHead = 15

var toyStory = []string{
	`1: 0s []`,
	`2: 20.000001ms ["one" ""]`,
	`2: accepted 192.0.2.1:1`,
	`2: accepted [2001:db8::2]:2`,
	`2: first 192.0.2.1:1 "hello" true`,
	`2: first 192.0.2.1:1 "" false`,
	`3: 10ms []`,
	`3: first 192.0.2.1:1 "early" false`,
	`3: second 192.0.2.1:1 "late" false`,
	`3: second [2001:db8::2]:2 "b" true`,
	`4: 10ms []`,
	`4: first 192.0.2.1:1 "fits" false`,
	`4: first 192.0.2.1:1 "xxxxxxxx" false`,
	`4: sending: *net.TooLargeError a packet of 1101 bytes is over the limit of 1100`,
	`4: first [2001:db8::2]:2 "again" true`,
	`4: sending: *errors.errorString broken`,
	`5: 10ms ["two"]`,
	`5: [2001:db8::2]:2 ended: *net.ClosedError closed by the peer: bye`,
	`6: 5ms []`,
	`6: first 192.0.2.1:1 "quit" true`,
	`6: 192.0.2.1:1 ended: *net.ClosedError closed: as asked`,
}

// formats has what recordToy gave when each format was fixed, and the release
// that did so. These files are never made again.
var formats = map[string]string{
	"testdata/v1.rec": "v0.1.0",
	"testdata/v2.rec": "v0.2.0",
}

func fixture(t testing.TB) []byte {
	file, err := os.ReadFile("testdata/v1.rec")
	require.NoError(t, err)
	return file
}

func open(t testing.TB, file []byte) *record.Player {
	player, err := record.NewPlayer(bytes.NewReader(file))
	require.NoError(t, err)
	return player
}

func TestEveryFormatStillPlays(t *testing.T) {
	for path := range formats {
		file, err := os.ReadFile(path)
		require.NoError(t, err)
		server, err := playToy(bytes.NewReader(file))
		require.NoError(t, err, path)
		assert.Equal(t, toyStory, server.heard, path)
		assert.Equal(t, "toy", string(open(t, file).Header()), path)
	}
}

func TestEveryCallGetsTheAnswerThatItGotInTheMatch(t *testing.T) {
	file, heard := recordToy(t)
	server, err := playToy(iotest.OneByteReader(bytes.NewReader(file)))
	require.NoError(t, err)
	assert.Equal(t, toyStory, heard)
	assert.Equal(t, toyStory, server.heard)
}

// playsToFault requires that a file plays the start of the story, and then fails.
func playsToFault(t *testing.T, file []byte, damaged bool) *record.FaultError {
	server, err := playToy(bytes.NewReader(file))
	var fault *record.FaultError
	require.ErrorAs(t, err, &fault)
	require.Equal(t, damaged, fault.Damaged, fault)
	require.EqualValues(t, server.ticks, fault.Ticks)
	require.True(t, slices.Equal(toyStory[:len(server.heard)], server.heard))
	return fault
}

func TestACutAnywherePlaysTheBlocksBeforeIt(t *testing.T) {
	file := fixture(t)
	var played []int64
	for length := range file {
		fault := playsToFault(t, file[:length], false)
		require.LessOrEqual(t, fault.Offset, int64(length))
		played = append(played, fault.Ticks)
	}
	assert.Equal(t, []int64{0, 2, 4, 6}, slices.Compact(played))
	assert.ErrorContains(t, playsToFault(t, file[:len(file)-1], false), "cut off after 6 ticks (55ms)")
}

func TestAnyFlippedBitIsFound(t *testing.T) {
	file := fixture(t)
	for bit := 8 * fileHead; bit < 8*len(file); bit++ {
		file[bit/8] ^= 1 << (bit % 8)
		require.LessOrEqual(t, playsToFault(t, file, true).Offset, int64(bit/8))
		file[bit/8] ^= 1 << (bit % 8)
	}
}

func TestBlocksOutOfPlaceAreFound(t *testing.T) {
	file := fixture(t)
	var starts []int64
	for length := range file {
		starts = append(starts, playsToFault(t, file[:length], false).Offset)
	}
	starts = slices.Compact(starts)
	second, third := starts[3], starts[4]
	assert.EqualValues(t, 2, playsToFault(t, slices.Concat(file[:second], file[third:]), true).Ticks, "lost")
	assert.EqualValues(t, 4, playsToFault(t, slices.Concat(file[:third], file[second:]), true).Ticks, "repeated")
	assert.ErrorContains(t, playsToFault(t, slices.Concat(file, file), true), "goes on past")
}

func TestOtherFilesAreRefusedByName(t *testing.T) {
	file := fixture(t)
	for _, other := range [][]byte{[]byte("{}"), []byte("PK\x03\x04 and a good deal more"), bytes.ReplaceAll(file, []byte("\r\n"), []byte("\n"))} {
		_, err := record.NewPlayer(bytes.NewReader(other))
		require.ErrorIs(t, err, record.ErrNotRecording)
	}
	file[fileHead-2] = 4
	_, err := record.NewPlayer(bytes.NewReader(file))
	require.Equal(t, &record.VersionError{Version: 4}, err)
	require.ErrorContains(t, err, "format version 4, and this build reads versions 1 to 3")
}

func TestAReadersErrorIsNotTakenForACut(t *testing.T) {
	file := fixture(t)
	for _, length := range []int{3, len(file) / 2, len(file)} {
		_, err := playToy(io.MultiReader(bytes.NewReader(file[:length]), iotest.ErrReader(os.ErrPermission)))
		require.ErrorIs(t, err, os.ErrPermission)
	}
}

func TestTheFirstDifferenceIsNamed(t *testing.T) {
	type run struct {
		*toy
		player *record.Player
		dt     time.Duration
	}
	usual := func(r run) {
		r.update(r.dt, nil)
		r.player.State(uint64(len(r.heard)))
	}
	drain := func(conn net.Conn) { (&toy{}).echo(deaf{conn}, ""); (&toy{}).echo(deaf{conn}, "") }
	for name, c := range map[string]struct {
		tick, conn int64
		instead    func(r run)
		want       string
	}{
		"an extra send": {3, 2, func(r run) { usual(r); _ = r.conns[1].SendDatagram(nil) }, `("[2001:db8::2]:2"): the server sent other bytes`},
		"two at once":   {3, 1, func(r run) { r.conns[1].Close(""); r.conns[0].Close(""); usual(r) }, "other bytes"},
		"a close":       {5, 1, func(r run) { usual(r); r.conns[0].Close("") }, "in the recording it did not"},
		"silence":       {3, 2, func(r run) { drain(r.conns[1]); usual(r) }, "sent nothing"},
		"another channel": {6, 1, func(r run) {
			packet, _ := r.conns[0].Receive()
			_ = r.conns[0].SendDatagram(packet.Data)
			r.conns[0].Close("as asked")
			usual(r)
		}, "other bytes"},
		"a missed close": {5, 2, func(run) {}, "did not take all"},
		"another state":  {4, 0, func(r run) { r.player.State(0); usual(r) }, "state digest is another"},
		"no state":       {1, 0, func(run) {}, "gave no state digest"},
	} {
		player := open(t, fixture(t))
		server, tick := &toy{listener: player}, int64(0)
		err := player.Play(func(dt time.Duration) error {
			if tick++; tick == c.tick {
				c.instead(run{server, player, dt})
			} else {
				usual(run{server, player, dt})
			}
			return nil
		})
		var mismatch *record.MismatchError
		require.ErrorAs(t, err, &mismatch, name)
		assert.Equal(t, [2]int64{c.tick, c.conn}, [2]int64{mismatch.Tick, mismatch.Conn}, name)
		assert.ErrorContains(t, err, c.want, name)
		assert.ErrorContains(t, err, "Surefoot v0.1.0 made the recording, and this is "+record.CurrentRelease(), name)
		assert.Equal(t, mismatch, player.Tick(nil), "it sticks")
	}
}

// deaf drops what is sent to it.
type deaf struct{ net.Conn }

func (deaf) SendMessage([]byte) error { return nil }

func TestAnUpdatesErrorIsPassedOnAndTheReplayCanGoOn(t *testing.T) {
	var file bytes.Buffer
	recorder, err := record.NewRecorder(nil, &file, record.Config{})
	require.NoError(t, err)
	broken := errors.New("broken")
	fail := func(time.Duration) error { return broken }
	require.Equal(t, broken, recorder.Tick(ms, fail))
	require.NoError(t, recorder.Tick(ms, idle))
	require.NoError(t, recorder.Close())

	player := open(t, file.Bytes())
	require.ErrorIs(t, player.Play(fail), broken)
	require.NoError(t, player.Tick(idle))
	require.Equal(t, io.EOF, player.Tick(nil))
}
