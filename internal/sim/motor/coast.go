package motor

// A character in the air goes on with the deck that it has left.

// CoastEarly makes the deck's share of the move now, as Begin does for those who stand
// on the deck, so that the character meets them where they really are from it.
func (m *Motor) CoastEarly() {
	if m.Seconds > 0 {
		moved := m.Shove(m.inherited().Sub(m.ahead).Flat().Scale(m.Seconds))
		m.ahead = m.ahead.AddScaled(moved, 1/m.Seconds)
	}
}

// Coast makes the deck's share of a time for which no move is run. Only the level's
// fixed parts stop it, since the deck's own walls have gone along.
func (m *Motor) Coast(seconds float64) {
	m.load()
	m.world.withoutAll = true
	m.shove(m.inherited().Scale(seconds), noBody)
	m.world.withoutAll = false
	m.store()
}
