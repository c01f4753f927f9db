package authority

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/pace"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// The error of a guess is eased away over minEase, plus the time that it takes to cover at easeSpeed.
const (
	minEase   = 250 * time.Millisecond
	maxEase   = time.Second
	easeSpeed = 12 // m/s
	// unseenError is an error, in metres or degrees, that is not worth easing.
	unseenError = 1e-3
)

// guess is what viewers are sent of a character whose owner's moves are late: a copy of the
// character that goes on with the owner's last input (dead reckoning). Shots and other characters'
// moves use what viewers were sent, so they meet the guess too. The guess emits no events, and
// never changes the character.
type guess struct {
	// running says that the last snapshot had the guess. state is then the guess as of stamp, packed.
	running bool
	state   []byte
	stamp   time.Duration
	move    []uint32
	// origin is the hash of the character that the guess was run on from.
	origin uint32

	easing easing
	// movement and worldTime are as the last snapshot had them.
	movement  components.Movement
	worldTime time.Duration
	// recorded says that the last snapshot had the guess, or was easing from it.
	recorded bool
}

// wantsGuess reports whether viewers would run out of samples of a character that has this stamp.
func (c *Character) wantsGuess(tick *Tick, stamp time.Duration) bool {
	o, g := c.Owner, c.guess
	if o == nil || tick.Now-stamp <= pace.FarBehind && (g == nil || !g.running || stamp > g.stamp) {
		return false
	}
	return tick.Patience > 0 && o.started && !o.balance.Idling()
}

// recordGuess is Record for a character that is guessed, or is being eased from a guess.
func (c *Character) recordGuess(w *Worker, row []uint32, stamp time.Duration, wanted bool) time.Duration {
	if c.guess == nil {
		c.guess = new(guess)
	}
	g, r := c.guess, c.bind(w)
	w.realState = append(w.realState[:0], r.Saved()...)
	defer r.Restore(w.realState)

	realStamp, hash := stamp, r.Hash()
	if wanted {
		stamp = w.Tick.Now
	}
	goesOn := g.running && wanted && hash == g.origin
	var old sample
	if g.running {
		r.Restore(g.state)
		g.run(w, stamp-g.stamp)
		old = sampleOf(r)
	}
	if !goesOn {
		r.Restore(w.realState)
		if wanted {
			c.beginGuess(w, hash, stamp-realStamp)
		}
		if g.running {
			g.easing.add(old.errorFrom(r), stamp, r.State.Teleports)
		}
	}
	if g.running = wanted; wanted {
		g.state = append(g.state[:0], r.Saved()...)
		g.stamp = stamp
	}

	g.easing.apply(r.State, stamp)
	g.movement, g.worldTime, g.recorded = *r.State, r.Clock.World, true
	c.fillRow(w, row, stamp)
	return stamp
}

// beginGuess runs the bound character on by its owner's held input.
func (c *Character) beginGuess(w *Worker, hash uint32, by time.Duration) {
	g, r := c.guess, w.Runner
	// The game may have written anything since the last move.
	*r.Settings = c.settings
	r.Repair(c.lastPlace)
	g.origin = hash
	g.move = append(g.move[:0], c.Owner.last...)
	r.ClearPresses(g.move)
	g.run(w, by)
}

func (g *guess) run(w *Worker, d time.Duration) {
	r := w.Runner
	for left := d.Round(wire.Unit); left > 0; left -= wire.MaxMove {
		runOwnMove(w, g.move, left)
	}
	r.Emitted = r.Emitted[:0]
	_ = r.TakeFault() // the real moves will report it
}

// inUse reports whether the next snapshot needs the guess, which may be nil.
func (g *guess) inUse() bool { return g != nil && (g.running || g.easing.length > 0) }

// sample is a character at one world time.
type sample struct {
	movement  components.Movement
	worldTime time.Duration
}

func sampleOf(r *mover.Runner) sample {
	s := sample{*r.State, r.Clock.World}
	place := r.World.OnDeck(r.State, r.Clock)
	s.movement.Position, s.movement.Yaw = place.Position, place.Yaw
	return s
}

// guessError is how far a guess was from the character.
type guessError struct {
	world.Place
	// height is the guess's own.
	height float64
}

// errorFrom compares the sample with the bound character. A teleport leaves nothing to ease.
func (s *sample) errorFrom(r *mover.Runner) guessError {
	actual := sampleOf(r)
	if s.movement.Teleports != actual.movement.Teleports {
		return guessError{}
	}
	guessed := s.movement.Position
	if s.movement.Deck != 0 && r.World.Level.Body(int(s.movement.Deck)-1) != nil {
		guessed = r.World.Carried(&s.movement, s.worldTime, actual.worldTime)
	}
	offset := world.Place{Position: guessed.Sub(actual.movement.Position), Yaw: exact.Turn(actual.movement.Yaw, s.movement.Yaw)}
	return guessError{offset, guessed[1]}
}

// easing is an offset in what viewers are sent, which takes a character from a wrong guess to its true path.
type easing struct {
	guessError
	since, length time.Duration
	teleports     uint8
}

// share returns how much of the offset is left at a time.
func (e *easing) share(t time.Duration) float64 {
	if t-e.since >= e.length {
		return 0
	}
	return 1 - float64(max(t-e.since, 0))/float64(e.length)
}

// add starts the easing again with what is left of it, plus a new error.
func (e *easing) add(wrong guessError, t time.Duration, teleports uint8) {
	if share := e.share(t); share > 0 && teleports == e.teleports {
		wrong.Position = exact.AddScaled(wrong.Position, e.Position, share)
		wrong.Yaw = exact.WrapAngle(wrong.Yaw + float64(e.Yaw*share))
		wrong.height += float64(e.Position[1] * share)
	}
	*e = easing{}
	if distance := exact.Len(wrong.Position); (distance > unseenError || max(wrong.Yaw, -wrong.Yaw) > unseenError) && mover.Finite(wrong.Position) {
		seconds := min(minEase.Seconds()+distance/easeSpeed, maxEase.Seconds())
		*e = easing{wrong, t, time.Duration(seconds * float64(time.Second)), teleports}
	}
}

// apply moves a character by what is left of the offset.
func (e *easing) apply(state *components.Movement, t time.Duration) {
	share := e.share(t)
	if share == 0 || state.Teleports != e.teleports {
		*e = easing{}
		return
	}
	moved := exact.AddScaled(state.Position, e.Position, share)
	// A character that was in mid-jump must not be drawn under the floor as it comes down.
	state.Position = mgl64.Vec3{moved[0], max(moved[1], min(state.Position[1], e.height)), moved[2]}
	state.Yaw = exact.WrapAngle(state.Yaw + float64(e.Yaw*share))
}
