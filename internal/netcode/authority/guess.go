package authority

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/pace"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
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
	// start is where the guess began, and leftGround says that it has since gone from a floor into the air.
	start      mgl64.Vec3
	leftGround bool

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
		old = sampleOf(r, g.start)
	}
	if !goesOn {
		r.Restore(w.realState)
		if wanted {
			c.beginGuess(w, hash, stamp-realStamp)
		}
		if g.running {
			g.easing.restart(r, &old, stamp)
		}
	}
	if g.running = wanted; wanted {
		g.state = append(g.state[:0], r.Saved()...)
		g.stamp = stamp
	}

	g.easing.apply(r, stamp)
	g.movement, g.worldTime, g.recorded = *r.State, r.Clock.World, true
	c.fillRow(w, row, stamp)
	return stamp
}

// beginGuess runs the bound character on by its owner's held input.
func (c *Character) beginGuess(w *Worker, hash uint32, by time.Duration) {
	g, r := c.guess, w.Runner
	// The game may have written anything since the last move.
	*r.Settings = *c.settings
	r.Repair(c.lastPlace)
	g.origin, g.start, g.leftGround = hash, r.State.Position, false
	g.move = append(g.move[:0], c.Owner.last...)
	r.ClearPresses(g.move)
	g.run(w, by)
}

// run goes on with the guess, which is the bound character. It stops at the edge of a drop: the player has
// probably turned away, and a passenger would follow the guess down.
func (g *guess) run(w *Worker, d time.Duration) {
	r := w.Runner
	for left := d.Round(wire.Unit); left > 0; left -= wire.MaxMove {
		grounded := r.State.Grounded()
		g.state = append(g.state[:0], r.Saved()...)
		runOwnMove(w, g.move, left)
		if !grounded || r.State.Mode != components.Falling {
			continue
		}
		g.leftGround = true
		if isOverADrop(r) {
			r.Restore(g.state)
			r.LetGo(g.move)
			r.State.Velocity = mgl64.Vec3{}
			runOwnMove(w, g.move, left)
		}
	}
	r.Emitted = r.Emitted[:0]
	_ = r.TakeFault() // the real moves will report it
}

// isOverADrop reports whether the bound character has no floor a short way below its feet.
func isOverADrop(r *mover.Runner) bool {
	const safeDrop = 2 // metres
	_, found := r.World.At(r.Clock.World).Passing(r.Settings.Passes).Ray(r.State.Position, mgl64.Vec3{0, -safeDrop, 0})
	return !found
}

// inUse reports whether the next snapshot needs the guess, which may be nil.
func (g *guess) inUse() bool { return g != nil && (g.running || g.easing.length > 0) }

// canComeTrue reports whether the character may be made to do what the guess, which may be nil, has done.
// The player might have turned away from an edge that the guess has run off.
func (g *guess) canComeTrue() bool { return g != nil && g.running && !g.leftGround }
