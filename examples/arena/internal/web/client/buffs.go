package client

import (
	"slices"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// Buff is the text of an entry in the buff bar. Its time is in Frame.Timers, at the same index.
type Buff struct {
	Name string `json:"name"`
	// Source names the player who caused it, if one did and is still in view.
	Source string `json:"source"`
}

// buffBar lists the modifiers on the player's own character.
type buffBar struct {
	instances []modifier.Instance
	// listed is this frame's text, and sent is what the page has.
	listed, sent []Buff
}

// listBuffs puts the times in the frame, and the text in the news if it has changed.
func (s *Session) listBuffs(own ecs.Entity, playing bool) {
	bar := &s.buffs
	bar.instances = bar.instances[:0]
	if playing {
		bar.instances = modifier.List(s.app, own, bar.instances)
	}
	bar.listed = bar.listed[:0]
	for _, instance := range bar.instances {
		bar.listed = append(bar.listed, Buff{Name: instance.Kind.Name(s.app), Source: s.sourceOf(instance)})
		s.Frame.Timers = append(s.Frame.Timers, timerOf(instance))
	}
	if !slices.Equal(bar.listed, bar.sent) {
		bar.sent = append([]Buff{}, bar.listed...) // never nil, which in the news means no change
		s.news.Buffs = bar.sent
	}
}

func (s *Session) sourceOf(instance modifier.Instance) string {
	source, _ := systems.Find(s.app, instance.Source)
	if player := ecs.Get[game.Player](s.app, source); player != nil {
		return player.Name.String()
	}
	return ""
}

func timerOf(instance modifier.Instance) Timer {
	if instance.Left == 0 || instance.Left == modifier.UntilRemoved {
		return Timer{Share: 1}
	}
	return Timer{
		Left:  float32(instance.Left.Seconds()),
		Share: float32(instance.Left.Seconds() / max(instance.Duration, instance.Left).Seconds()),
	}
}
