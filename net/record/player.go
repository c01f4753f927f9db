package record

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/surefoot-go/surefoot/net"
)

// keptAddrs is how many connections' addresses are kept for a MismatchError.
const keptAddrs = 1 << 16

// Player is a net.Listener that gives a fresh server a recorded match, and
// checks what it sends. It reads one block of the file at a time.
//
// It is for the goroutine that runs the ticks. During one, a server's workers
// may use its connections.
type Player struct {
	file *Reader
	// script is the tick that is running, or else the next. It is empty once err is set.
	script script
	// workers is held by a connection that asks the script.
	workers sync.Mutex
	err     error
	digests digests

	ticks, conns int64
	time         time.Duration
	addrs        map[int64]string
}

// NewPlayer opens a recording, with the same keys and errors as NewReader.
// The file stays the caller's to close.
func NewPlayer(file io.Reader, keys ...[]byte) (*Player, error) {
	reader, err := NewReader(file, keys...)
	if err != nil {
		return nil, err
	}
	p := &Player{
		file:   reader,
		script: script{sent: map[int64]uint32{}, queues: map[question]queue{}},
		addrs:  map[int64]string{},
	}
	p.advance()
	return p, nil
}

// Header returns Config.Header as it was recorded.
func (p *Player) Header() []byte { return p.file.Header() }

// Notes returns, in order, the notes of the tick that is running, or else of the next tick.
func (p *Player) Notes() [][]byte { return p.script.notes }

// Ask returns the tick's next answer to Recorder.Ask, or nil, and calls nothing.
func (p *Player) Ask(func() []byte) []byte {
	e, _ := p.script.ask(0, askCall)
	return e.data
}

// State is the counterpart of Recorder.State.
func (p *Player) State(digest uint64) { p.digests.addState(digest) }

// Tick calls update, which is usually the app's Update, with the next tick's
// time, and checks what the server did.
//
// It returns io.EOF after a whole recording, a *FaultError on reaching a cut or
// damage, and a *MismatchError from the first tick that differs; from then on it
// returns the same and calls nothing. An error of update's is returned wrapped,
// and the replay can go on, as the match may have.
func (p *Player) Tick(update func(dt time.Duration) error) error {
	if p.err != nil {
		return p.err
	}
	p.ticks, p.time = p.ticks+1, p.time+p.script.dt
	err := update(p.script.dt)
	if err != nil {
		err = fmt.Errorf("record: tick %d: %w", p.ticks, err)
	}
	conn, detail := p.script.compare(&p.digests, p.conns+1)
	p.digests.reset()
	p.script.reset()
	if detail != "" {
		if made := p.file.Release(); made != release {
			detail += fmt.Sprintf(" (Surefoot %s made the recording, and this is %s)", made, release)
		}
		p.err = &MismatchError{Tick: p.ticks, Time: p.time, Conn: conn, Addr: p.addrs[conn], Detail: detail}
		return errors.Join(err, p.err)
	}
	p.advance()
	return err
}

// Play calls Tick until it fails. It returns nil only if the recording was
// whole, and every tick matched.
func (p *Player) Play(update func(dt time.Duration) error) error {
	for p.err == nil {
		if err := p.Tick(update); err != nil {
			return err
		}
	}
	if errors.Is(p.err, io.EOF) {
		return nil
	}
	return p.err
}

// Accept implements net.Listener.
func (p *Player) Accept() (net.Conn, bool) {
	e, ok := p.script.ask(0, acceptCall)
	if !ok {
		return nil, false
	}
	p.conns++
	c := &playedConn{player: p, addr: string(e.data), sender: sender{id: p.conns}}
	p.addrs[c.id] = c.addr
	delete(p.addrs, c.id-keptAddrs)
	return c, true
}

// Close implements net.Listener. It does nothing: the recording says when each
// connection ended.
func (p *Player) Close() error { return nil }

// advance loads the next tick, or sets err.
func (p *Player) advance() {
	p.script.dt, p.err = p.file.readTick(p.script.take)
	if p.err != nil {
		p.script.reset()
	}
}
