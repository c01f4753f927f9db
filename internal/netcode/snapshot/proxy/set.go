// Package proxy keeps a client's copies of the server's entities. It reads
// snapshots, makes and removes entities, and says where each is drawn.
package proxy

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/pace"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/picture"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/pieces"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
	"github.com/surefoot-go/surefoot/net"
)

// Notice is something that the game is to be told of an entity.
type Notice struct {
	Entity ecs.Entity
	Kind   NoticeKind
	// Event is for Emitted, and From and To are for KindChanged.
	Event    wire.Payload
	From, To *catalog.Catalog
}

// NoticeKind says what has happened.
type NoticeKind uint8

// The kinds of notice.
const (
	Spawned NoticeKind = iota
	Despawned
	// Emitted is an event from one of a character's moves.
	Emitted
	// MissedEvents says that the client was not sent some earlier events: the character is new to it, or they were lost.
	MissedEvents
	KindChanged
)

// Set is all of the server's entities that one client knows.
type Set struct {
	Smoother Smoother
	// Notices wait here for the caller to deliver and clear.
	Notices []Notice
	// NotesMissed asks for notices of MissedEvents.
	NotesMissed bool

	app   *ecs.App
	store *mover.Store
	world *world.World

	entities []*remote
	byID     map[components.NetID]*remote
	// pieces are the scenery's entities by slot, and removedPieces those that the frame's end removes.
	pieces        []shownPiece
	pieceByID     map[components.NetID]ecs.Entity
	removedPieces []ecs.Entity
	sceneryCode   *sceneryCode
	stream
}

// stream is all that a new connection starts afresh.
type stream struct {
	client   components.ClientID
	receiver replica.Receiver
	playout  pace.Playout
	// serverTime is that of the newest snapshot.
	serverTime time.Duration
	// Sets are what the server has marked for the client's moves to collide with.
	Sets    world.History
	Scenery pieces.Receiver
	// own is the character that the client controls, if any.
	own   *remote
	shift deckShift
	// shownEdits are the edits that the last frame showed. It is nil until there has been one.
	shownEdits *world.Edits
}

// remote is one entity. It lasts while the client owns it or is sent it.
type remote struct {
	id components.NetID
	// entity is zero until the moment of its first snapshot is shown.
	entity ecs.Entity
	// kind is nil unless it has been made a character.
	kind *catalog.Catalog
	// despawning says that the game has been told, and that the frame's end removes it.
	despawning bool
	replica    *replica.Replica
	// next takes over from replica once its time comes. It is of another format.
	next *replica.Replica
	// format is that which its replicated components were last set by.
	format *replica.Format
	// ownerShown says that components.Owner matches the replica.
	ownerShown bool
	// keepUntil is the proxy time up to which it stays with nothing to show.
	keepUntil time.Duration

	mixer catalog.Mixer
	glide glide

	// last is how it was drawn in the previous frame, if drawn is set. guessed says
	// that this was past its newest sample, which came in lastSnapshot.
	last           picture.Seen
	drawn, guessed bool
	// height is that of its position in the previous frame, before smoothing.
	height       float64
	lastSnapshot int64
	viewed       viewedEvents
	// guess is for a thing that has been drawn past its newest sample.
	guess *guess
}

// Start readies the set for an app.
func (s *Set) Start(app *ecs.App, store *mover.Store, w *world.World) {
	s.app = app
	s.store = store
	s.world = w
	s.sceneryCode = ecs.Resource[sceneryCode](app)
	s.byID = map[components.NetID]*remote{}
	s.pieceByID = map[components.NetID]ecs.Entity{}
}

// Reset forgets the last connection's snapshots.
func (s *Set) Reset() { s.stream = stream{Sets: world.History{Size: keptSets}} }

// Welcome readies the set for a server's snapshots.
func (s *Set) Welcome(welcome *wire.Welcome) {
	s.client = components.ClientID(welcome.Client)
	s.serverTime = welcome.Time
	s.Sets.Depth = replica.DepthFor(welcome.Interval)
	s.Scenery = pieces.Receiver{Scenery: s.world.Scenery, Family: s.store.Catalog.Family}
	s.playout.Interval = welcome.Interval
	s.receiver = replica.Receiver{Family: s.store.Catalog.Family, Interval: welcome.Interval, Newest: welcome.Snapshot, MarksGaps: s.NotesMissed}
}

// ReadSnapshot reads the entities that follow a head. It reports false for a
// duplicate, and for a datagram that a later snapshot has overtaken.
func (s *Set) ReadSnapshot(r *net.BitReader, head *wire.Snapshot) (bool, error) {
	number := wire.Unwrap(head.Number, wire.SnapshotBits, s.Snapshot())
	isLater := number > s.Snapshot()
	if !s.receiver.Wants(number, head.Part) {
		return false, nil
	}
	serverTime := time.Duration(wire.Unwrap(head.Time, wire.TimeBits, int64(s.serverTime/wire.Unit))) * wire.Unit
	fresh, err := s.receiver.Read(r, number, head.Part, serverTime)
	if err != nil {
		return false, err
	}
	if isLater {
		s.serverTime = serverTime
		s.playout.Arrive(serverTime)
	}
	s.keepSet()
	for _, rp := range fresh {
		e := s.remoteFor(components.NetID(rp.ID))
		if rp.Audience == replica.CharacterOwner {
			s.stopViewing(e)
		}
		e.adopt(rp)
	}
	return true, nil
}

// adopt takes a new replica of the entity.
func (e *remote) adopt(rp *replica.Replica) {
	old := e.replica
	e.next = nil
	if old != nil && !rp.Format().Extends(old.Format()) && old.Audience == replica.Public && rp.Audience == replica.Public {
		e.next = rp
		return
	}
	if old != nil {
		rp.Follow(old)
	}
	e.replica = rp
	e.ownerShown = false
}

// kindOf returns the catalog that a replica's rows go by.
func (s *Set) kindOf(rp *replica.Replica) *catalog.Catalog {
	return s.store.Catalog.KindFor(rp.Format())
}

// KindOf returns the catalog of a character's kind, or nil.
func (s *Set) KindOf(id components.NetID) *catalog.Catalog {
	if e := s.byID[id]; e != nil {
		return e.kind
	}
	return nil
}

// Snapshot returns the number of the newest.
func (s *Set) Snapshot() int64 { return s.receiver.Newest }

// Ack says what has been read up to that.
func (s *Set) Ack() wire.Ack { return s.receiver.Ack }

// Advance moves proxy time on by a frame, once its snapshots have been read.
func (s *Set) Advance(dt time.Duration) { s.playout.Advance(dt) }

// Time returns the server time at which proxies are shown.
func (s *Set) Time() time.Duration { return s.playout.Time() }

// Delay returns how far that is behind the newest snapshot.
func (s *Set) Delay() time.Duration { return s.playout.Delay() }
