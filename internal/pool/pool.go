// Package pool shares numbered pieces of work among goroutines that live as
// long as it does.
package pool

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
)

// patience is how many times a roused worker looks for work before it sleeps:
// about half a millisecond. Waking takes a fifth of that, and a tick has several jobs.
const patience = 1 << 19

// spin gives way now and then, in case the goroutine that is awaited has no
// processor. To do so every time would cost more than sleeping.
func spin(count int) {
	const yieldEvery = 1 << 17
	if count%yieldEvery == yieldEvery-1 {
		runtime.Gosched()
	}
}

// Pool is the caller's goroutine, as worker 0, and any number of others.
type Pool struct {
	*shared
	closed bool
	jobs   uint64
}

// shared is all that the goroutines hold, so a Pool that is dropped can be
// collected, which ends them.
type shared struct {
	wake    chan struct{}
	closing sync.Once
	// asleep counts the workers that wait for wake, and have not been called.
	asleep atomic.Int32
	// roused keeps workers looking for the next job.
	roused atomic.Bool
	// job numbers the one that workers may join, or is zero. inside counts those that have.
	job    atomic.Uint64
	inside atomic.Int32

	workers int
	work    func(worker, piece int)
	taken   []atomic.Bool
	failure atomic.Pointer[string]
}

// New returns a pool of so many workers.
func New(workers int) *Pool {
	p := &Pool{shared: &shared{wake: make(chan struct{}, workers-1), workers: workers}}
	p.asleep.Store(int32(workers - 1))
	for worker := 1; worker < workers; worker++ {
		go p.serve(worker)
	}
	runtime.AddCleanup(p, (*shared).stop, p.shared)
	return p
}

// Close ends the other goroutines. The caller's then does all the work.
func (p *Pool) Close() {
	p.closed = true
	p.stop()
}

func (s *shared) stop() { s.closing.Do(func() { close(s.wake) }) }

// rouse wakes the other goroutines, which stay awake for further jobs.
func (p *Pool) rouse() {
	p.roused.Store(true)
	for range p.asleep.Swap(0) {
		p.wake <- struct{}{}
	}
}

// Rest lets the other goroutines sleep now, where no job will follow soon.
func (p *Pool) Rest() { p.roused.Store(false) }

func (s *shared) serve(worker int) {
	var last uint64
	for range s.wake {
		for idle := 0; idle < patience && s.roused.Load(); idle++ {
			if job := s.job.Load(); job != 0 && job != last {
				if last, idle = job, 0; s.help(worker, job) {
					// It may have the caller's core, and spinning would keep that. A
					// fresh wake-up finds it another.
					break
				}
			}
			spin(idle)
		}
		s.asleep.Add(1)
	}
}

// help reports whether the worker had to do far more than its share.
func (s *shared) help(worker int, job uint64) (alone bool) {
	s.inside.Add(1)
	defer s.inside.Add(-1)
	defer func() {
		if cause := recover(); cause != nil {
			s.failure.Store(new(fmt.Sprintf("%v\n\n%s", cause, debug.Stack())))
		}
	}()
	return s.job.Load() == job && s.takePieces(worker) > 3*len(s.taken)/(2*s.workers)+1
}

// takePieces starts at the worker's own share and goes round, so that job after
// job finds a piece's data in the same core's cache.
func (s *shared) takePieces(worker int) (count int) {
	pieces := len(s.taken)
	for i := range pieces {
		piece := (worker*pieces/s.workers + i) % pieces
		if taken := &s.taken[piece]; !taken.Load() && taken.CompareAndSwap(false, true) {
			s.work(worker, piece)
			count++
		}
	}
	return count
}

// Run calls work for every piece, and returns when all are done. A worker's
// panic becomes the caller's.
func (p *Pool) Run(pieces int, work func(worker, piece int)) {
	p.work, p.taken = work, slices.Grow(p.taken[:0], pieces)[:pieces]
	clear(p.taken)
	p.jobs++
	if p.job.Store(p.jobs); pieces > 1 && !p.closed {
		p.rouse()
	}
	defer p.endJob()
	p.takePieces(0)
}

// endJob waits for the last pieces, which is too short a time to sleep for.
func (p *Pool) endJob() {
	p.job.Store(0)
	for count := 0; p.inside.Load() != 0; count++ {
		spin(count)
	}
	p.work = nil
	if failure := p.failure.Swap(nil); failure != nil {
		panic(*failure)
	}
}
