package mover

import "github.com/surefoot-go/surefoot/internal/netcode/wire"

// EffectLog is a character's recent acknowledged effects, oldest first. A move
// names the newest that its owner had heard of, and Books.Effects the newest
// that has run, so each runs once whether by a move, a replay or its deadline.
type EffectLog struct {
	List []wire.Payload
	// Newest is the number of the last to be added.
	Newest uint16
}

// RunUpTo runs the effects up to a number that have not run. A nil log has none.
func (l *EffectLog) RunUpTo(r *Runner, heard uint16) {
	if l == nil || heard == r.Books.Effects {
		return
	}
	for i := range l.List {
		effect := &l.List[i]
		if wire.Later(effect.Number, r.Books.Effects) && !wire.Later(effect.Number, heard) {
			r.Books.Effects = effect.Number
			r.Sealed = true
			r.RunEffect(effect)
		}
	}
}

// Add adds an effect that already has its number.
func (l *EffectLog) Add(effect *wire.Payload) {
	l.List = append(l.List, *effect)
	l.Newest = effect.Number
}

// DropOldest forgets so many.
func (l *EffectLog) DropOldest(n int) { l.List = l.List[:copy(l.List, l.List[n:])] }
