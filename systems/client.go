package systems

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/link"
	"github.com/surefoot-go/surefoot/internal/netcode/predict"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/proxy"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/valid"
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
	// LoadLevel loads a level by the name given to Server.ChangeLevel, when the client has a different
	// level. Without LoadLevel, such a client is refused or disconnected.
	LoadLevel func(name string) (*collision.Level, error)
	// SendRate is how many packets of moves the client sends a second, from 10 to 240. A sealed move is
	// sent at once, whatever the rate. Default 60.
	SendRate int
	// Smoothing is the time in which a correction's drawn offset falls to a third. Default 80 ms.
	Smoothing time.Duration
	// SnapDistance is the size of correction that is not smoothed. Default 4 m.
	SnapDistance float64
	// IdleTimeout is how long the server may send nothing. Default 30 s.
	IdleTimeout time.Duration
	// Logger hears of connections and of desyncs. By default nobody does.
	Logger Logger

	// These can be changed at any time, to see what each does.
	NoCombining bool
	NoSmoothing bool
	// NoPrediction draws the client's own character where its last acknowledged
	// move left it, as a game with no prediction would.
	NoPrediction bool

	core                  *core
	log                   Logger
	sendInterval, timeout time.Duration
	stages                *ecs.Schedule[predictStage, stageFunc]
	proxies               proxy.Set
	// faults are the game's mistakes in this frame, which its last system returns.
	faults error
	session

	// These are memory for reading packets.
	reader       net.BitReader
	correction   wire.Correction
	control      wire.Control
	announcement wire.Announcement
}

// session is all that a new connection starts afresh.
type session struct {
	link     link.Link
	sender   predict.Sender
	welcomed bool
	// owner is nil while the client has no character.
	owner *predict.Owner
	// ended is why the connection ended, and reported is whether Update has said so.
	ended    error
	reported bool
	// inferences are yet to be checked, oldest first.
	inferences []inference
	// inferredAt has the time of each proxy's newest inference, which alone counts.
	inferredAt map[ecs.Entity]time.Duration
}

// Build implements ecs.Plugin.
func (c *Client) Build(app *ecs.App) error {
	if c.core != nil {
		return errors.New("this Client already belongs to an app")
	}
	if err := c.configure(); err != nil {
		return err
	}
	c.core = coreOf(app)
	c.core.client = c
	c.core.catalog.Uplink = &c.link
	c.core.whenStarted(c.start)
	return errors.Join(
		app.AddSystem(ecs.Receive, ClientReceive, c.receive),
		app.AddSystem(ecs.Receive, ClientReconcile, c.reconcile, ecs.After(ClientReceive)),
		app.AddSystem(ecs.Simulate, ClientPredict, c.predict),
		app.AddSystem(ecs.Simulate, ClientSmooth, c.smooth, ecs.After(ClientPredict)),
		app.AddSystem(ecs.Simulate, ClientInterpolate, c.interpolate, ecs.After(ClientSmooth)),
		app.AddSystem(ecs.Send, ClientSend, c.send),
		app.AddSystem(ecs.Send, ClientDespawn, c.despawn, ecs.After(ClientSend)),
		app.AddSystem(ecs.Send, ClientStatus, c.reportStatus, ecs.After(ClientDespawn)),
		c.addPredictStages(app),
	)
}

func (c *Client) configure() error {
	rate := cmp.Or(c.SendRate, 60)
	smoother := proxy.Smoother{Time: cmp.Or(c.Smoothing, 80*time.Millisecond), SnapDistance: cmp.Or(c.SnapDistance, 4)}
	c.proxies.Smoother = smoother
	c.sendInterval = time.Second / time.Duration(rate)
	c.timeout = cmp.Or(c.IdleTimeout, defaultSilence)
	c.log = orDiscard(c.Logger)
	return errors.Join(
		valid.Range("SendRate", rate, 10, 240),
		valid.Range("Smoothing", smoother.Time, time.Millisecond, 10*time.Second),
		valid.Range("SnapDistance", smoother.SnapDistance, 0, world.Radius),
		valid.Range("IdleTimeout", c.timeout, time.Millisecond, maxSilence),
		c.checkToken(),
	)
}

func (c *Client) start() {
	c.proxies.NotesMissed = len(c.core.spans.Types) > 0
	c.proxies.Start(c.core.app, c.core.store, &c.core.world)
	if c.Conn != nil {
		c.greet(c.Conn)
	}
}

func (c *Client) checkToken() error {
	return valid.Range("the length of Token", len(c.Token), 0, wire.MaxToken)
}

// Connect joins a server, with Token as it is now. It closes any earlier connection.
func (c *Client) Connect(conn net.Conn) error {
	switch {
	case c.core == nil || c.core.move == nil:
		return errors.New("connecting: this Client is not part of a started app")
	case conn == nil:
		return errors.New("connecting: the connection is nil")
	}
	if err := errors.Join(c.core.app.Err(), c.checkToken()); err != nil {
		return fmt.Errorf("connecting: %w", err)
	}
	c.Close("moved to another connection")
	c.greet(conn)
	return nil
}

func (c *Client) greet(conn net.Conn) {
	c.session = session{link: link.New(conn), sender: predict.Sender{Interval: c.sendInterval}}
	c.proxies.Reset()
	var w net.BitWriter
	hello := c.hello()
	hello.Write(&w)
	c.link.SendReliable(&w)
}

func (c *Client) hello() wire.Hello {
	return wire.Hello{
		Version: wire.Version, Token: c.Token, Facts: c.core.catalog.Facts,
		LevelHash: c.core.world.First.Hash(), LoadsLevels: c.LoadLevel != nil,
	}
}

// Close leaves the server, tells it why, and runs the OnClose hooks. Update returns no error for this
// end of the connection.
func (c *Client) Close(reason string) {
	if c.connected() {
		if left := c.link.FlushMessages(); left > 0 {
			c.log.Warn("messages were still waiting, and are dropped", "messages", left)
		}
		c.hangUp(reason)
	}
	c.reported = true
	c.core.runCloseHooks()
}

func (c *Client) connected() bool { return c.link.Conn != nil && c.ended == nil }

func (c *Client) hangUp(reason string) {
	c.link.Conn.Close(reason)
	c.end(&net.ClosedError{Reason: reason})
}

func (c *Client) end(cause error) {
	c.ended = cause
	c.owner = nil
	c.log.Info("disconnected", "reason", cause.Error())
	c.proxies.DespawnAll()
	c.deliverNotices()
}

func (c *Client) reportStatus(time.Duration) error {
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
