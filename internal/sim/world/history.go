package world

import (
	"time"

	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

// Name identifies a set in a move. Zero stands for any empty set, and the other names wrap round.
type Name = uint8

const (
	names = 255
	// MaxStale is the longest that an owner's moves may ignore an update, outside a stall.
	MaxStale = time.Second
)

func nameOf(number int64) Name { return Name(1 + (number-1)%names) }

// noSet stands for a set that is empty, or forgotten. It is never written.
var noSet Set

// History holds recent sets by snapshot: the sets of one client, at either end, or the server's sets of
// all characters. It takes no memory until a set has had something in it.
type History struct {
	// Size is how many snapshots it reaches back. It is less than the count of names.
	Size int
	// Depth is how many rows of an entity the server keeps. Both ends know it.
	Depth int
	// Whole says that the sets are the server's own, and have all characters.
	Whole bool
	// Uses are the last few sets that the owner's moves have named, oldest first.
	Uses [8]SetUse

	ring []Set
	// newest is the number of the last set. named is the number of the set that the owner's last move
	// used.
	newest, named int64
}

// NewHistory returns the server's history of whole sets, for snapshots that are an interval apart.
// It holds every set that a move may name after the longest stall.
func NewHistory(depth int, interval, longestStall time.Duration) History {
	h := History{Depth: depth, Whole: true}
	h.Size = min(int((MaxStale+longestStall)/interval+1)+int(h.maxBehind())+3, names-1)
	return h
}

// SetUse is a run of moves that name one set.
type SetUse struct {
	Name Name
	// Since is the world time at which it began.
	Since time.Duration
}

// Unused reports whether every set so far has been empty.
func (h *History) Unused() bool { return h.ring == nil }

// Skip notes that a snapshot's set is empty.
func (h *History) Skip(number int64, now time.Duration) {
	h.newest = number
	if h.ring != nil {
		h.Next(number, now)
	}
}

// Next begins the set of a later snapshot than the last, and returns it empty.
func (h *History) Next(number int64, now time.Duration) *Set {
	if h.ring == nil {
		h.ring = make([]Set, h.Size)
	}
	h.newest = number
	s := &h.ring[number%int64(h.Size)]
	*s = Set{Number: number, Whole: h.Whole, sentAt: now, Characters: s.Characters[:0], ids: s.ids[:0], made: s.made[:0], rows: s.rows[:0]}
	return s
}

// oldest returns the lowest number that is kept. The ring holds one older set, which is left out because a
// client's set points into the server's whole set, and whole sets are replaced first.
func (h *History) oldest() int64 { return h.newest - int64(h.Size) + 2 }

func (h *History) numbered(number int64) *Set {
	if h.ring == nil || number <= 0 || number < h.oldest() || h.ring[number%int64(h.Size)].Number != number {
		return &noSet
	}
	return &h.ring[number%int64(h.Size)]
}

// numberOf returns the number of the newest snapshot that has a name. The name must not be zero.
func (h *History) numberOf(name Name) int64 {
	return h.newest - (int64(nameOf(h.newest))-int64(name)+names)%names
}

// Named returns the set of a name. It is empty if there is none.
func (h *History) Named(name Name) *Set {
	if name == 0 {
		return &noSet
	}
	return h.numbered(h.numberOf(name))
}

// maxBehind returns how many snapshots older than a move's set the previous move's set may be, and still
// count.
func (h *History) maxBehind() int64 { return int64(h.Depth / 5) }

// Before returns the set with the name that the previous move used, or the present move's set if the
// previous set is too old to matter.
func (h *History) Before(set *Set, name Name) *Set {
	if before := h.Named(name); before.Number <= set.Number && before.Number >= set.Number-h.maxBehind() {
		return before
	}
	return set
}

// Newest returns the last set.
func (h *History) Newest() *Set { return h.numbered(h.newest) }

// NewestName returns the name that a new move should carry.
func (h *History) NewestName() Name { return h.nameFor(h.newest) }

func (h *History) nameFor(number int64) Name {
	if set := h.numbered(number); len(set.Characters) == 0 && set.Coverage.Radius() == 0 {
		return 0
	}
	return nameOf(number)
}

// Allow returns the name of the set that the server lets a move use. The owner gets the set that it
// asks for, unless an earlier move used a newer set, or a newer set was sent over staleAfter ago.
func (h *History) Allow(name Name, now, staleAfter time.Duration) Name {
	if h.ring == nil {
		return 0
	}
	// The previous move's set must still be in the ring too.
	first := max(h.named, h.oldest()+h.maxBehind())
	// An honest owner's set is recent itself, so the newer sets need not be read.
	if asked := h.Named(name); asked != &noSet && asked.Number >= first && now-asked.sentAt <= staleAfter {
		h.named = asked.Number
		return h.nameFor(h.named)
	}
	for ; first < h.newest; first++ {
		if next := h.numbered(first + 1); next != &noSet && now-next.sentAt <= staleAfter {
			break
		}
	}
	number := first
	if name != 0 {
		number = max(h.numberOf(name), first)
	}
	for empty := first; name == 0 && empty <= h.newest; empty++ {
		if h.nameFor(empty) == 0 {
			number = empty
			break
		}
	}
	h.named = number
	return h.nameFor(number)
}

// NoteMove records that one of the owner's moves, which begins at a world time, names a set.
func (h *History) NoteMove(name Name, at time.Duration) {
	if last := len(h.Uses) - 1; h.Uses[last].Name != name {
		copy(h.Uses[:], h.Uses[1:])
		h.Uses[last] = SetUse{name, at}
	}
}

// Prefetch loads the sets that the next move is likely to name into the CPU cache. With members, it loads their
// lists instead. Call it first a while after prefetching the History itself.
func (h *History) Prefetch(members bool) {
	for number := h.named; h.ring != nil && number <= min(h.named+1, h.newest); number++ {
		if set := &h.ring[number%int64(h.Size)]; members {
			prefetch.Slice(set.Characters)
			prefetch.Slice(set.ids)
		} else {
			prefetch.Value(set)
		}
	}
}
