package online

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/session"
	"github.com/surefoot-go/surefoot/systems"
)

// The link's systems, for ecs.Before and ecs.After.
const (
	// DialSystem begins and completes dials, just before systems.ClientReceive.
	DialSystem = "online.dial"
	// WatchSystem notes that the client has joined or lost its server, just before systems.ClientStatus.
	WatchSystem = "online.watch"
)

// The wait between dials doubles from firstRetry to slowestRetry.
const firstRetry, slowestRetry = 500 * time.Millisecond, 4 * time.Second

// Link is the plugin that keeps an app's *systems.Client connected. Keep the pointer.
// Its fields are read at each dial, and only the app's goroutine may use it.
type Link struct {
	// Address and Transport are the arguments of transport.Dial. In a browser, Address defaults to the
	// page's own server.
	Address   string
	Transport transport.DialConfig
	// Dial, if set, takes the place of transport.Dial, as for a simlink.Network. It must not block.
	Dial func() (net.Conn, error)
	// Lag, if set, adds these faults to each connection, to try the game on a bad network.
	Lag *simlink.Conditions
	// Manual makes the link wait for Join. By default it joins in the app's first frame.
	Manual bool

	app    *ecs.App
	client *systems.Client
	status Status
	now    time.Duration
	// lastFrame is when Frame last ran.
	lastFrame time.Time
	// hasOwnClock says that the game has called the app's Update outside Frame.
	// The page then runs no frames, whose time the game would count again.
	inFrame, hasOwnClock bool
	// wanted says that the link is playing or trying to, and suspended that Resume is to Join.
	wanted, suspended bool
	retryAt, retry    time.Duration

	// While a dial is under way, dialed will bring its result and cancel hastens it.
	dialed chan dialResult
	cancel context.CancelFunc
	// conn is the open connection, and lagged is its wrapper if there is Lag.
	conn   net.Conn
	lagged *simlink.Link
}

type dialResult struct {
	conn net.Conn
	err  error
}

// Build implements ecs.Plugin.
func (l *Link) Build(app *ecs.App) error {
	if l.app != nil {
		return errors.New("this Link already belongs to an app")
	}
	if l.client = systems.ClientOf(app); l.client == nil || l.client.Conn != nil {
		return errors.New("it needs a *systems.Client that has no Conn")
	}
	if l.Lag != nil {
		if err := l.Lag.Validate(); err != nil {
			return err
		}
	}
	l.app, l.status = app, Status{State: Offline}
	app.AtStart(func() error {
		l.attachToPage()
		if !l.Manual {
			l.Join()
		}
		return nil
	})
	return errors.Join(
		app.AddSystem(ecs.Receive, DialSystem, l.dial, ecs.Before(systems.ClientReceive)),
		app.AddSystem(ecs.Send, WatchSystem, l.watch, ecs.After(systems.ClientDespawn), ecs.Before(systems.ClientStatus)),
	)
}

// Status returns how the link stands now.
func (l *Link) Status() Status { return cmp.Or(l.status, Status{State: Offline}) }

// Lagged returns the simulated link over the open connection, to change its faults
// during play. It is nil without Lag, and between connections.
func (l *Link) Lagged() *simlink.Link { return l.lagged }

// Join leaves any server, and joins the server at Address with the client's Token.
func (l *Link) Join() {
	l.stop(session.Goodbye)
	l.wanted, l.retry, l.retryAt = true, 0, 0
	l.set(Status{State: Connecting, Title: "Connecting"})
}

// Leave says goodbye to the server, and stops dialling.
func (l *Link) Leave() {
	l.stop(session.Goodbye)
	l.set(Status{State: Offline})
}

// Suspend is Leave for a game that may come back, such as a page in the browser's history.
// It says no goodbye, so a server with a keeper holds the character for its Grace.
func (l *Link) Suspend() {
	if l.wanted {
		l.stop("the game was suspended")
		l.suspended = true
		l.set(Status{State: Offline})
	}
}

// Resume joins again after Suspend. It does nothing at any other time.
func (l *Link) Resume() {
	if l.suspended {
		l.Join()
	}
}

// Close is Leave for a program that is about to exit. It waits up to 2 s for the server to hear.
func (l *Link) Close() {
	conn, _ := l.conn.(*transport.Conn)
	l.Leave()
	if conn != nil {
		<-conn.Done()
	}
}

// Frame updates the app by the real time since the last Frame. A game that calls it in
// place of the app's Update stays connected in a hidden tab, where the page calls it instead.
func (l *Link) Frame() error {
	now := time.Now()
	dt := now.Sub(cmp.Or(l.lastFrame, now))
	l.lastFrame, l.inFrame = now, true
	err := l.app.Update(dt)
	l.inFrame = false
	return err
}

// CentreStick lets go of the stick, the rise and the jump button of the client's character.
// A page calls it in a hidden tab, which is not told that keys come up.
func (l *Link) CentreStick() {
	if own, ok := l.client.Character(); ok {
		input := ecs.Get[components.Input](l.app, own)
		input.Stick, input.Rise, input.JumpHeld = mgl64.Vec2{}, 0, false
	}
}

func (l *Link) set(status Status) {
	if l.app == nil {
		panic("online: this Link is not part of an app: list it in ecs.New")
	}
	if status != l.status {
		l.status = status
		ecs.Emit(l.app, ecs.Entity{}, status)
	}
}

// stop ends any dial and any connection.
func (l *Link) stop(reason string) {
	if l.dialed != nil {
		l.cancel()
	}
	if l.conn != nil {
		l.client.Close(reason)
	}
	l.wanted, l.suspended = false, false
	l.dialed, l.conn, l.lagged = nil, nil, nil
}

func (l *Link) dial(dt time.Duration) error {
	l.now += dt
	l.hasOwnClock = !l.inFrame
	switch {
	case l.dialed != nil:
		select {
		case result := <-l.dialed:
			l.cancel()
			l.dialed = nil
			l.connect(result.conn, result.err)
		default:
		}
	case !l.wanted || l.conn != nil || l.now < l.retryAt:
	case l.Dial != nil:
		l.connect(l.Dial())
	default:
		l.dialInBackground()
	}
	return nil
}

func (l *Link) dialInBackground() {
	ctx, cancel := context.WithCancel(context.Background())
	address, config, dialed := cmp.Or(l.Address, pageOrigin()), l.Transport, make(chan dialResult)
	l.dialed, l.cancel = dialed, cancel
	go func() {
		conn, err := transport.Dial(ctx, address, config)
		select {
		case dialed <- dialResult{conn, err}:
		case <-ctx.Done():
			if err == nil {
				conn.Close(session.Goodbye)
			}
		}
	}()
}

// connect takes the result of a dial.
func (l *Link) connect(conn net.Conn, err error) {
	if err != nil {
		l.fail(err)
		return
	}
	l.conn = conn
	if l.Lag != nil {
		l.lagged, err = simlink.Wrap(conn, *l.Lag, uint64(l.now), func() time.Duration { return l.now })
		conn = l.lagged
	}
	if err == nil {
		err = l.client.Connect(conn)
	}
	if err != nil {
		// The game's own settings are at fault, so another dial would end the same way.
		l.conn.Close(session.Goodbye)
		l.stop(session.Goodbye)
		l.set(Status{State: Refused, Title: "The game cannot connect", Detail: strings.TrimSpace(sentence(err.Error())), Cause: err.Error()})
	}
}

func (l *Link) watch(time.Duration) error {
	switch {
	case l.conn == nil:
	case l.client.Err() != nil:
		l.client.Close("") // so that Update does not report the end
		l.conn, l.lagged = nil, nil
		l.fail(l.client.Err())
	case l.client.Joined() && l.status.State != Playing:
		playing := Status{State: Playing}
		if conn, ok := l.conn.(*transport.Conn); ok {
			playing.Transport = string(conn.Transport())
		}
		l.retry = 0
		l.set(playing)
	}
	return nil
}

// fail says why a dial or a connection ended, and plans the next dial.
func (l *Link) fail(cause error) {
	l.set(explain(cause, l.status))
	l.wanted = l.status.State != Outdated && l.status.State != Kicked
	l.retry = min(max(2*l.retry, firstRetry), slowestRetry)
	// Up to a quarter comes off the wait, by the client's own clock, so that
	// the players of a server that restarts do not all dial at once.
	const spread = 0x9e3779b97f4a7c15
	l.retryAt = l.now + l.retry - time.Duration(uint64(l.now)*spread%uint64(l.retry/4))
}
