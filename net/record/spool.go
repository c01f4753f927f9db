package record

import (
	"fmt"
	"io"
	"sync/atomic"
)

// leastCost is what even a tiny block counts for, which bounds their number.
const leastCost = 4 << 10

// spool deflates and writes blocks on a goroutine of its own.
type spool struct {
	blocks, spare chan []byte
	limit         int64
	buffered      atomic.Int64
	// epitaph is set before blocks is closed.
	epitaph string
	failure atomic.Pointer[error]
	done    chan struct{}
}

func startSpool(to io.Writer, header []byte, seal *seal, limit int) *spool {
	s := &spool{
		blocks: make(chan []byte, limit/leastCost),
		spare:  make(chan []byte, 2),
		limit:  int64(limit),
		done:   make(chan struct{}),
	}
	go func() {
		defer close(s.done)
		if err := s.run(&blockWriter{to: to, seal: seal}, header); err != nil {
			s.failure.Store(&err)
		}
	}()
	return s
}

func (s *spool) run(w *blockWriter, header []byte) error {
	if err := w.write(releaseBlock, []byte(release)); err != nil {
		return err
	}
	if err := w.write(headerBlock, header); err != nil {
		return err
	}
	if err := w.write(sealBlock, w.seal.block); err != nil {
		return err
	}
	for block := range s.blocks {
		if err := w.write(ticksBlock, block); err != nil {
			return err
		}
		s.buffered.Add(-cost(block))
		if cap(block) <= 2*fullBlock {
			select {
			case s.spare <- block[:0]:
			default:
			}
		}
	}
	return w.write(endBlock, []byte(s.epitaph))
}

func cost(block []byte) int64 { return int64(max(len(block), leastCost)) }

// put takes a block, without waiting, and returns memory for the next.
func (s *spool) put(block []byte) ([]byte, error) {
	if s.buffered.Add(cost(block)) > s.limit {
		return nil, fmt.Errorf("%w: over %d bytes wait to be written", ErrSlowWriter, s.limit)
	}
	s.blocks <- block
	select {
	case next := <-s.spare:
		return next, nil
	default:
		return make([]byte, 0, min(len(block)+len(block)/4, fullBlock)), nil
	}
}

// end lets the goroutine write what it has, and stop.
func (s *spool) end(epitaph string) {
	s.epitaph = epitaph
	close(s.blocks)
}

func (s *spool) err() error {
	if err := s.failure.Load(); err != nil {
		return fmt.Errorf("writing: %w", *err)
	}
	return nil
}
