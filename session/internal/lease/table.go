package lease

import (
	"crypto/rand"
	"log/slog"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/session/store"
)

// ID is the caller's number for a lease.
type ID uint64

// Kind says what has become of a lease.
type Kind uint8

// The kinds of News.
const (
	// Granted answers Claim, with the stored character if there is one.
	Granted Kind = iota + 1
	// Refused answers Claim, with a reason for the player.
	Refused
	// Wanted says that another server waits for the character, so the caller should Release it.
	Wanted
	// Released says that the character of a HandOver is stored and free.
	Released
	// Arrived says that the character of a HandOver is in play again.
	Arrived
	// Lost says that another server has taken the record.
	Lost
)

// News is about one lease.
type News struct {
	ID        ID
	Kind      Kind
	Version   uint64
	Character []byte
	Reason    string
}

// Table has one server's leases. It is not safe for concurrent use.
type Table struct {
	store  store.Store
	server string
	log    *slog.Logger

	now time.Duration
	// leases is in order of creation. byID has the leases that the caller has not ended.
	leases []*lease
	byID   map[ID]*lease
	news   []News

	// flight is the batch that the store has yet to answer, and lastSent when the last one began.
	flight   *batch
	lastSent time.Duration
	// failure and wasSlow are the last batch's.
	failure error
	wasSlow bool
	// answered is when the store last did, and recovered is the end of its last outage, or now during one.
	answered, recovered time.Duration
	stats               store.Stats
}

// NewTable takes the server's name, for the holder of its records.
func NewTable(s store.Store, server string, log *slog.Logger) *Table {
	return &Table{store: s, server: server, log: log, byID: map[ID]*lease{}, lastSent: -probeEvery}
}

func (t *Table) add(id ID, player string) *lease {
	l := &lease{id: id, holder: t.server + " " + rand.Text(), record: store.Record{Player: player}, due: never}
	for _, other := range t.leases {
		if other.record.Player == player {
			l.older = other
		}
	}
	t.leases = append(t.leases, l)
	t.byID[id] = l
	return l
}

// Claim asks for a player's record, in a version or a later one. Granted or Refused follows.
// Without mayEvict, the claim waits for as long as a live server holds the record.
func (t *Table) Claim(id ID, player string, leastVersion uint64, mayEvict bool) {
	l := t.add(id, player)
	l.leastVersion, l.mayEvict = leastVersion, mayEvict
	l.readAt(t.now)
}

// Create holds a record that cannot exist yet, since its player's id is random.
func (t *Table) Create(id ID, player string) {
	l := t.add(id, player)
	l.phase, l.record.State, l.record.Lease, l.record.Holder = holding, store.Held, term, l.holder
}

// Save stores a character soon, and renews its lease. With no character, it only renews.
// failure is why the game could not save the character, if it tried.
func (t *Table) Save(id ID, character []byte, failure error) {
	l := t.byID[id]
	if l == nil || l.phase != holding {
		return
	}
	if failure != nil && l.unsaved == nil {
		t.log.Error("a character cannot be saved, so the store keeps its last save", "player", l.record.Player, "error", failure)
	}
	l.unsaved = failure
	if character != nil {
		l.record.Character, l.wasPlayed = character, true
	}
	// Waiting for a round time puts many characters in one batch.
	l.due = min(l.due, t.now.Truncate(again)+again)
}

// HandOver stores a character and frees its record. Released follows, and then Arrived, until End.
func (t *Table) HandOver(id ID, character []byte) {
	if l := t.byID[id]; l != nil && l.phase == holding {
		t.Save(id, character, nil)
		l.wasPlayed, l.willWatch = true, true
		t.release(l)
	}
}

// End frees a record, with the last character that Save was given. The table tries until it succeeds, and gives no more news.
func (t *Table) End(id ID) {
	l := t.byID[id]
	if l == nil {
		return
	}
	delete(t.byID, id)
	l.willWatch = false
	switch l.phase {
	case claiming, holding:
		t.release(l)
	case watching:
		l.phase = done
	}
}

func (t *Table) tell(l *lease, news News) {
	if t.byID[l.id] == l {
		news.ID, news.Version = l.id, l.record.Version
		t.news = append(t.news, news)
	}
}

// Next returns the oldest news that has not been taken.
func (t *Table) Next() (news News, ok bool) {
	if len(t.news) == 0 {
		return news, false
	}
	news, t.news[0] = t.news[0], News{}
	t.news = t.news[1:]
	return news, true
}

// HasUnwritten reports whether a lease has ended whose last save is not known to be stored.
func (t *Table) HasUnwritten() bool { return slices.ContainsFunc(t.leases, (*lease).isUnwritten) }

func (l *lease) isUnwritten() bool { return l.phase == releasing && l.wasPlayed }

// NoteDamaged counts a record whose character the game cannot open.
func (t *Table) NoteDamaged() { t.stats.Damaged++ }

// Stats is as of the last Update.
func (t *Table) Stats() store.Stats { return t.stats }
