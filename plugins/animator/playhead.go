package animator

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
)

// playhead runs the clips of a character that is drawn in the past.
type playhead struct {
	heard bool
	last  cue
	// next takes over from current at the time due.
	current, next take
	due           time.Duration
}

// take is one playing of a clip.
type take struct {
	clip  uint32
	began time.Duration
}

func (p *playhead) isNews(c *cue) bool {
	return !p.heard || c.Clip != p.last.Clip || c.Take != p.last.Take
}

// hear takes a character's cue as it was at a time, which may be yet to be drawn.
func (p *playhead) hear(c cue, at time.Duration) {
	if !p.isNews(&c) {
		return
	}
	p.current = p.next
	p.next.clip = c.Clip
	if c.Clip != none && c.Opening < opened {
		p.next.began = at - time.Duration(c.Opening)*time.Millisecond
		p.due = p.next.began
	} else {
		p.next.began = at - time.Duration(int32(milliseconds(at)-c.Began))*time.Millisecond
		p.due = at
		if !p.heard {
			p.current = p.next
		}
	}
	p.heard = true
	p.last = c
}

func (p *playhead) at(now time.Duration) (clip uint32, elapsed time.Duration) {
	if now >= p.due {
		p.current = p.next
	}
	return p.current.clip, now - p.current.began
}

// nextSampleTime returns the time of the snapshot that a proxy is drawn towards,
// or of its newest.
func nextSampleTime(samples []components.ProxySample, now time.Duration) time.Duration {
	if len(samples) == 0 {
		return now
	}
	for _, sample := range samples {
		if sample.Time > now {
			return sample.Time
		}
	}
	return samples[len(samples)-1].Time
}
