package bots

import (
	"context"
	"time"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/net/transport"
)

type dialed struct {
	conn *transport.Conn
	err  error
}

// connect plays on a connection from now on.
func (b *bot) connect(raw *transport.Conn) (err error) {
	var conn net.Conn = watchedConn{raw, b}
	if b.config.Link != (simlink.Conditions{}) {
		start := time.Now()
		conn, err = simlink.Wrap(conn, b.config.Link, b.seed, func() time.Duration { return time.Since(start) })
	}
	if err == nil {
		err = b.client.Connect(conn)
	}
	if err != nil {
		raw.Close("the bot could not start")
		return err
	}
	b.conn = raw
	return nil
}

// follow goes to the server that the bot has been sent to.
func (b *bot) follow(address string) {
	if b.moving == nil {
		b.wayBack = b.address
		b.startMoving(address)
	}
}

// turnBack goes back to the server that sent the bot on, and reports false if it has no such server.
func (b *bot) turnBack() bool {
	if b.wayBack == "" {
		return false
	}
	b.startMoving(b.wayBack)
	b.wayBack = ""
	return true
}

// startMoving dials a server, while the other bots play on.
func (b *bot) startMoving(address string) {
	b.address = address
	result := make(chan dialed, 1)
	b.moving = result
	go func() {
		conn, err := transport.Dial(context.Background(), address, b.config.Dial)
		result <- dialed{conn, err}
	}()
}

// finishMoving takes up the new connection if it is there, or waits for it.
func (b *bot) finishMoving(wait bool) error {
	if b.moving == nil || !wait && len(b.moving) == 0 {
		return nil
	}
	got := <-b.moving
	b.moving = nil
	if got.err != nil {
		if !wait && b.turnBack() {
			return nil
		}
		return got.err
	}
	if b.wayBack != "" {
		b.report.Moved++
	}
	b.conn.Close("the bot was sent to another server")
	return b.connect(got.conn)
}
