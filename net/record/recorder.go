package record

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/surefoot-go/surefoot/net"
)

// closeWait is how long Close waits for the disk.
const closeWait = 5 * time.Second

// Config tunes a Recorder. The zero value gives the defaults.
type Config struct {
	// Header is the game's own, up to 1 MiB: all that it needs to build the same
	// server again, such as its version, settings and seed. It is not encrypted.
	Header []byte
	// Key encrypts the ticks, which hold players' tokens, addresses and messages. It is
	// 16 or more random bytes, not a password. By default it is the user's own key:
	// see the package's overview.
	Key []byte
	// FlushEvery is the match time between writes, and so about what a killed
	// process loses: 1 ms to 1 min, default 1 s.
	FlushEvery time.Duration
	// MaxBuffered is how many bytes may wait for the disk before the recording
	// stops: 1 MiB to 1 GiB, default 32 MiB.
	MaxBuffered int
	// Logger hears where the default key is, and if the recording stops early.
	// By default nothing is logged.
	Logger *slog.Logger
}

// Recorder is a net.Listener that records what passes through it. If it cannot
// go on, the recording stops, Err says why, and the match is not disturbed.
//
// It is for the goroutine that runs the ticks. During one, a server's workers
// may use its connections.
type Recorder struct {
	listener   net.Listener
	spool      *spool
	log        *slog.Logger
	flushEvery time.Duration

	// workers is held by a connection that changes what follows.
	workers sync.Mutex
	stopped bool
	err     error
	// ticks counts the ticks that have ended, and conns counts the connections accepted.
	ticks, conns int64
	quietAccepts uint64
	digests      digests

	// block holds whole ticks up to tickStart, which last for unflushed.
	block              []byte
	unflushed          time.Duration
	tickStart, entries int
	lastConn           int64
}

// NewRecorder starts a recording of a listener, which is nil for offline play.
// It must be given to a server that has not yet run a tick.
//
// Another goroutine writes to file until Finish or Close, and calls its
// Flush() error method if it has one. The file stays the caller's to close.
func NewRecorder(listener net.Listener, file io.Writer, config Config) (*Recorder, error) {
	flushEvery, buffered := cmp.Or(config.FlushEvery, time.Second), cmp.Or(config.MaxBuffered, 32<<20)
	switch {
	case file == nil:
		return nil, errors.New("record: the file is nil")
	case len(config.Header) > maxHeader:
		return nil, fmt.Errorf("record: Header takes %d bytes, over the limit of %d", len(config.Header), maxHeader)
	case flushEvery < time.Millisecond || flushEvery > time.Minute:
		return nil, fmt.Errorf("record: FlushEvery is %v, want 1ms to 1m", flushEvery)
	case buffered < 1<<20 || buffered > 1<<30:
		return nil, fmt.Errorf("record: MaxBuffered is %d, want %d to %d", buffered, 1<<20, 1<<30)
	case config.Key != nil && len(config.Key) < minKey:
		return nil, fmt.Errorf("record: Key has %d bytes, want at least %d", len(config.Key), minKey)
	}
	log, key := cmp.Or(config.Logger, slog.New(slog.DiscardHandler)), config.Key
	if key == nil {
		onDisk, _ := file.(*os.File)
		stored, path, err := defaultKey(keyPaths(onDisk))
		if err != nil {
			return nil, err
		}
		key = stored
		log.Info("the recording is encrypted, and replaying it takes this key", "key_file", path)
	}
	seal, err := newSeal(key)
	if err != nil {
		return nil, fmt.Errorf("record: %w", err)
	}
	return &Recorder{
		listener:   listener,
		spool:      startSpool(file, bytes.Clone(config.Header), seal, buffered),
		log:        log,
		flushEvery: flushEvery,
	}, nil
}

// Tick calls update, which is usually the app's Update, and returns its error.
// It records that call, and all since the last, as one tick, even if update
// panics. It never waits for the disk.
func (r *Recorder) Tick(dt time.Duration, update func(dt time.Duration) error) error {
	defer r.endTick(dt)
	return update(dt)
}

// Note keeps a copy of up to 1 MiB with the tick that is running, or else the
// next. It is for what reaches the server from outside the network, such as a
// host's input or an operator's command. See Player.Notes.
func (r *Recorder) Note(data []byte) { r.add(entry{kind: note, data: data}) }

// Ask calls question, records its answer of up to 1 MiB, and returns the answer. It is for a part of a
// tick that a replay could not do again, such as reading a clock or calling a login service.
func (r *Recorder) Ask(question func() []byte) []byte {
	answer := question()
	r.add(entry{kind: answered, data: answer})
	return answer
}

// State adds a digest of the game's own state to the tick that is running, or
// else the next. The replay must give Player.State the same. It finds a
// difference before, or without, its reaching any client.
func (r *Recorder) State(digest uint64) { r.digests.addState(digest) }

// Accept implements net.Listener.
func (r *Recorder) Accept() (net.Conn, bool) {
	if r.listener == nil {
		return nil, false
	}
	conn, ok := r.listener.Accept()
	if !ok {
		r.quietAccepts++
		return nil, false
	}
	r.conns++
	c := &recordedConn{recorder: r, conn: conn, addr: conn.RemoteAddr(), sender: sender{id: r.conns}}
	r.add(entry{kind: accepted, quiet: r.quietAccepts, data: []byte(c.addr)})
	r.quietAccepts = 0
	return c, true
}

// Err returns why the recording stopped early, or nil.
func (r *Recorder) Err() error {
	if err := cmp.Or(r.err, r.spool.err()); err != nil {
		return fmt.Errorf("record: the recording stopped: %w", err)
	}
	return nil
}

// Finish ends the recording after the last whole tick, waits until it is
// written, and returns Err. The match can go on. If ctx ends first, the writing
// goes on too, and Finish can be called again.
func (r *Recorder) Finish(ctx context.Context) error {
	r.stop(nil)
	select {
	case <-r.spool.done:
		return r.Err()
	case <-ctx.Done():
		return errors.Join(r.Err(), fmt.Errorf("record: waiting for the disk: %w", ctx.Err()))
	}
}

// Close implements net.Listener. It closes the wrapped listener, and gives
// Finish five seconds.
func (r *Recorder) Close() (err error) {
	if r.listener != nil {
		err = r.listener.Close()
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeWait)
	defer cancel()
	return errors.Join(err, r.Finish(ctx))
}

func (r *Recorder) add(e entry) {
	if r.stopped {
		return
	}
	switch err := e.kind.checkSize(len(e.data)); {
	case err != nil:
		r.stop(err)
	case len(r.block)-r.tickStart+maxEntryHead+len(e.data) > maxTickBytes:
		r.stop(fmt.Errorf("a tick is over the limit of %d bytes", maxTickBytes))
	case r.entries == maxTickEntries:
		r.stop(fmt.Errorf("a tick is over the limit of %d entries", maxTickEntries))
	default:
		r.block, r.lastConn = e.appendTo(r.block, r.lastConn), e.conn
		r.entries++
	}
}

func (r *Recorder) endTick(dt time.Duration) {
	var word [8]byte
	for _, s := range r.digests.senders {
		r.add(entry{kind: sentDigest, conn: s.id, data: binary.LittleEndian.AppendUint32(word[:0], s.sum)})
	}
	if r.digests.hasState {
		r.add(entry{kind: gameState, data: binary.LittleEndian.AppendUint64(word[:0], r.digests.state)})
	}
	r.add(entry{kind: tickEnd, data: binary.LittleEndian.AppendUint64(word[:0], uint64(dt))})
	r.digests.reset()
	r.ticks = r.ticks + 1
	r.quietAccepts = 0
	r.entries = 0
	if r.stopped {
		return
	}
	r.tickStart, r.unflushed = len(r.block), r.unflushed+min(max(dt, 0), r.flushEvery)
	err := r.spool.err()
	if err == nil && (r.unflushed >= r.flushEvery || len(r.block) >= fullBlock) {
		err = r.flush()
	}
	if err != nil {
		r.stop(err)
	}
}

// flush hands the whole ticks to the spool, and drops the rest.
func (r *Recorder) flush() (err error) {
	if r.tickStart > 0 {
		r.block, err = r.spool.put(r.block[:r.tickStart])
	}
	r.tickStart, r.unflushed = 0, 0
	return err
}

func (r *Recorder) stop(cause error) {
	if r.stopped {
		return
	}
	r.err = cmp.Or(cause, r.flush())
	r.stopped, r.block = true, nil
	epitaph := ""
	if r.err != nil {
		epitaph = r.err.Error()
		r.log.Error("recording stopped", "ticks", r.ticks, "reason", epitaph)
	}
	r.spool.end(epitaph)
}
