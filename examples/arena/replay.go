package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/surefoot-go/surefoot/examples/arena/internal/misuse"
	"github.com/surefoot-go/surefoot/examples/arena/internal/server"
	"github.com/surefoot-go/surefoot/net/record"
)

const replayUsage = `Usage: arena replay [flags] FILE

Replays a match that "arena serve -record FILE" wrote, and checks that the server sends the same bits again.
It takes the same build of the arena. A file from another release is read through, and not run.
A file that was cut off plays up to the cut.
`

func replay(args []string, stdout io.Writer) error {
	f := newFlags("arena replay", replayUsage, stdout)
	keyFile := f.String("record-key", "", "the `file` with the key that encrypted the recording; by default the user's own key, or FILE.key")
	if err := f.parse(args, 1); err != nil {
		return err
	}
	if f.NArg() == 0 {
		return misuse.Errorf("name the recording: arena replay FILE")
	}
	file, err := os.Open(f.Arg(0))
	if err != nil {
		return err
	}
	defer file.Close()

	key, err := record.ReadKey(cmp.Or(*keyFile, file.Name()+".key"))
	if err != nil && *keyFile != "" {
		return fmt.Errorf("-record-key: %w", err)
	}
	var keys [][]byte
	if key != nil {
		keys = append(keys, key)
	}
	err = runOrRead(file, keys, stdout)
	if errors.Is(err, record.ErrSealed) {
		err = fmt.Errorf("%w; name the key's file with -record-key", err)
	}
	if fault, ok := errors.AsType[*record.FaultError](err); ok && !fault.Damaged && fault.Ticks > 0 {
		// That is what a killed server leaves, and all that is there has been checked.
		_, err = fmt.Fprintf(stdout, "The recording is cut off there, at byte %d: %s.\n", fault.Offset, fault.Detail)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file.Name(), err)
	}
	return nil
}

func runOrRead(file io.Reader, keys [][]byte, stdout io.Writer) error {
	// The start is kept for a second reading, since a pipe cannot be rewound.
	var start bytes.Buffer
	opened, err := record.NewReader(io.TeeReader(file, &start), keys...)
	if err != nil {
		return err
	}
	whole := io.MultiReader(&start, file)
	if opened.Release() != record.CurrentRelease() {
		return readThrough(whole, keys, stdout)
	}
	played, err := server.Replay(whole, keys...)
	if hasTicks(err) {
		fmt.Fprintf(stdout, "Replayed %d ticks (%v) bit for bit: %d joins, %d effects.\n",
			played.Ticks, played.Time.Round(time.Millisecond), played.Joins, played.Effects)
	}
	return err
}

// readThrough says what a recording holds, and runs none of it.
func readThrough(file io.Reader, keys [][]byte, stdout io.Writer) error {
	reader, err := record.NewReader(file, keys...)
	if err != nil {
		return err
	}
	var ticks, conns, packets int
	var length time.Duration
	tick, err := reader.Next()
	for ; err == nil; tick, err = reader.Next() {
		ticks++
		length += tick.Duration
		conns += len(tick.Accepted)
		packets += len(tick.Packets)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	if hasTicks(err) {
		fmt.Fprintf(stdout, "This recording was not run: the arena of Surefoot %s runs it, and this is %s.\n", reader.Release(), record.CurrentRelease())
		fmt.Fprintf(stdout, "Read %d ticks (%v): %d connections, %d packets.\n", ticks, length.Round(time.Millisecond), conns, packets)
	}
	return err
}

// hasTicks says whether a recording that ended with err was good, or good up to a fault.
func hasTicks(err error) bool {
	fault, ok := errors.AsType[*record.FaultError](err)
	return err == nil || ok && fault.Ticks > 0
}
