package systems

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/pace"
	"github.com/surefoot-go/surefoot/internal/replica"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

// Client is the plugin that makes an app a player or spectator of a server.
// Keep the pointer: its methods are how a game finds its character.
//
// When the connection ends, the server's entities are despawned and Update
// returns an error, once, that wraps a *net.ClosedError. The app can go on, and
// Connect again.
type Client struct {
	// Conn is the connection to start with. With none, the client waits for Connect.
	Conn net.Conn
	// Token is handed to Server.Admit. It takes up to 4 KiB.
	Token string
	// LoadLevel gives the level that Server.ChangeLevel named, where the client
	// has another. Without it, such a client is refused or disconnected.
	LoadLevel func(name string) (*collision.Level, error)
	// SendRate is the most packets a second that moves wait for, from 10 to 240. Default 60.
	SendRate int
	// Smoothing is the time in which a correction's drawn offset falls to a third. Default 80 ms.
	Smoothing time.Duration
	// SnapDistance is the size of correction that is not smoothed. Default 4 m.
	SnapDistance float64
	// IdleTimeout is how long the server may send nothing. Default 30 s.
	IdleTimeout time.Duration
	// Logger hears of connections and of desyncs. By default nobody does.
	Logger *slog.Logger

	// These can be changed at any time, to see what each does.
	NoCombining bool
	NoSmoothing bool
	// NoPrediction draws the client's own character where its last acknowledged
	// move left it, as a game with no prediction would.
	NoPrediction bool

	core                             *core
	log                              *slog.Logger
	sendInterval, smoothing, timeout time.Duration
	snapDistance                     float64

	session
	// faults are the game's mistakes in this frame, which its last system returns.
	faults   error
	entities []*remoteEntity
	byID     map[components.NetID]*remoteEntity

	reader       net.BitReader
	writer, body net.BitWriter
	coder        wire.MoveCoder
	incoming     wire.Correction
	control      wire.Control
	announcement wire.Announcement
	event        wire.Payload
}

// session is all that a new connection starts afresh.
type session struct {
	link
	welcomed bool
	// ended is why the connection did, and reported whether Update has said so.
	ended    error
	reported bool

	receiver replica.Receiver
	playout  pace.Playout
	// snapshot and serverTime are those of the newest snapshot.
	snapshot   int64
	serverTime time.Duration
	hasAck     bool
	ackDue     bool
	// sendCredit is the time since the last packet was due.
	sendCredit time.Duration
	// allowance keeps reports within reportRate, a share of what the server takes.
	allowance  pace.Allowance
	reportRate float64

	owner *owner
}

// LevelChanged tells a client's game that another level is in play. Movement.Level has no Name.
type LevelChanged struct{ Name string }

// Build implements ecs.Plugin.
func (c *Client) Build(app *ecs.App) error {
	if c.core != nil {
		return errors.New("this Client already belongs to an app")
	}
	rate := cmp.Or(c.SendRate, 60)
	c.smoothing, c.timeout = cmp.Or(c.Smoothing, 80*time.Millisecond), cmp.Or(c.IdleTimeout, defaultSilence)
	c.snapDistance, c.log = cmp.Or(c.SnapDistance, 4), cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	err := errors.Join(
		within("SendRate", rate, 10, 240),
		within("Smoothing", c.smoothing, time.Millisecond, 10*time.Second),
		within("SnapDistance", c.snapDistance, 0, worldRadius),
		within("IdleTimeout", c.timeout, time.Millisecond, maxSilence),
		c.checkToken(),
	)
	if err != nil {
		return err
	}
	c.core, c.sendInterval, c.byID = coreOf(app), time.Second/time.Duration(rate), map[components.NetID]*remoteEntity{}
	c.core.client = c
	c.core.whenStarted(func() {
		size := len(c.core.types.Spawn)
		c.coder, c.incoming.State, c.control.State = c.core.moves.coder(), make([]byte, size), make([]byte, size)
		if c.Conn != nil {
			c.greet(c.Conn)
		}
	})
	return errors.Join(
		app.AddSystem(ecs.Receive, "client.receive", c.receive),
		app.AddSystem(ecs.Receive, "client.reconcile", c.reconcile, ecs.After("client.receive")),
		app.AddSystem(ecs.Simulate, "client.predict", c.predict),
		app.AddSystem(ecs.Simulate, "client.smooth", c.smooth, ecs.After("client.predict")),
		app.AddSystem(ecs.Simulate, "client.interpolate", c.interpolate, ecs.After("client.smooth")),
		app.AddSystem(ecs.Send, "client.send", c.sendReport),
		app.AddSystem(ecs.Send, "client.despawn", c.despawn, ecs.After("client.send")),
		app.AddSystem(ecs.Send, "client.status", c.reportEnd, ecs.After("client.despawn")),
	)
}

func (c *Client) checkToken() error {
	return within("the length of Token", len(c.Token), 0, wire.MaxToken)
}

// Connect joins a server, with Token as it is now. It closes any earlier connection.
func (c *Client) Connect(conn net.Conn) error {
	switch {
	case c.core == nil || c.core.move == nil:
		return errors.New("connecting: this Client is not part of a started app")
	case conn == nil:
		return errors.New("connecting: the connection is nil")
	}
	if err := c.checkToken(); err != nil {
		return fmt.Errorf("connecting: %w", err)
	}
	c.Close("moved to another connection")
	c.greet(conn)
	return nil
}

func (c *Client) greet(conn net.Conn) {
	c.session = session{link: link{conn: conn, stats: Stats{Addr: conn.RemoteAddr()}}}
	hello := wire.Hello{Version: wire.Version, Token: c.Token, LevelHash: c.core.firstLevel.Hash(), LoadsLevels: c.LoadLevel != nil, Facts: c.core.facts}
	hello.Write(&c.writer)
	c.send(&c.writer, Reliable)
}

// Close leaves the server, and tells it why. Update does not report it.
func (c *Client) Close(reason string) {
	if c.connected() {
		c.hangUp(reason)
	}
	c.reported = true
}

func (c *Client) connected() bool { return c.conn != nil && c.ended == nil }

func (c *Client) hangUp(reason string) {
	c.conn.Close(reason)
	c.end(&net.ClosedError{Reason: reason})
}

func (c *Client) end(cause error) {
	c.ended, c.owner = cause, nil
	c.log.Info("disconnected", "reason", cause.Error())
	for _, r := range c.entities {
		c.doom(r)
	}
}

func (c *Client) reportEnd(time.Duration) error {
	faults := c.faults
	c.faults = nil
	if c.ended == nil || c.reported {
		return faults
	}
	c.reported = true
	return errors.Join(fmt.Errorf("connection %w", c.ended), faults)
}

// Joined reports whether the server has admitted the client, and it is still connected.
func (c *Client) Joined() bool { return c.welcomed && c.connected() }

// Err returns why the connection ended, or nil.
func (c *Client) Err() error { return c.ended }

// Character returns the character that the client controls, once it has one.
func (c *Client) Character() (ecs.Entity, bool) {
	if !c.controlling() {
		return ecs.Entity{}, false
	}
	return c.owner.entity, true
}

// controlling allows for a game that removes the entity from the world by itself.
func (c *Client) controlling() bool { return c.owner != nil && ecs.Alive(c.core.app, c.owner.entity) }

// Stats returns the statistics of the current or last connection.
func (c *Client) Stats() Stats {
	stats := c.stats
	stats.ProxyDelay = c.playout.Delay()
	return stats
}

// Time returns the world time at which to draw the level's bodies: the client's
// own character's, or ProxyTime if it has none.
func (c *Client) Time() time.Duration {
	if c.controlling() {
		return c.core.clockOf(c.owner.entity).World
	}
	return c.ProxyTime()
}

// ProxyTime returns the server time at which proxies are shown.
func (c *Client) ProxyTime() time.Duration { return c.playout.Time() }

// Level returns the level as it is at Time, for queries.
func (c *Client) Level() collision.Moment { return c.LevelAt(c.Time()) }

// LevelAt returns the level as it is at a world time.
func (c *Client) LevelAt(t time.Duration) collision.Moment {
	if c.core == nil {
		panic("systems: this Client is not part of an app: list it in ecs.New")
	}
	return c.core.level.At(t, c.core.switches)
}
