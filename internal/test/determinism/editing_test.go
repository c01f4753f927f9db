package determinism

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

const blockTag = 9

type lastBlock struct{ ID components.NetID }

// tools has a player build a block in place of its last when it fires, nudge any block that it stands on, and kick any ball that is near.
var tools = ecs.Func("tools", func(app *ecs.App) error {
	input, state, editor := systems.Input[trigger](app), systems.Predicted[lastBlock](app), scenery.Edit(app)
	return systems.OnMove(app, systems.Abilities, "tools", func(m *systems.Move) {
		ahead := exact.Forward(m.Input.Yaw)
		if last := state.Of(m); input.Of(m).Fire {
			_ = editor.Remove(m, last.ID)
			last.ID, _ = editor.Build(m, scenery.Body{Size: vec{1.5, 0.3, 1.5}, Position: exact.AddScaled(m.Start, ahead, 2), Yaw: m.Input.Yaw, Tag: blockTag})
		}
		if deck, _ := editor.Deck(m); deck.Form.Tag == blockTag {
			_ = editor.Steer(m, deck.ID, exact.Scale(ahead, 0.3), 10)
		}
		if ball, touches := editor.Nearest(m, 3); touches && exact.Len(ball.Velocity) < 4 {
			_ = editor.Kick(m, ball.ID, exact.AddScaled(vec{0, 3, 0}, ahead, 5), 90)
		}
	})
})

// ballBoy puts back a ball that has left the level, and counts the changes that the server accepts.
func ballBoy(t *testing.T, match *harness.Match, seen map[string]int) {
	app, spot := match.App, vec{0, 3, 0}
	ball, err := scenery.Toss(app, scenery.Loose{Radius: 0.3, Position: spot})
	require.NoError(t, err)
	ecs.On(app, func(_ ecs.Entity, change scenery.Accepted) {
		switch {
		case change.Form.Loose != 0:
			seen["kick"]++
		case change.Action == scenery.Building:
			seen["building"]++
		case change.Action == scenery.Steering:
			seen["helm"]++
		}
	})
	require.NoError(t, app.AddSystem(ecs.Logic, "ball boy", func(time.Duration) error {
		if pose, _ := scenery.PoseOf(app, ball); pose.Position[1] < -3 {
			return scenery.Place(app, ball, spot, 0)
		}
		return nil
	}))
}
