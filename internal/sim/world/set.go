package world

import (
	"cmp"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
)

// Set is what a move meets of all that changes: the characters near its owner, as
// one snapshot had them. A move names its set, and owner and server hold the same
// one under that name, so the server's replay is the owner's run.
type Set struct {
	// Number is the snapshot's, or zero for the set of a move that names none.
	Number int64
	// Whole marks the server's own, which has every character that can be met.
	Whole bool
	// Characters are in order of id.
	Characters []*Character
	// Coverage is where an owner's set has every character, in a game that senses them.
	Coverage replica.Coverage
	// Interval is the time between snapshots.
	Interval time.Duration

	// sentAt is when the server sent it.
	sentAt time.Duration
	// made is the memory of the characters that belong to this set, and rows that of their rows.
	made []Character
	rows []uint32
}

// index returns a character's place in Characters.
func (s *Set) index(id components.NetID) (int, bool) {
	return slices.BinarySearchFunc(s.Characters, id, func(c *Character, id components.NetID) int { return cmp.Compare(c.ID, id) })
}

// Find returns a character, or nil.
func (s *Set) Find(id components.NetID) *Character {
	i, found := s.index(id)
	if !found {
		return nil
	}
	return s.Characters[i]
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

}
