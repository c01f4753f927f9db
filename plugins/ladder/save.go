package ladder

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/save"
)

// saved tells a ladder by where it stands, since a later build may list it elsewhere.
type saved struct {
	Level string `json:",omitempty"`
	Foot  mgl64.Vec3
}

func (c *climber) save(character *save.Copy) (saved, bool) {
	s := save.State[State](character)
	if s == nil || s.Ladder == 0 || int(s.Ladder) > len(c.config.ForKind(character.Kind).frames) {
		return saved{}, false
	}
	f := &c.config.ForKind(character.Kind).frames[s.Ladder-1]
	return saved{f.Level, f.Foot}, true
}

// restore keeps the saved index for a ladder that is not in the list, as a kind may
// have its own. A climber lets go of one that is out of reach.
func (c *climber) restore(character *save.Copy, part saved) {
	index := slices.IndexFunc(c.config.ForKind(character.Kind).frames, func(f frame) bool { return f.Level == part.Level && f.Foot == part.Foot })
	if s := save.State[State](character); s != nil && index >= 0 {
		s.Ladder = uint16(index + 1)
	}
}
