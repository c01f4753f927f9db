package world

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// The server's verdicts on a character's edits travel in its owner's views. A view thus has an
// accepted edit and its verdict together, and a verdict needs no deadline beyond the view's own.

// Refusal is why the server refused an edit, from 1 to 15. Package scenery names the values.
type Refusal uint8

// ownChoice stands for the Base of an edit whose chain has been judged before. No count of choices can come round to it.
const ownChoice = math.MaxUint64

const refusalBits = 64 / MaxEdits

func refusalAt(v *wire.Verdicts, place int) Refusal {
	return Refusal(v.Refusals >> (refusalBits * place) & (1<<refusalBits - 1))
}

// ledger is the verdicts on one character's edits. It lasts while the character's list has any.
type ledger struct {
	// history is oldest first.
	history []ledgerEntry
	// chains has, for each place in the list, the First of the last edit that was judged there.
	chains   [MaxEdits]uint32
	listedAt time.Duration
}

// ledgerEntry is the verdicts that the snapshots after one have.
type ledgerEntry struct {
	wire.Verdicts
	after  int64
	madeAt time.Duration
}

// VerdictsAsOf returns the verdicts on a character's edits that go with a snapshot. They are zero if it waits for none.
func (s *Scenery) VerdictsAsOf(character components.NetID, snapshot int64) wire.Verdicts {
	if l := s.ledgers[character]; l != nil {
		for _, entry := range slices.Backward(l.history) {
			if entry.after < snapshot {
				return entry.Verdicts
			}
		}
	}
	return wire.Verdicts{}
}

// Verdicts returns the verdicts that go with the scenery as it is.
func (s *Scenery) Verdicts(character components.NetID) wire.Verdicts {
	return s.VerdictsAsOf(character, s.published+1)
}

// Judge gives each new edit in a character's list to decide, oldest first, which makes the change or
// refuses it. Once an edit is refused so is the rest of its chain, which was built on it.
func (s *Scenery) Judge(character components.NetID, edits *Edits, decide func(*Edit) Refusal) {
	l := s.ledgers[character]
	if l == nil {
		l = new(ledger)
		s.ledgers[character] = l
	}
	l.listedAt = s.now
	before := s.Verdicts(character)
	v := wire.Verdicts{Character: uint32(character), Judged: before.Judged, Flips: before.Flips}

	// A decision can move the character's components, so the new edits are copied first.
	s.due = s.due[:0]
	for place, e := range edits.All {
		refusal := refusalAt(&before, place)
		if e.First != l.chains[place] {
			refusal = 0
		}
		v.Refusals |= uint64(refusal) << (refusalBits * place)
		if len(l.history) == 0 || isLater(e.Serial, before.Judged) {
			s.due = append(s.due, Settled{*e, place, refusal})
		}
	}
	if len(s.due) == 0 {
		return
	}
	slices.SortFunc(s.due, func(a, b Settled) int { return cmp.Compare(int32(a.Serial-b.Serial), 0) })
	for i := range s.due {
		e := &s.due[i]
		if e.First == l.chains[e.Place] {
			e.Base = ownChoice
		}
		if e.Refusal == 0 {
			v.Refusals |= uint64(decide(&e.Edit)) << (refusalBits * e.Place)
		}
		if e.Action == Switch {
			v.Flips = s.world.Flips
		}
		v.Judged, l.chains[e.Place] = e.Serial, e.First
	}
	l.add(ledgerEntry{v, s.published, s.now})
}

func (l *ledger) add(entry ledgerEntry) {
	if last := len(l.history) - 1; last >= 0 && l.history[last].after == entry.after {
		l.history = l.history[:last]
	}
	old := 0
	for old+1 < len(l.history) && entry.madeAt-l.history[old+1].madeAt > remembered {
		old++
	}
	l.history = append(slices.Delete(l.history, 0, old), entry)
}

// CloseLedgers forgets the verdicts of the characters that Judge has not been given in this tick.
func (s *Scenery) CloseLedgers() {
	if len(s.ledgers) > 0 {
		maps.DeleteFunc(s.ledgers, func(_ components.NetID, l *ledger) bool { return l.listedAt != s.now })
	}
}

// Choose returns a motion that a character, or with zero the server, has chosen for a piece, with the choice counted.
func (k *Track) Choose(m Motion, by components.NetID) Motion {
	if k.chosenBy = by; k.scenery.AllowsEdits() {
		m.Choices = max(k.motions[len(k.motions)-1].Choices+1, 1)
	}
	return m
}

// IsContested reports whether somebody else has chosen the piece's motion since a character began a chain of edits.
func (k *Track) IsContested(character components.NetID, e *Edit) bool {
	return k.chosenBy != character && uint64(k.motions[len(k.motions)-1].Choices) != e.Base
}

// IsSwitched reports whether the level's body is as a Switch asks for it, with no change to come.
func (s *Scenery) IsSwitched(e *Edit) bool {
	door := s.world.Switches[e.Target]
	return door.On == e.On && door.IsOn(s.now) == e.On
}

// Builder is whom a piece counts against: an account, or else a character that has none.
type Builder struct {
	Account   components.Account
	Character components.NetID
}

// Credit counts a piece as a builder's, for as long as the piece stands.
func (s *Scenery) Credit(number uint16, builder Builder) {
	s.Track(number).builder = builder
	s.standing[builder]++
}

// Standing counts the pieces that are a builder's.
func (s *Scenery) Standing(builder Builder) int { return s.standing[builder] }

func (s *Scenery) discredit(k *Track) {
	if k.builder == (Builder{}) {
		return
	}
	if s.standing[k.builder]--; s.standing[k.builder] == 0 {
		delete(s.standing, k.builder)
	}
	k.builder = Builder{}
}
