package pace

import "time"

// A late stamp is pulled up faster than an early one sinks, which settles it
// ahead of the server's clock nearly nine times in ten. An owner with a rough
// link is thus delayed by its own jitter, and viewers need not wait for it.
const (
	riseDivisor = 50  // 2%
	sinkDivisor = 333 // 0.3%
	stampLead   = 15 * time.Millisecond
	// Past FarBehind viewers run out of snapshots, which shows more than hurrying does.
	FarBehind    = 60 * time.Millisecond
	hurryDivisor = 10
	// Past farAhead a stamp sinks as fast as it rises; past lost it starts again.
	farAhead = 100 * time.Millisecond
	lost     = 400 * time.Millisecond
)

// Stamper maps a character's own clock slowly onto the server's. A tick runs
// none, one or several of its moves, so the tick's time would make it judder.
type Stamper struct {
	stamp, ran time.Duration
	// stale is how late the stamp grew in the snapshots that found no new move.
	stale   time.Duration
	running bool
}

// Ran adds a move.
func (s *Stamper) Ran(d time.Duration) { s.ran += d }

// Follow returns the stamp of an entity that moves with the server's tick.
func (s *Stamper) Follow(now time.Duration) time.Duration {
	*s = Stamper{stamp: max(s.stamp, now)}
	return s.stamp
}

// CatchUp is Stamp for a character whose moves a stall has held up. Their lateness says nothing about its clock.
func (s *Stamper) CatchUp(now time.Duration) time.Duration {
	if !s.running {
		return s.Stamp(now)
	}
	*s = Stamper{stamp: s.stamp + s.ran, running: true}
	return s.stamp
}

// Stamp returns the time of the character's state. It stands still until a
// move has run, and never goes back.
func (s *Stamper) Stamp(now time.Duration) time.Duration {
	if s.ran == 0 {
		s.stale = now - s.stamp
		return s.stamp
	}
	next := s.stamp + s.ran
	switch late := now - next; {
	case !s.running || late.Abs() > lost:
		next = max(s.stamp, now+stampLead)
	case late > FarBehind:
		next += min(late, s.ran/hurryDivisor)
	case late > 0 || s.stale > 0:
		// A slow owner's stamp must last through the snapshots between its frames.
		next += min(max(late, s.stale), s.ran/riseDivisor)
	case late < -farAhead:
		next -= s.ran / riseDivisor
	default:
		next -= s.ran / sinkDivisor
	}
	*s = Stamper{stamp: next, running: true}
	return next
}
