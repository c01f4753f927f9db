package world

import (
	"cmp"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
)

// Set is the characters that a move collides with and senses, as one snapshot had them. Each move
// carries the name of the newest set that its owner had. Owner and server hold the same set
// under that name, so the server's replay gives the owner's result.
type Set struct {
	// Number is the snapshot's number, or zero for the empty set of a move that names none.
	Number int64
	// Whole marks the server's own set, which has every character that blocks or can be sensed.
	Whole bool
	// Characters are sorted by ID.
	Characters []*Character
	// ids are those of Characters, so that a search follows no pointers.
	ids []components.NetID
	// Coverage is where an owner's set has every character, in a game that senses them.
	Coverage replica.Coverage
	// Interval is the time between snapshots.
	Interval time.Duration

	// sentAt is when the server sent the snapshot.
	sentAt time.Duration
	// made and rows hold the characters and rows that the set owns. Its other characters belong to a whole set.
	made []Character
	rows []uint32
}

// index returns a character's place in Characters.
func (s *Set) index(id components.NetID) (int, bool) {
	return slices.BinarySearch(s.ids, id)
}

// Find returns a character, or nil.
func (s *Set) Find(id components.NetID) *Character {
	i, found := s.index(id)
	if !found {
		return nil
	}
	return s.Characters[i]
}

// PlacedIn returns the set without the characters that a level has no deck for. If there are any, it uses spare's memory.
func (s *Set) PlacedIn(level *collision.Level, spare *Set) *Set {
	lacksDeck := func(c *Character) bool { return !c.IsPlacedIn(level) }
	if !slices.ContainsFunc(s.Characters, lacksDeck) {
		return s
	}
	placed := slices.DeleteFunc(append(spare.Characters[:0], s.Characters...), lacksDeck)
	*spare = Set{Number: s.Number, Interval: s.Interval, Characters: placed, ids: spare.ids}
	spare.Sort()
	return spare
}

// New adds a character for the caller to fill. Sort must follow.
func (s *Set) New() *Character {
	s.made = append(s.made, Character{})
	return &s.made[len(s.made)-1]
}

// Keep returns a copy of a row, which lasts as long as the set.
func (s *Set) Keep(row []uint32) []uint32 {
	s.rows = append(s.rows, row...)
	return slices.Clip(s.rows[len(s.rows)-len(row):])
}

// Sort makes the set ready for moves.
func (s *Set) Sort() {
	for i := range s.made {
		s.Characters = append(s.Characters, &s.made[i])
	}
	slices.SortFunc(s.Characters, func(a, b *Character) int { return cmp.Compare(a.ID, b.ID) })
	s.ids = s.ids[:0]
	for _, c := range s.Characters {
		s.ids = append(s.ids, c.ID)
	}
}
