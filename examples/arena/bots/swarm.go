package bots

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/game"
	"github.com/surefoot-go/surefoot/net"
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
}

// Swarm is bots that play as real clients, each on a goroutine of its own.
type Swarm struct {
	bots    []*bot
	stop    context.CancelFunc
	playing sync.WaitGroup
	done    chan struct{}
}

// Report is how one bot has fared.
type Report struct {
	Name  string
	Score int
	Stats systems.Stats
	// Hits counts the attacks that took effect on it.
	Hits int
	// Causes counts its corrections by cause.
	Causes map[systems.Cause]int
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

// Join connects the bots one by one, and each starts to play at once. If one
// cannot connect, all leave. They play until Close, whatever becomes of ctx.
func Join(ctx context.Context, config Config) (*Swarm, error) {
	playing, stop := context.WithCancel(context.Background())
	s := &Swarm{stop: stop, done: make(chan struct{})}
	defer func() {
		go func() {
			s.playing.Wait()
			close(s.done)
		}()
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
		s.playing.Go(func() { b.play(playing, time.Second/time.Duration(cmp.Or(config.FPS, 60))) })
	}
	return s, nil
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

type bot struct {
	conn *transport.Conn

	// mu guards the app and all that it touches.
	mu     sync.Mutex
	app    *ecs.App
	client *systems.Client
	report Report
}

var names = []string{"Ibex", "Tahr", "Chamois", "Markhor", "Serow", "Goral", "Argali", "Bharal",
	"Takin", "Mouflon", "Urial", "Pika", "Marmot", "Vicuna", "Yak", "Gecko"}

func nameOf(i int) string {
	if i < len(names) {
		return names[i]
	}
	return fmt.Sprint(names[i%len(names)], " ", i/len(names)+1)
}

func dial(ctx context.Context, config Config, i int) (*bot, error) {
	b := &bot{report: Report{Name: nameOf(i), Causes: map[systems.Cause]int{}}}
	b.client = &systems.Client{Token: game.BotToken(b.report.Name)}
	seed := config.Seed<<16 + uint64(i)
	var err error
	if b.app, err = ecs.New(append(game.Plugins(), b.client, Brain{Client: b.client, Seed: seed})...); err != nil {
		return nil, err
	}
	ecs.On(b.app, func(_ ecs.Entity, c systems.Corrected) { b.report.Causes[c.Cause]++ })
	ecs.On(b.app, func(victim ecs.Entity, _ game.Hit) {
		if own, ok := b.client.Character(); ok && victim == own {
			b.report.Hits++
		}
	})

	if b.conn, err = transport.Dial(ctx, config.Address, config.Dial); err != nil {
		return nil, err
	}
	var conn net.Conn = b.conn
	if config.Link != (simlink.Conditions{}) {
		start := time.Now()
		conn, err = simlink.Wrap(conn, config.Link, seed, func() time.Duration { return time.Since(start) })
	}
	if err == nil {
		err = b.client.Connect(conn)
	}
	if err != nil {
		b.conn.Close("the bot could not start")
		return nil, err
	}
	return b, nil
}

func (b *bot) play(ctx context.Context, frame time.Duration) {
	frames := time.NewTicker(frame)
	defer frames.Stop()
	var err error
	for last := time.Now(); err == nil; {
		select {
		case <-ctx.Done():
			err = errors.New("the bot was stopped")
		case <-frames.C:
			now := time.Now()
			err, last = b.update(now.Sub(last)), now
		}
	}
	b.mu.Lock()
	b.report.Err = err
	b.client.Close(err.Error())
	b.mu.Unlock()
	b.conn.Close(err.Error())
	<-b.conn.Done()
}

func (b *bot) update(dt time.Duration) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.app.Update(dt)
}

func (b *bot) snapshot() Report {
	b.mu.Lock()
	defer b.mu.Unlock()
	character, _ := b.client.Character()
	if player := ecs.Get[game.Player](b.app, character); player != nil {
		b.report.Score = int(player.Score)
	}
	report := b.report
	report.Stats, report.Causes, report.Connected = b.client.Stats(), maps.Clone(report.Causes), b.client.Joined()
	if report.Err == nil {
		report.Err = b.client.Err()
	}
	return report
}
