package systems

import (
	"cmp"
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/authority"
	"github.com/surefoot-go/surefoot/internal/netcode/link"
	"github.com/surefoot-go/surefoot/internal/netcode/pace"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/interest"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/valid"
	"github.com/surefoot-go/surefoot/net"
)

// The defaults of Server.SnapshotRate, Limits.Clients and Limits.HandshakeTimeout.
const (
	DefaultSnapshotRate     = 20
	DefaultClients          = 1024
	DefaultHandshakeTimeout = 10 * time.Second
)

// Server is the plugin that makes an app the authority. Keep the pointer: its
// methods are how a game runs its match. Set its fields before the app is built.
type Server struct {
	// Listener brings clients. With none, the app plays offline.
	Listener net.Listener
	// Admit decides on a client before any entity exists for it. An error
	// refuses it with that text. By default all are admitted, at the origin.
	// A client that it accepts ends in the event Left or NeverJoined. To decide
	// in a later tick, return ErrPending.
	Admit func(Applicant) (Admission, error)
	// SnapshotRate is how often proxies are sent, from 1 to 60 a second. Default 20.
	SnapshotRate int
	// Interest limits what each client is sent. By default it is sent everything.
	Interest Interest
	Limits   Limits
	// Hosted is for a server whose own player watches: components.Shown of
	// clients' characters is then interpolated between ticks, at ProxyTime. A server
	// with a Listener and without Hosted is dedicated, and skips the ecs.Draw phase.
	Hosted bool
	// Workers is how many goroutines share a tick. The results are the same for
	// any number. With more than one, steps and input codecs run for several
	// characters at once, several connections are used at once, and Close ends
	// the goroutines. Default 1.
	Workers int
	// Seed starts each character's random source.
	Seed uint64
	// Logger hears of joins, refusals and departures. By default nobody does.
	Logger Logger

	core       *core
	log        Logger
	limits     Limits
	peerLimits link.Limits

	tick authority.Tick
	// frame is the whole length of the last Update, and realTime the sum of all.
	frame, realTime time.Duration

	connections []*connection
	byClient    map[components.ClientID]*connection
	lastClient  components.ClientID
	// pending are the connections about which Admit has yet to decide.
	pending []*connection
	// ended sums the counts of connections that are gone.
	ended Stats
	// closedFor is what clients are told once Close has been called.
	closedFor string

	entities   []*netEntity
	characters []*authority.Character
	byID       map[components.NetID]*netEntity
	byEntity   map[ecs.Entity]*netEntity
	lastID     components.NetID
	// despawnedPieces wait for the Send phase. Pieces of scenery are not among entities.
	despawnedPieces []*netEntity

	roster interest.Roster
	// viewers are the clients that this tick sends a snapshot, and drawn is memory for RewindFor.
	viewers []*connection
	drawn   replica.Replica
	extents extents

	workers
	// stepping is set while workers run steps. unchecked is what they left for check.
	stepping  bool
	unchecked []*batch
	// authority is for all that is done to characters outside the workers' jobs. It fills outbox.
	authority authority.Worker
	outbox    authority.Outbox
	// faults wait for the end of the frame, so that one character's stops nothing for others.
	faults error
}

// Limits bound what clients can cost a server. The transport has its own.
type Limits struct {
	// Clients counts connections, joined or not. Default 1,024.
	Clients int
	// HandshakeTimeout is the time from connecting to joining. Default 10 s.
	HandshakeTimeout time.Duration
	// IdleTimeout is how long a client may send nothing. Default 30 s.
	IdleTimeout time.Duration
	// PacketRate is a client's packets a second, with a burst of twice that, or of what a silence has held
	// up. A packet of over 256 bytes counts as several. Default 1,000.
	PacketRate int
	// MovesPerTick is how many of one client's moves a tick runs. Default 64.
	MovesPerTick int
	// EffectWait is the longest that an acknowledged effect waits for its owner,
	// from 1 ms to 5 s. An owner whose round trip is longer is corrected. Default 500 ms.
	EffectWait time.Duration
	// Patience is how long the server waits for a client whose connection stalls, beyond the
	// 0.25 s that it always waits. A stall within it costs no move and no correction. A client
	// regains 1 s of it in 20 s. It is from 1 ms to 2 s, or NoPatience. Default 1 s.
	Patience time.Duration
	// Bandwidth is the most bytes a second of one client's snapshots, with 56 for
	// each packet's headers, from 2,000 to 1,000,000. Far entities take turns to fit
	// it, and it backs off on a link that cannot carry it. Default 64,000, or one
	// full datagram a snapshot if that is more.
	Bandwidth int
}

// NoPatience is a Limits.Patience of zero: any gap of over 0.25 s in a client's packets costs its moves.
const NoPatience time.Duration = -1

// Build implements ecs.Plugin.
func (s *Server) Build(app *ecs.App) error {
	if s.core != nil {
		return errors.New("this Server already belongs to an app")
	}
	if err := s.configure(); err != nil {
		return err
	}
	s.core = coreOf(app)
	s.core.serving = s
	ecs.Resource[world.Screens](app).Deck = s.deckOnScreen
	s.core.whenStarted(s.start)
	app.DrawIf(s.draws)
	return errors.Join(
		app.AddSystem(ecs.Receive, ServerReceive, s.receive),
		app.AddSystem(ecs.Simulate, ServerMove, s.move),
		app.AddSystem(ecs.Simulate, ServerCheck, s.check, ecs.RightAfter(ServerMove)),
		app.AddSystem(ecs.Simulate, ServerInterpolate, s.interpolate, ecs.After(ServerCheck)),
		app.AddSystem(ecs.Send, ServerDespawn, s.despawnAbandoned),
		app.AddSystem(ecs.Send, ServerCorrect, s.correct, ecs.After(ServerDespawn)),
		app.AddSystem(ecs.Send, ServerReplicate, s.replicate, ecs.After(ServerCorrect)),
		app.AddSystem(ecs.Send, ServerShow, s.show, ecs.After(ServerReplicate)),
		app.AddSystem(ecs.Send, ServerFaults, s.reportFaults, ecs.After(ServerShow)),
	)
}

func (s *Server) start() {
	s.byClient = map[components.ClientID]*connection{}
	s.byID = map[components.NetID]*netEntity{}
	s.byEntity = map[ecs.Entity]*netEntity{}
	s.roster.Attach(s.core.store, &s.core.world, pace.LongestStall(s.limits.Patience))
	s.authority = authority.Worker{Runner: s.core.store.Runner, Tick: &s.tick, Out: &s.outbox, Hooks: plugins{s.core.move}}
	s.core.store.Foresee = s.foresee
	s.startWorkers(cmp.Or(s.Workers, 1))
}

func (s *Server) reportFaults(time.Duration) error {
	faults := s.faults
	s.faults = nil
	return faults
}

func (s *Server) configure() error {
	l, rate := s.Limits, cmp.Or(s.SnapshotRate, DefaultSnapshotRate)
	s.limits = Limits{
		Clients:          cmp.Or(l.Clients, DefaultClients),
		HandshakeTimeout: cmp.Or(l.HandshakeTimeout, DefaultHandshakeTimeout),
		IdleTimeout:      cmp.Or(l.IdleTimeout, defaultSilence),
		PacketRate:       cmp.Or(l.PacketRate, 1000),
		MovesPerTick:     cmp.Or(l.MovesPerTick, 64),
		Bandwidth:        cmp.Or(l.Bandwidth, max(64000, rate*(net.MaxDatagram+interest.PacketOverhead))),
		EffectWait:       cmp.Or(l.EffectWait, 500*time.Millisecond),
	}
	var badPatience error
	if l.Patience != NoPatience {
		s.limits.Patience = cmp.Or(l.Patience, time.Second)
		badPatience = valid.Range("Limits.Patience", s.limits.Patience, time.Millisecond, pace.MaxPatience)
	}
	err := errors.Join(
		valid.Range("SnapshotRate", rate, 1, 60),
		valid.Range("Workers", s.Workers, 0, 256),
		valid.Range("Limits.Clients", s.limits.Clients, 1, 1<<20),
		valid.Range("Limits.HandshakeTimeout", s.limits.HandshakeTimeout, time.Millisecond, time.Hour),
		valid.Range("Limits.IdleTimeout", s.limits.IdleTimeout, time.Millisecond, maxSilence),
		valid.Range("Limits.PacketRate", s.limits.PacketRate, 128, wire.MaxPacketRate),
		valid.Range("Limits.MovesPerTick", s.limits.MovesPerTick, 1, authority.MaxQueuedMoves),
		valid.Range("Limits.Bandwidth", s.limits.Bandwidth, 2000, 1_000_000),
		valid.Range("Limits.EffectWait", s.limits.EffectWait, time.Millisecond, 5*time.Second),
		badPatience,
		validateInterest(&s.Interest),
	)
	if err != nil {
		return err
	}
	s.log = orDiscard(s.Logger)
	s.roster.Start(time.Second/time.Duration(rate), s.limits.Bandwidth)
	s.tick = authority.Tick{MaxMoves: s.limits.MovesPerTick, SnapshotInterval: s.roster.Cadence.Interval, Patience: s.limits.Patience}
	s.peerLimits = link.Limits{HandshakeTimeout: s.limits.HandshakeTimeout, IdleTimeout: s.limits.IdleTimeout, PacketRate: s.limits.PacketRate}
	return nil
}

const (
	defaultSilence = 30 * time.Second
	// maxSilence is less than any counter on the wire takes to go half way round.
	maxSilence = 2 * time.Minute
)

// Time returns the server's time, which is the world's. It starts at zero.
func (s *Server) Time() time.Duration { return s.tick.Time() }

var (
	errNoApp   = errors.New("this Server is not part of a started app")
	errLocked  = errors.New("the world is locked by a query or a move: do it from an event handler, or after the query")
	errInAMove = errors.New("a step or hook cannot do that: change the Move that it was given, or emit an event")
)

// ready says why the game cannot call the server now, if it cannot.
func (s *Server) ready() error {
	switch {
	case s.core == nil || s.core.move == nil:
		return errNoApp
	case s.stepping || s.core.store.Runner.Busy:
		return errInAMove
	}
	return s.core.app.Err()
}

// readyToAdd is ready, for a call that adds entities or components.
func (s *Server) readyToAdd() error {
	err := s.ready()
	if err == nil && s.core.store.ECS.IsLocked() {
		return errLocked
	}
	return err
}
