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

// Pool is the caller's goroutine, as worker 0, and any number of others.
type Pool struct {
	*shared
	others int
}

// shared is all that the goroutines hold, so a Pool that is dropped can be
// collected, which ends them.
type shared struct {
	start   chan struct{}
	closing sync.Once
	running sync.WaitGroup

	work    func(worker, piece int)
	next    atomic.Int64
	done    []atomic.Bool
	failure atomic.Pointer[string]
}

// New returns a pool of so many workers.
func New(workers int) *Pool {
	p := &Pool{shared: &shared{start: make(chan struct{}, workers)}, others: workers - 1}
	for worker := 1; worker < workers; worker++ {
		go p.serve(worker)
	}
	runtime.AddCleanup(p, (*shared).stop, p.shared)
	return p
}

// Close ends the other goroutines. The caller's then does all the work.
func (p *Pool) Close() {
	p.others = 0
	p.stop()
}

func (s *shared) stop() { s.closing.Do(func() { close(s.start) }) }

func (s *shared) serve(worker int) {
	for range s.start {
		s.help(worker)
	}
}

func (s *shared) help(worker int) {
	defer s.running.Done()
	defer func() {
		if cause := recover(); cause != nil {
			s.failure.Store(new(fmt.Sprintf("%v\n\n%s", cause, debug.Stack())))
		}
	}()
	for s.takePiece(worker) {
	}
}

func (s *shared) takePiece(worker int) bool {
	piece := int(s.next.Add(1)) - 1
	if piece >= len(s.done) {
		return false
	}
	s.work(worker, piece)
	s.done[piece].Store(true)
	return true
}

// Run calls work for every piece, and returns when all are done. If finish is
// not nil, it calls that for each piece in order, on its own goroutine, while
// later pieces may still be worked on. A worker's panic becomes the caller's.
func (p *Pool) Run(pieces int, work func(worker, piece int), finish func(piece int)) {
	p.work, p.done = work, slices.Grow(p.done[:0], pieces)[:pieces]
	clear(p.done)
	p.next.Store(0)
	for range min(p.others, pieces-1) {
		p.running.Add(1)
		p.start <- struct{}{}
	}
	finished := 0
	finishDone := func() {
		for ; finish != nil && finished < pieces && p.done[finished].Load(); finished++ {
			finish(finished)
		}
	}
	defer func() {
		p.running.Wait()
		p.work = nil
	}()
	for p.takePiece(0) {
		finishDone()
	}
	p.running.Wait()
	if failure := p.failure.Swap(nil); failure != nil {
		panic(*failure)
	}
	finishDone()
}
