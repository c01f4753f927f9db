package pace

import "time"

// A late stamp is pulled forward faster than an early stamp falls back, so stamps are ahead of the
// server's clock nearly nine times in ten. An owner with a rough link is thus delayed by its own jitter,
// and viewers need not wait for it.
const (
	riseDivisor = 50  // 2%
	sinkDivisor = 333 // 0.3%
	stampLead   = 15 * time.Millisecond
	// Past FarBehind viewers run out of samples, which is more visible than a hurried stamp.
	FarBehind    = 60 * time.Millisecond
	hurryDivisor = 10
	// Past farAhead a stamp falls back as fast as a late stamp rises. Past lost it is reset.
	farAhead = 100 * time.Millisecond
	lost     = 400 * time.Millisecond
)

// Stamper gives a character's samples their timestamps, by mapping the time of its moves slowly onto the
// server's clock. A tick runs none, one or several of the moves, so with the tick's own time the character
// would judder.
type Stamper struct {
	stamp, ran, skip time.Duration
	// stale is how late the stamp grew in the snapshots that found no new move.
	stale   time.Duration
	running bool
}

// Ran adds a move.
func (s *Stamper) Ran(d time.Duration) {
	skipped := min(d, s.skip)
	s.skip -= skipped
	s.ran += d - skipped
}

// Skip leaves some of the time of the next moves out, since it has not passed on the server's clock.
func (s *Stamper) Skip(d time.Duration) { s.skip += d }

// Follow returns the stamp of an entity that moves with the server's tick.
func (s *Stamper) Follow(now time.Duration) time.Duration {
	*s = Stamper{stamp: max(s.stamp, now)}
	return s.stamp
}

// CatchUp is Stamp for a character whose moves a stall has held up. Their lateness says nothing about the
// owner's clock.
func (s *Stamper) CatchUp(now time.Duration) time.Duration {
	if !s.running {
		return s.Stamp(now)
	}
	*s = Stamper{stamp: s.stamp + s.ran, skip: s.skip, running: true}
	return s.stamp
}

// Stamp returns the timestamp of the character's state. The timestamp stands still until a move has run,
// and never goes back.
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
	*s = Stamper{stamp: next, skip: s.skip, running: true}
	return next
}
