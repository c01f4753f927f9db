package forced

import "github.com/go-gl/mathgl/mgl64"

const (
	maxMoves = 4
	maxChain = 4
	maxLegs  = 8
)

// State is a character's forced moves. Proxies see its exported fields.
type State struct {
	// resume is the velocity from before the character was overridden.
	resume mgl64.Vec3
	deck   deckFrame `save:"-"`
	// moves is oldest first. legs is what each has yet to finish, in the same order.
	moves [maxMoves]move
	legs  [maxLegs]leg
	// Tag is the tag of the move that overrides the character, while Overridden.
	Tag        Tag  `net:"proxy,discrete"`
	Overridden bool `net:"proxy"`
	count      uint8
	// teleports and knockbacks are the character's counts as last seen.
	teleports  uint8 `save:"-"`
	knockbacks uint8
}

// move has no padding.
type move struct {
	// Elapsed is the ticks spent on its current leg.
	Elapsed    uint32
	Tag        Tag
	Priority   int8
	End        End
	Gravity    Gravity
	Additive   bool
	IgnoreRoot bool
	ByServer   bool
	Legs       uint16
}

func (m *move) vertical(l *leg) bool { return m.Gravity == Off || m.Gravity == ByPath && l.Rises }

// sound reports whether the counts can be used as indexes.
func (s *State) sound() bool {
	if s.count > maxMoves {
		return false
	}
	for _, m := range s.live() {
		if m.Legs == 0 {
			return false
		}
	}
	return s.firstLeg(int(s.count)) <= maxLegs
}

func (s *State) live() []move { return s.moves[:s.count] }

func (s *State) firstLeg(of int) (index int) {
	for i := range of {
		index += int(s.moves[i].Legs)
	}
	return index
}

func (s *State) current(of int) *leg { return &s.legs[s.firstLeg(of)] }

// ruler returns the move that overrides the character, or -1.
func (s *State) ruler() int {
	best := -1
	for i, m := range s.live() {
		if !m.Additive && (best < 0 || m.Priority >= s.moves[best].Priority) {
			best = i
		}
	}
	return best
}

func (s *State) weakest() (worst int) {
	for i, m := range s.live() {
		if m.Priority < s.moves[worst].Priority {
			worst = i
		}
	}
	return worst
}

func (s *State) dropLegs(of int, n uint16) {
	first := s.firstLeg(of)
	copy(s.legs[first:], s.legs[first+int(n):])
	clear(s.legs[maxLegs-n:])
	s.moves[of].Legs -= n
	s.moves[of].Elapsed = 0
}

func (s *State) drop(i int) {
	s.dropLegs(i, s.moves[i].Legs)
	copy(s.moves[i:], s.moves[i+1:])
	s.moves[maxMoves-1] = move{}
	s.count--
}

// publish brings the exported fields up to date. An idle state is all zero, which
// a correction sends for nothing.
func (s *State) publish() {
	switch ruler := s.ruler(); {
	case s.count == 0:
		*s = State{}
	case ruler < 0:
		s.Tag = 0
		s.Overridden = false
		s.resume = mgl64.Vec3{}
	default:
		s.Tag, s.Overridden = s.moves[ruler].Tag, true
	}
}

// endVelocity returns what a move leaves of the velocity v.
func (s *State) endVelocity(m *move, vertical bool, v mgl64.Vec3) mgl64.Vec3 {
	switch m.End {
	case Keep:
		return v
	case Resume:
		v[0], v[2] = s.resume[0], s.resume[2]
	default:
		v[0], v[2] = 0, 0
	}
	if vertical {
		v[1] = 0
	}
	return v
}
