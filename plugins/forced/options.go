package forced

import (
	"errors"
	"fmt"
	"hash/fnv"
)

// Options say how a forced move combines with other motion.
type Options struct {
	// Tag names the move in events and to Stop. Several moves may share one.
	Tag Tag
	// Priority decides between overriding moves: the highest priority wins, and among equals the newest
	// move. The other moves' time runs on meanwhile.
	Priority int8
	// End is the velocity that an overriding move leaves.
	End     End
	Gravity Gravity
	// Additive puts the move on top of the character's own motion and of every
	// other forced move, as wind does. It leaves no velocity behind.
	Additive bool
	// IgnoreRoot lets a step's move carry a rooted character, as the server's do.
	IgnoreRoot bool
}

// Tag names a forced move.
type Tag uint32

// Named returns a tag that follows from a name, so that plugins need not agree on numbers.
func Named(name string) Tag {
	digest := fnv.New32a()
	digest.Write([]byte(name))
	return Tag(digest.Sum32())
}

// End is the velocity that a character has after a forced move. A move that left height to gravity
// leaves vertical speed as it is.
type End uint8

// The ends.
const (
	// Rest is no velocity.
	Rest End = iota
	// Resume is the horizontal velocity from before the forced move.
	Resume
	// Keep is the path's last velocity.
	Keep
)

// Gravity says what rules a character's height during a forced move.
type Gravity uint8

// The choices of Gravity.
const (
	// ByPath is Off for a leg that goes up or down, and On for a level leg. Heights within 1% of its
	// length, and at least 1 mm and at most 5 cm, count as level.
	ByPath Gravity = iota
	// On ignores the path's heights. The character follows the floor, or falls.
	On
	// Off takes height from the path alone, so a level dash in the air stays level.
	Off
)

func (o *Options) validate() error {
	switch {
	case o.End > Keep:
		return fmt.Errorf("its End is the unknown value %d", o.End)
	case o.Gravity > Off:
		return fmt.Errorf("its Gravity is the unknown value %d", o.Gravity)
	case o.Additive && o.End != Rest:
		return errors.New("it is Additive, so it has no End")
	}
	return nil
}
