// Package lab is the server's side of the page's net lab. A visitor can choose
// how effects reach its character, ask for a snare, keep bots off, and see where
// the server has it. No message names a character: each acts on its sender's.
package lab

import (
	"cmp"
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/arena/internal/rules"
	"github.com/surefoot-go/surefoot/plugins/debugdraw"
	"github.com/surefoot-go/surefoot/session/keeper"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	settingsEvery = 100 * time.Millisecond
	// defaultEffectWait is what a zero systems.Limits.EffectWait means.
	defaultEffectWait = 500 * time.Millisecond
)

// Plugin is for the server alone.
type Plugin struct {
	Server *systems.Server
	Rules  *rules.Rules
	// On opens the lab. Without it the plugin only tells clients that it is off.
	On bool
}

// visitor holds a character's requests until the rate limits let them through.
type visitor struct {
	client                  components.ClientID
	settings                game.LabSettings
	changed, wantsSnare     bool
	nextSettings, nextSnare time.Duration
}

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	ecs.On(app, func(character ecs.Entity, joined keeper.Arrived) {
		_, bot, _ := game.ParseToken(joined.Data)
		on := p.On && !bot
		if on {
			ecs.Set(app, character, visitor{client: joined.Client})
			ecs.Set(app, character, debugdraw.Ghost{})
		}
		p.tell(joined.Client, game.LabStatus{On: on})
	})
	ecs.On(app, func(character ecs.Entity, got systems.Received[game.LabSettings]) {
		if v := ecs.Get[visitor](app, character); v != nil && got.Message.Delivery < game.DeliveryCount {
			v.settings, v.changed = got.Message, true
		}
	})
	ecs.On(app, func(character ecs.Entity, _ systems.Received[game.SnareMe]) {
		if v := ecs.Get[visitor](app, character); v != nil && p.Server.Time() >= v.nextSnare {
			v.wantsSnare, v.nextSnare = true, p.Server.Time()+game.SnareEvery
		}
	})
	return app.AddSystem(ecs.Logic, "arena.lab", func(time.Duration) (err error) {
		ecs.Each(app, func(character ecs.Entity, v *visitor) { err = errors.Join(err, p.serve(app, character, v)) })
		return err
	})
}

func (p Plugin) tell(client components.ClientID, status game.LabStatus) {
	status.EffectWait = cmp.Or(p.Server.Limits.EffectWait, defaultEffectWait)
	_ = systems.SendToClient(p.Server, client, status) // it may have left
}

func (p Plugin) serve(app *ecs.App, character ecs.Entity, v *visitor) error {
	if v.changed && p.Server.Time() >= v.nextSettings {
		v.changed, v.nextSettings = false, p.Server.Time()+settingsEvery
		ecs.Get[rules.Fighter](app, character).Delivery = v.settings.Delivery
		ecs.Get[game.Player](app, character).Peaceful = v.settings.Peaceful
		p.tell(v.client, game.LabStatus{On: true, Settings: v.settings})
	}
	// A snare waits for the settings that were sent before it.
	if v.wantsSnare && !v.changed {
		v.wantsSnare = false
		return p.Rules.SnareHeavily(character)
	}
	return nil
}
