package record

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

// Reader gives what a recording holds, and runs nothing, so it serves for the
// files of every release. It reads one block at a time.
type Reader struct {
	blocks  blockReader
	release string
	header  []byte
	// block is what is left of the current one.
	block []byte
	err   error

	// ticks, time and conns count what has been read.
	ticks int64
	time  time.Duration
	conns int64
}

// NewReader opens a recording, with the first of keys that fits it, or else the
// default key. A file that it cannot read at all gives ErrNotRecording, ErrSealed,
// a *VersionError, a *FaultError or the file's own error. The file stays the caller's to close.
func NewReader(file io.Reader, keys ...[]byte) (*Reader, error) {
	if file == nil {
		return nil, errors.New("record: the file is nil")
	}
	r := &Reader{blocks: blockReader{from: file}}
	if err := r.blocks.open(); err != nil {
		return nil, err
	}
	if err := r.readRelease(); err != nil {
		return nil, err
	}
	if err := r.readHeader(); err != nil {
		return nil, err
	}
	onDisk, _ := file.(*os.File)
	if err := r.readSeal(keys, keyPaths(onDisk)); err != nil {
		return nil, err
	}
	return r, nil
}

// Release returns the release of Surefoot that made the recording, such as "v0.1.0".
func (r *Reader) Release() string { return r.release }

// Header returns Config.Header as it was recorded.
func (r *Reader) Header() []byte { return r.header }

// Next returns the next tick, which is the caller's to keep. It returns io.EOF
// after a whole recording and a *FaultError on reaching a cut or damage, and
// from then on the same.
func (r *Reader) Next() (Tick, error) {
	var tick Tick
	duration, err := r.readTick(func(e entry) {
		if e.kind == accepted {
			r.conns++
			e.conn = r.conns
		}
		tick.add(e)
	})
	if err != nil {
		return Tick{}, err
	}
	tick.Duration = duration
	return tick, nil
}

func (r *Reader) readRelease() error {
	if r.blocks.version == 1 {
		r.release = firstRelease
		return nil
	}
	kind, name, err := r.blocks.read()
	if err != nil {
		return err
	}
	if kind != releaseBlock || !releaseName.Match(name) {
		return r.blocks.damaged("the first block is not the name of a release")
	}
	r.release = string(name)
	return nil
}

func (r *Reader) readHeader() error {
	kind, header, err := r.blocks.read()
	if err != nil {
		return err
	}
	if kind != headerBlock || len(header) > maxHeader {
		return r.blocks.damaged(fmt.Sprintf("there is no header of up to %d bytes", maxHeader))
	}
	r.header = header
	return nil
}

func (r *Reader) readSeal(keys [][]byte, paths []string) error {
	if r.blocks.version < 3 {
		return nil
	}
	kind, block, err := r.blocks.read()
	if err != nil {
		return err
	}
	if kind != sealBlock || len(block) != saltSize+checkSize {
		return r.blocks.damaged("there is no seal after the header")
	}
	r.blocks.seal, err = findSeal(block, keys, paths)
	return err
}

// readTick hands the next tick's entries to take, and returns its duration.
func (r *Reader) readTick(take func(entry)) (duration time.Duration, err error) {
	if r.err == nil && len(r.block) == 0 {
		r.err = r.readBlock()
	}
	if r.err == nil {
		duration, r.err = r.readEntries(take)
	}
	if fault, ok := errors.AsType[*FaultError](r.err); ok {
		fault.Ticks = r.ticks
		fault.Time = r.time
	}
	if r.err != nil {
		return 0, r.err
	}
	r.ticks++
	r.time += duration
	return duration, nil
}

func (r *Reader) readBlock() error {
	kind, data, err := r.blocks.read()
	switch {
	case err != nil:
		return err
	case kind == endBlock && len(data) > 0:
		return r.blocks.cut(fmt.Sprintf("the recorder stopped: %.200q", data))
	case kind == endBlock:
		return r.blocks.finish()
	case kind != ticksBlock:
		return r.blocks.damaged(fmt.Sprintf("a block of kind %d is out of place", kind))
	}
	r.block = data
	return nil
}

func (r *Reader) readEntries(take func(entry)) (duration time.Duration, err error) {
	var e entry
	for range maxTickEntries {
		e, r.block, err = readEntry(r.block, e.conn)
		if err != nil {
			return 0, r.blocks.damaged(err.Error())
		}
		if e.kind == tickEnd {
			return time.Duration(binary.LittleEndian.Uint64(e.data)), nil
		}
		take(e)
	}
	return 0, r.blocks.damaged(fmt.Sprintf("a tick is over the limit of %d entries", maxTickEntries))
}
