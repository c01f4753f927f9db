package record

import (
	"errors"
	"fmt"
	"time"
)

var (
	// ErrNotRecording is returned for a file that does not start as a recording does.
	ErrNotRecording = errors.New("record: the file is not a recording")
	// ErrSlowWriter is wrapped by Recorder.Err once Config.MaxBuffered is reached.
	ErrSlowWriter = errors.New("the disk is too slow")
)

// VersionError is returned for a recording in a format that this build cannot read.
type VersionError struct {
	Version int
}

func (e *VersionError) Error() string {
	return fmt.Sprintf("record: the file has format version %d, and this build reads versions 1 to %d", e.Version, version)
}

// FaultError says that a recording is cut off or damaged. Every tick before the
// fault has been read, and by a Player also played and checked.
type FaultError struct {
	// Damaged is false for a recording that only ends too soon.
	Damaged bool
	// Ticks and Time are how much was played.
	Ticks int64
	Time  time.Duration
	// Offset is where in the file the first block that is of no use starts.
	Offset int64
	Detail string
}

func (e *FaultError) Error() string {
	fault := "cut off"
	if e.Damaged {
		fault = "damaged"
	}
	return fmt.Sprintf("record: the recording is %s after %d ticks (%v), at byte %d: %s",
		fault, e.Ticks, e.Time.Round(time.Millisecond), e.Offset, e.Detail)
}

// MismatchError says where a replay first differed from its recording.
type MismatchError struct {
	// Tick counts from 1, and Time is the sum of frames up to its end.
	Tick int64
	Time time.Duration
	// Conn is the first connection that differs, counted from 1 in the order of Accept. It is 0 if only
	// the game's state differs.
	Conn int64
	// Addr is that connection's address, if it is among the last 65,536.
	Addr   string
	Detail string
}

func (e *MismatchError) Error() string {
	where := ""
	if e.Conn != 0 {
		where = fmt.Sprintf(" on connection %d (%q)", e.Conn, e.Addr)
	}
	return fmt.Sprintf("record: the replay differs at tick %d (%v)%s: %s", e.Tick, e.Time.Round(time.Millisecond), where, e.Detail)
}
