package bots

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/systems"
)

// Config describes a swarm.
type Config struct {
	// Address is the server's, and Dial says how to reach it.
	Address string
	Dial    transport.DialConfig
	Count   int
	// Link is added to the real network's own faults.
	Link simlink.Conditions
	// FPS is each bot's frames a second. Default 60.
	FPS  int
	Seed uint64
	// TicketKey, if set, signs a ticket for each bot.
	TicketKey ed25519.PrivateKey
	// Players, if set, is the start of each ticket's id, which "-1", "-2" and so on follow. By default ids are random.
	Players string
}

// Swarm is bots that play as real clients, each with its own connection.
type Swarm struct {
	bots    []*bot
	stop    context.CancelFunc
	playing sync.WaitGroup
	done    chan struct{}
	// patience is how long CheckServer waits.
	patience time.Duration
	// complete says that every bot has connected.
	complete atomic.Bool
}

// Report is how one bot has fared.
type Report struct {
	Name  string
	Score int
	Stats systems.Stats
	// Hits counts the attacks that took effect on it.
	Hits int
	// Moved counts the times that it has been sent on to another server.
	Moved int
	// Causes counts its corrections by cause.
	Causes map[systems.Causes]int
	// Connected is true from its admission until Err is set.
	Connected bool
	Err       error
}

// Unexplained counts the corrections that no effect or grant of authority
// accounts for, such as those for a desync or for lost time.
func (r Report) Unexplained() (count int) {
	for cause, n := range r.Causes {
		if cause&(systems.CauseEffect|systems.CauseClaim) == 0 {
			count += n
		}
	}
	return count
}

// joiningFrame spares the CPU for handshakes until the last bot has connected.
const joiningFrame = 50 * time.Millisecond

// longestSilence is three snapshots at the lowest rate that a server may have.
const longestSilence = 3 * time.Second

var (
	errStopped = errors.New("the bot was stopped")
	errSilent  = errors.New("the server has stopped answering")
)

// Join connects the bots one by one. If one cannot connect, all leave. They
// play until Close, whatever becomes of ctx.
func Join(ctx context.Context, config Config) (*Swarm, error) {
	playing, stop := context.WithCancel(context.Background())
	s := &Swarm{stop: stop, done: make(chan struct{})}
	s.patience = longestSilence + config.Link.RTT + config.Link.Jitter
	// A few loops share the bots. Short of CPU, they run fewer frames, where a goroutine for each bot
	// would starve the network's goroutines.
	loops := make([]chan *bot, max(1, runtime.GOMAXPROCS(0)/2))
	for i := range loops {
		loops[i] = make(chan *bot, config.Count)
		s.playing.Go(func() { s.loop(playing, loops[i], time.Second/time.Duration(cmp.Or(config.FPS, 60))) })
	}
	go func() {
		s.playing.Wait()
		close(s.done)
	}()
	for i := range config.Count {
		b, err := dial(ctx, config, i)
		if err != nil {
			s.Close()
			return nil, fmt.Errorf("bot %d of %d: %w", i+1, config.Count, err)
		}
		// Where the first had to fall back, the rest need not wait to find that out.
		config.Dial.Transport = b.conn.Transport()
		s.bots = append(s.bots, b)
		loops[i%len(loops)] <- b
	}
	s.complete.Store(true)
	return s, nil
}

// loop plays the bots that arrive, until all have come and gone or ctx is done.
func (s *Swarm) loop(ctx context.Context, arrivals <-chan *bot, frame time.Duration) {
	frames := time.NewTicker(joiningFrame)
	defer frames.Stop()
	var bots []*bot
	for joining := true; joining || len(bots) > 0; {
		select {
		case <-frames.C:
		case <-ctx.Done():
		}
		// Read first, so that no bot can arrive unseen after the last look.
		complete, stopped := s.complete.Load(), ctx.Err() != nil
		for len(arrivals) > 0 {
			bots = append(bots, <-arrivals)
		}
		if joining && (complete || stopped) {
			joining = false
			frames.Reset(frame)
		}
		bots = slices.DeleteFunc(bots, func(b *bot) bool {
			err := errStopped
			if !stopped {
				err = b.update()
			}
			if err != nil {
				s.playing.Go(func() { b.leave(err) })
			}
			return err != nil
		})
	}
}

// CheckServer waits until every bot has heard from the server again, or has been
// disconnected for not hearing. A killed server says no farewell, so until their
// idle timeout its bots look connected.
func (s *Swarm) CheckServer() {
	for _, b := range s.bots {
		b.expectPacket(s.patience)
	}
	for slices.ContainsFunc(s.bots, (*bot).expectsPacket) {
		time.Sleep(10 * time.Millisecond)
	}
}

// Reports returns one for each bot.
func (s *Swarm) Reports() []Report {
	reports := make([]Report, len(s.bots))
	for i, b := range s.bots {
		reports[i] = b.snapshot()
	}
	return reports
}

// Done is closed once no bot is left.
func (s *Swarm) Done() <-chan struct{} { return s.done }

// Close makes the bots leave, and waits until the server has been told.
func (s *Swarm) Close() {
	s.stop()
	s.playing.Wait()
}
