package mover

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/contact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// Screen is the input that says what a move's player was looking at. Only a game
// that senses characters as they were seen declares it.
type Screen struct {
	// Lag is how many milliseconds proxies were drawn behind the character's own world time.
	Lag uint16 `net:"max=2047"`
	// Held says which earlier sets the client had.
	Held world.Held
	// Began has the world times, in beganSteps, at which moves began to use the newest set and the set
	// before. Nearby blockers are drawn fading from set to set. It is zero for a character that does not block.
	Began [2]uint8
}

const beganStep = 4 * time.Millisecond

// Follow brings the input up to date for a move that begins at world time now. drawn is the proxy time of the last frame.
func (v *Screen) Follow(now, drawn time.Duration, sets *world.History, blocks bool) {
	const maxLag = 2047 * time.Millisecond
	// The lag changes only once it has drifted, since each change costs bits.
	if lag := min(max(now-drawn, 0), maxLag); (lag - time.Duration(v.Lag)*time.Millisecond).Abs() > time.Millisecond {
		v.Lag = uint16(lag.Round(time.Millisecond) / time.Millisecond)
	}
	v.Held, v.Began = sets.Held(), [2]uint8{}
	if !blocks {
		return
	}
	newest, before := sets.Uses[len(sets.Uses)-1], sets.Uses[len(sets.Uses)-2]
	if newest.Name != sets.NewestName() {
		newest, before = world.SetUse{Since: now}, newest
	}
	v.Began = [2]uint8{uint8(newest.Since / beganStep), uint8(before.Since / beganStep)}
}

// Seen moves a character of the move's set to where the move's player saw it. For the server's own
// moves that is where the server draws it: in the present, unless it is a listen server's guest.
func (r *Runner) Seen(c *world.Character, other *components.Other) {
	set, lag := r.Solver.Set, time.Duration(r.screen.Lag)*time.Millisecond
	r.recall.Sets = r.recall.Sets[:0]
	if set.Whole {
		r.seenByHost(other)
		return
	}
	if set.Find(c.ID) != c {
		return
	}
	recall := &r.recall
	recall.World.Level, recall.World.Still = r.Motor.Level, r.World.Still
	recall.Sets = append(r.Sets.AppendHeld(recall.Sets, set, r.screen.Held), set)
	// Decks are placed as at the end of the move, since they have already carried the character that far.
	recall.ProxyTime, recall.WorldTime = r.Motor.From-lag, r.Motor.To
	seen, placed := recall.See(&r.Store.Catalog.Kinds[c.Kind].Rows, c)
	if !placed {
		return
	}
	other.Position, other.Yaw, other.Capsule, other.Teleports = seen.Position, seen.Yaw, seen.Capsule, seen.Teleports
	var fades [len(r.screen.Began) + 1]contact.Fade
	for i := range min(len(fades), len(recall.Sets)) {
		fades[i].Sample = recall.Sets[len(recall.Sets)-1-i].Find(c.ID)
	}
	for i, began := range r.screen.Began {
		fades[i].Age = time.Duration(uint8(r.Motor.From/beganStep)-began) * beganStep
	}
	other.Position = r.Solver.Drawn(fades[:], geom.From(seen.Position), seen.Teleports).Vec3()
}

// seenByHost moves a client's character to where a listen server drew it.
func (r *Runner) seenByHost(other *components.Other) {
	guest, drawn := r.World.Crowd.Guests[other.ID]
	if !drawn {
		return
	}
	if deck := (world.Space{Deck: guest.Deck}); deck.Deck != 0 && r.Motor.Level.Body(int(deck.Deck)-1) != nil {
		aboard := deck.ToLocal(deck.Pose(r.Motor.Level, guest.Time), guest.Place)
		guest.Place = deck.ToWorld(deck.Pose(r.Motor.Level, r.Motor.To), aboard)
	}
	other.Position, other.Yaw, other.Capsule, other.Teleports = guest.Position, guest.Yaw, guest.Capsule, guest.Teleports
}

// Earliest returns the oldest sample of a character that both ends are sure to have, after a call to Seen.
func (r *Runner) Earliest(c *world.Character) *world.Character {
	for _, set := range r.recall.Sets {
		if earlier := set.Find(c.ID); earlier != nil {
			return earlier
		}
	}
	return c
}
