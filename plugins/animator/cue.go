package animator

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/internal/scene"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// none is the id of no clip.
	none = 0
	// opened is where cue.Opening stops. It outlasts the loss of two snapshots at the default rate.
	opened = 160
)

// cue is what proxies are told of a clip. It holds still once the clip has opened.
// It is not predicted state, since an owner cannot know the server's time.
type cue struct {
	Clip uint32 `net:"max=65536"`
	Take uint8
	// Began is the server's time at the clip's time 0, in milliseconds. It wraps.
	Began uint32
	// Opening is the clip's time in milliseconds, up to opened. A character is drawn
	// its owner's jitter away from the server's time, so this places a clip better than Began.
	Opening uint8
}

func milliseconds(d time.Duration) uint32 { return uint32(d.Round(time.Millisecond).Milliseconds()) }

// addCues has a server bring each character's cue up to date for the snapshot.
func addCues(app *ecs.App) error {
	server := systems.ServerOf(app)
	if server == nil {
		return nil
	}
	cast, states := scene.CastOf[cue](app), scene.PartOf[state](app)
	return app.AddSystem(ecs.Send, "animator.cue", func(time.Duration) error {
		now := server.Time()
		cast.Each(func(c *scene.Character, told *cue) { told.follow(states.Of(c), now) })
		return nil
	}, ecs.Before(systems.ServerReplicate))
}

func (c *cue) follow(s *state, now time.Duration) {
	if s.clip == none {
		c.Clip = none
		return
	}
	if s.clip != c.Clip || s.takes != c.Take {
		*c = cue{Clip: s.clip, Take: s.takes, Began: milliseconds(now - s.elapsed)}
	}
	c.Opening = uint8(min(milliseconds(s.elapsed), opened))
}
