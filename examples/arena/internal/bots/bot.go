package bots

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/session"
	"github.com/surefoot-go/surefoot/systems"
	"github.com/surefoot-go/surefoot/ticket"
)

// bot is one real client.
type bot struct {
	config Config
	seed   uint64

	// mu guards the app and all that it touches.
	mu        sync.Mutex
	conn      *transport.Conn
	app       *ecs.App
	client    *systems.Client
	report    Report
	lastFrame time.Time
	// packetDue is when the bot gives up unless a packet has come, or zero.
	packetDue time.Time
	// moving brings the connection to the server that it has been sent to.
	moving chan dialed
	// address is the address of the bot's server. wayBack is the address of the server that sent the bot
	// on, until the bot has arrived.
	address, wayBack string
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
	b := &bot{config: config, address: config.Address, seed: config.Seed<<16 + uint64(i), report: Report{Name: nameOf(i), Causes: map[systems.Causes]int{}}}
	b.client = &systems.Client{Token: game.BotToken(b.report.Name)}
	var err error
	if config.TicketKey != nil {
		said := ticket.Ticket{Player: "bot " + rand.Text(), Server: config.Address, Data: b.client.Token}
		if config.Players != "" {
			said.Player = fmt.Sprint(config.Players, "-", i+1)
		}
		if b.client.Token, err = ticket.Sign(config.TicketKey, said, time.Now()); err != nil {
			return nil, err
		}
	}
	if b.app, err = ecs.New(append(game.Plugins(), b.client, Brain{Client: b.client, Seed: b.seed})...); err != nil {
		return nil, err
	}
	ecs.On(b.app, func(_ ecs.Entity, c systems.Corrected) { b.report.Causes[c.Causes]++ })
	ecs.On(b.app, func(victim ecs.Entity, _ game.Hit) {
		if own, ok := b.client.Character(); ok && victim == own {
			b.report.Hits++
		}
	})

	ecs.On(b.app, func(_ ecs.Entity, moved session.Moved) { b.follow(moved.Address) })

	conn, err := transport.Dial(ctx, config.Address, config.Dial)
	if err != nil {
		return nil, err
	}
	if err := b.connect(conn); err != nil {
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
	// The old server may close before the new one answers.
	if err := b.app.Update(b.lastFrame.Sub(last)); err != nil && b.moving == nil && !b.turnBack() {
		return err
	}
	if b.moving == nil && b.client.Joined() {
		b.wayBack = ""
	}
	if err := b.finishMoving(false); err != nil {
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

// leave waits until the server has been told.
func (b *bot) leave(cause error) {
	b.mu.Lock()
	b.report.Err = cause
	_ = b.finishMoving(true) // only so that no connection is left open
	b.client.Close(session.Goodbye)
	b.mu.Unlock()
	b.conn.Close(session.Goodbye)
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
	report.Stats = b.client.Stats()
	report.Causes = maps.Clone(report.Causes)
	report.Connected = b.client.Joined()
	if report.Err == nil {
		report.Err = b.client.Err()
	}
	return report
}
