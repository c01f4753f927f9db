package systems

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

// Server is the plugin that makes an app the authority. Keep the pointer: its
// methods are how a game runs its match. Set its fields before the app is built.
type Server struct {
	// Listener brings clients. With none, the app plays offline.
	Listener net.Listener
	// Admit decides on a client before any entity exists for it. An error
	// refuses it with that text. By default all are admitted, at the origin.
	Admit func(Applicant) (Admission, error)
	// SnapshotRate is how often proxies are sent, from 1 to 60 a second. Default 20.
	SnapshotRate int
	// Interest limits what each client is sent. By default it is sent everything.
	Interest Interest
	Limits   Limits
	// Hosted is for a server whose own player watches: components.Shown of
	// clients' characters is then interpolated, as it is on a client.
	Hosted bool
	// Workers is how many goroutines share a tick. The results are the same for
	// any number. With more than one, steps and input codecs run for several
	// characters at once, several connections are used at once, and Close ends
	// the goroutines. Default 1.
	Workers int
	// Seed starts each character's random source.
	Seed uint64
	// Logger hears of joins, refusals and departures. By default nobody does.
	Logger *slog.Logger

	core     *core
	log      *slog.Logger
	limits   Limits
	interval time.Duration
	// now is the sum of frames, each at most maxFrame, and tick the last of them.
	// frame is that one's whole length.
	now, tick, frame time.Duration
	// real is the sum of whole frames.
	real time.Duration
	// closed is what clients are told once Close has been called.
	closed string
	// switchedAt is when the last door took effect.
	switchedAt time.Duration

	peers      []*peer
	byClient   map[components.ClientID]*peer
	lastClient components.ClientID
	// ended sums the counts of connections that are gone.
	ended Stats

	entities   []*netEntity
	byID       map[components.NetID]*netEntity
	byEntity   map[ecs.Entity]*netEntity
	lastID     components.NetID
	characters arche.Mask

	snapshots
	workers
	roster roster
	// stepping is set while workers run steps.
	stepping bool
	// faults wait for the end of the frame, so that one character's stops nothing for others.
	faults error

	writer     net.BitWriter
	packed     []byte
	correction wire.Correction
}

// Limits bound what clients can cost a server. The transport has its own.
type Limits struct {
	// Clients counts connections, joined or not. Default 1,024.
	Clients int
	// HandshakeTimeout is the time from connecting to joining. Default 10 s.
	HandshakeTimeout time.Duration
	// IdleTimeout is how long a client may send nothing. Default 30 s.
	IdleTimeout time.Duration
	// PacketRate is a client's packets a second, with a burst of twice that, or of
	// what a silence has held up. One of over 256 bytes counts for more. Default 1,000.
	PacketRate int
	// MovesPerTick is how many of one client's moves a tick runs. Default 64.
	MovesPerTick int
	// SnapshotBytes is the budget of one snapshot, from 64 to 1,100. Default 1,100.
	SnapshotBytes int
	// EffectWait is the longest that an acknowledged effect waits for its owner,
	// from 1 ms to 5 s. An owner whose round trip is longer is corrected. Default 500 ms.
	EffectWait time.Duration
}

// Applicant is a client that has passed the handshake and asks to join.
type Applicant struct {
	Client components.ClientID
	// Token is Client.Token. It is the client's word.
	Token string
	Addr  string
}

// Admission says how a client starts.
type Admission struct {
	Position mgl64.Vec3
	Yaw      float64
	// Spectator gives it no character. It watches from Position.
	Spectator bool
}

// Events on the server about clients. Their entity is the client's character, if any.
type (
	// Joined follows a client's admission and the spawning of its character.
	Joined struct{ Applicant }
	// Left follows the end of a joined client's connection. Its character is
	// despawned in the same frame, unless a handler calls Possess or Release on it.
	Left struct {
		Client components.ClientID
		// Reason may be the client's own text.
		Reason string
	}
	// ClockAbuse says that a client's clock keeps outrunning the server's, at
	// most once a second. The client gains nothing by it.
	ClockAbuse struct{ Client components.ClientID }
)

// Build implements ecs.Plugin.
func (s *Server) Build(app *ecs.App) error {
	if s.core != nil {
		return errors.New("this Server already belongs to an app")
	}
	if err := s.configure(); err != nil {
		return err
	}
	s.core = coreOf(app)
	s.core.server = s
	s.byClient, s.byID, s.byEntity = map[components.ClientID]*peer{}, map[components.NetID]*netEntity{}, map[ecs.Entity]*netEntity{}
	s.core.whenStarted(func() {
		s.packed = make([]byte, len(s.core.types.Spawn))
		s.roster.table.Format, s.roster.table.Interval = s.core.rows.Format, s.interval
		s.roster.owned = map[components.ClientID][]int32{}
		s.characters = arche.All(s.core.movement.state.component, s.core.shown)
		s.startWorkers(cmp.Or(s.Workers, 1))
	})
	return errors.Join(
		app.AddSystem(ecs.Receive, "server.receive", s.receive),
		app.AddSystem(ecs.Simulate, "server.move", s.move),
		app.AddSystem(ecs.Send, "server.despawn", s.announceDespawns),
		app.AddSystem(ecs.Send, "server.correct", s.correct, ecs.After("server.despawn")),
		app.AddSystem(ecs.Send, "server.replicate", s.replicate, ecs.After("server.correct")),
		app.AddSystem(ecs.Send, "server.show", s.show, ecs.After("server.replicate")),
		app.AddSystem(ecs.Send, "server.faults", s.reportFaults, ecs.After("server.show")),
	)
}

func (s *Server) reportFaults(time.Duration) (faults error) {
	faults, s.faults = s.faults, nil
	return faults
}

func (s *Server) configure() error {
	l := s.Limits
	s.limits = Limits{
		Clients:          cmp.Or(l.Clients, 1024),
		HandshakeTimeout: cmp.Or(l.HandshakeTimeout, 10*time.Second),
		IdleTimeout:      cmp.Or(l.IdleTimeout, defaultSilence),
		PacketRate:       cmp.Or(l.PacketRate, 1000),
		MovesPerTick:     cmp.Or(l.MovesPerTick, 64),
		SnapshotBytes:    cmp.Or(l.SnapshotBytes, net.MaxDatagram),
		EffectWait:       cmp.Or(l.EffectWait, 500*time.Millisecond),
	}
	rate := cmp.Or(s.SnapshotRate, 20)
	err := errors.Join(
		within("SnapshotRate", rate, 1, 60),
		within("Workers", s.Workers, 0, 256),
		within("Limits.Clients", s.limits.Clients, 1, 1<<20),
		within("Limits.HandshakeTimeout", s.limits.HandshakeTimeout, time.Millisecond, time.Hour),
		within("Limits.IdleTimeout", s.limits.IdleTimeout, time.Millisecond, maxSilence),
		within("Limits.PacketRate", s.limits.PacketRate, 128, wire.MaxPacketRate),
		within("Limits.MovesPerTick", s.limits.MovesPerTick, 1, maxQueuedMoves),
		within("Limits.SnapshotBytes", s.limits.SnapshotBytes, 64, net.MaxDatagram),
		within("Limits.EffectWait", s.limits.EffectWait, time.Millisecond, 5*time.Second),
		s.Interest.validate(),
	)
	if err == nil {
		s.interval, s.log = time.Second/time.Duration(rate), cmp.Or(s.Logger, slog.New(slog.DiscardHandler))
	}
	return err
}

const (
	defaultSilence = 30 * time.Second
	// maxSilence is less than any counter on the wire takes to go half way round.
	maxSilence = 2 * time.Minute
)

func within[T cmp.Ordered](name string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	return fmt.Errorf("%s is %v, want %v to %v", name, value, low, high)
}

// Time returns the server's time, which is the world's. It starts at zero.
func (s *Server) Time() time.Duration { return s.now.Truncate(wire.Unit) }
