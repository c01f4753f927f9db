package bots

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/systems"
)

// bot is one real client.
type bot struct {
	conn *transport.Conn

	// mu guards the app and all that it touches.
	mu        sync.Mutex
	app       *ecs.App
	client    *systems.Client
	report    Report
	lastFrame time.Time
	// packetDue is when the bot gives up unless a packet has come, or zero.
	packetDue time.Time
}

// watchedConn notes a bot's packets before its simulated link can lose them.
type watchedConn struct {
	net.Conn
	bot *bot
}

func (c watchedConn) Receive() (net.Packet, bool) {
	packet, ok := c.Conn.Receive()
	if ok {
		c.bot.packetDue = time.Time{}
	}
	return packet, ok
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
	var conn net.Conn = watchedConn{b.conn, b}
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
	b.lastFrame = time.Now()
	return b, nil
}

func (b *bot) update() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	last := b.lastFrame
	b.lastFrame = time.Now()
	if err := b.app.Update(b.lastFrame.Sub(last)); err != nil {
		return err
	}
	if !b.packetDue.IsZero() && b.lastFrame.After(b.packetDue) {
		return errSilent
	}
	return nil
}

func (b *bot) expectPacket(within time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.packetDue = time.Now().Add(within)
}

func (b *bot) expectsPacket() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return !b.packetDue.IsZero() && b.report.Err == nil
}

// leave waits until the server has been told why.
func (b *bot) leave(cause error) {
	b.mu.Lock()
	b.report.Err = cause
	b.client.Close(cause.Error())
	b.mu.Unlock()
	b.conn.Close(cause.Error())
	<-b.conn.Done()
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
