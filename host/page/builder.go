package page

import (
	"context"
	"iter"
	"log/slog"
	"sync"
	"time"
)

// retryAfter keeps visitors from running a failing build without pause.
const retryAfter = 2 * time.Second

// progress is how far a build has come.
type progress struct {
	Step  string `json:"step"`
	Done  int    `json:"done"`
	Total int    `json:"total"`
}

// builder runs one build for all visitors, and another only if that one failed.
type builder struct {
	logger *slog.Logger
	build  func(report func(progress)) (assets, error)

	mu  sync.Mutex
	job *job
}

type job struct {
	ended   chan struct{} // closed once the next three are set
	client  assets
	err     error
	endedAt time.Time

	mu      sync.Mutex
	latest  progress
	changed chan struct{}
}

func builtAlready(client assets) *builder {
	done := &job{ended: make(chan struct{}), client: client}
	close(done.ended)
	return &builder{job: done}
}

func (b *builder) start() *job {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.job != nil && !b.job.dueAgain() {
		return b.job
	}
	j := &job{ended: make(chan struct{}), changed: make(chan struct{}), latest: progress{Step: "reading the source"}}
	b.job = j
	go func() {
		defer close(j.ended)
		began := time.Now()
		j.client, j.err = b.build(j.report)
		j.endedAt = time.Now()
		if j.err != nil {
			b.logger.Error("the page's client cannot be built", "error", j.err)
			return
		}
		b.logger.Info("the page's client is ready", "took", j.endedAt.Sub(began).Round(time.Millisecond))
	}()
	return j
}

func (j *job) dueAgain() bool {
	select {
	case <-j.ended:
		return j.err != nil && time.Since(j.endedAt) >= retryAfter
	default:
		return false
	}
}

func (j *job) report(p progress) {
	j.mu.Lock()
	defer j.mu.Unlock()
	close(j.changed)
	j.latest, j.changed = p, make(chan struct{})
}

// watch yields the newest progress whenever it changes, until the job or ctx ends.
func (j *job) watch(ctx context.Context) iter.Seq[progress] {
	return func(yield func(progress) bool) {
		for {
			j.mu.Lock()
			latest, changed := j.latest, j.changed
			j.mu.Unlock()
			if latest.Step != "" && !yield(latest) {
				return
			}
			select {
			case <-changed:
			case <-j.ended:
				return
			case <-ctx.Done():
				return
			}
		}
	}
}

func (j *job) wait(ctx context.Context) (assets, error) {
	select {
	case <-j.ended:
		return j.client, j.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
