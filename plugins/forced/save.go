package forced

import (
	"fmt"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/save"
)

// saved is what a save needs besides State's own fields.
type saved struct {
	// Curves names the curve of each leg that follows one, by the leg's index.
	Curves map[int]string `json:",omitempty"`
	// Teleported says that a teleport has ended the moves, and they have yet to notice.
	Teleported bool `json:",omitempty"`
}

func (f *Mover) save(c *save.Copy) (saved, bool) {
	s := save.State[State](c)
	if s == nil || s.count == 0 {
		return saved{}, false
	}
	s.leaveDecks()
	part := saved{Curves: map[int]string{}, Teleported: s.teleports != teleports(save.State[components.Movement](c))}
	for i := range s.legs {
		if l := &s.legs[i]; f.clips.has(l) {
			part.Curves[i] = f.clips[l.Of].name
		}
	}
	return part, true
}

func (f *Mover) restore(c *save.Copy, part saved) {
	s := save.State[State](c)
	if s == nil {
		return
	}
	if !s.sound() {
		*s = State{}
	}
	s.teleports = teleports(save.State[components.Movement](c))
	if part.Teleported {
		s.teleports--
	}
	for i := int(s.count) - 1; i >= 0; i-- {
		if !f.findCurves(c, s, i, part.Curves) {
			s.drop(i)
		}
	}
	s.publish()
}

// findCurves numbers the curves of one move as this app does, and reports whether it has them all.
func (f *Mover) findCurves(c *save.Copy, s *State, move int, names map[int]string) bool {
	for i := s.firstLeg(move); i < s.firstLeg(move+1); i++ {
		if s.legs[i].Shape != onCurve {
			continue
		}
		index, found := f.clips.find(names[i])
		if !found {
			c.Lacks(fmt.Sprintf("forced curve %q", names[i]))
			return false
		}
		s.legs[i].Of = uint16(index)
	}
	return true
}
