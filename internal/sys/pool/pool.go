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
	closed bool
}

// shared is all that the goroutines hold, so a Pool that is dropped can be
// collected, which ends them.
type shared struct {
	// calls asks for help with the job, and helping counts those not yet answered in full.
	calls   chan struct{}
	helping sync.WaitGroup
	closing sync.Once

	workers int
	work    func(worker, piece int)
	taken   []atomic.Bool
	failure atomic.Pointer[string]
}

// New returns a pool of so many workers.
func New(workers int) *Pool {
	p := &Pool{shared: &shared{calls: make(chan struct{}, workers-1), workers: workers}}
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

func (s *shared) stop() { s.closing.Do(func() { close(s.calls) }) }

func (s *shared) serve(worker int) {
	for range s.calls {
		s.help(worker)
	}
}

func (s *shared) help(worker int) {
	defer s.helping.Done()
	defer func() {
		if cause := recover(); cause != nil {
			s.failure.Store(new(fmt.Sprintf("%v\n\n%s", cause, debug.Stack())))
		}
	}()
	s.takePieces(worker)
}

// takePieces starts at the worker's own share and goes round, so that job after
// job finds a piece's data in the same core's cache.
func (s *shared) takePieces(worker int) {
	pieces := len(s.taken)
	for i := range pieces {
		piece := (worker*pieces/s.workers + i) % pieces
		if taken := &s.taken[piece]; !taken.Load() && taken.CompareAndSwap(false, true) {
			s.work(worker, piece)
		}
	}
}

// Run calls work for every piece, and returns when all are done. A worker's
// panic becomes the caller's.
func (p *Pool) Run(pieces int, work func(worker, piece int)) {
	p.work = work
	p.taken = slices.Grow(p.taken[:0], pieces)[:pieces]
	clear(p.taken)
	if !p.closed {
		for range min(p.workers, pieces) - 1 {
			p.helping.Add(1)
			p.calls <- struct{}{}
		}
	}
	defer p.endJob()
	p.takePieces(0)
}

func (p *Pool) endJob() {
	p.helping.Wait()
	p.work = nil
	if failure := p.failure.Swap(nil); failure != nil {
		panic(*failure)
	}
}
