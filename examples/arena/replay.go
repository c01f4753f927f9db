package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/surefoot-go/surefoot/examples/arena/internal/misuse"
	"github.com/surefoot-go/surefoot/examples/arena/internal/server"
	"github.com/surefoot-go/surefoot/net/record"
)

const replayUsage = `Usage: arena replay FILE

Replays a match that "arena serve -record FILE" wrote, and checks that the server sends the same bits again.
It takes the same build of the arena. A file that was cut off plays up to the cut.`

func replay(args []string, stdout io.Writer) error {
	f := newFlags("arena replay", replayUsage, stdout)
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

	played, err := server.Replay(file)
	fault, _ := errors.AsType[*record.FaultError](err)
	if err == nil || fault != nil && played.Ticks > 0 {
		fmt.Fprintf(stdout, "Replayed %d ticks (%v) bit for bit: %d joins, %d effects.\n",
			played.Ticks, played.Time.Round(time.Millisecond), played.Joins, played.Effects)
	}
	if fault != nil && !fault.Damaged && played.Ticks > 0 {
		// That is what a killed server leaves, and all that is there has been checked.
		_, err = fmt.Fprintf(stdout, "The recording is cut off there, at byte %d: %s.\n", fault.Offset, fault.Detail)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file.Name(), err)
	}
	return nil
}
