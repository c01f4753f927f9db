package clientauth_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// The server stops a running player, 200 ms away, without pulling it back.
func Example() {
	type netted struct{ Caught bool }
	nets := ecs.Func("nets", func(app *ecs.App) error {
		state := systems.Predicted[netted](app)
		_ = systems.Effect(app, func(m *systems.Move, effect netted) { *state.Of(m) = effect })
		return systems.OnMove(app, systems.Prepare, "nets", func(m *systems.Move) { m.Rooted = m.Rooted || state.Of(m).Caught })
	})
	match, _ := harness.New(harness.Config{Plugins: func() []ecs.Plugin { return []ecs.Plugin{clientauth.Plugin{}, nets} }})
	player, _ := match.Join(harness.PlayerConfig{Link: simlink.Conditions{RTT: 200 * time.Millisecond}})
	ecs.Get[components.Input](player.App, player.Character()).Stick = mgl64.Vec2{1, 0}
	_ = match.Run(time.Second)

	_ = systems.Apply(match.App, player.OnServer(), netted{true}, clientauth.Delivery(clientauth.Snare))
	_ = match.Run(time.Second)

	first := player.Corrections[0]
	status, _ := clientauth.StatusOf(match.App, player.OnServer())
	fmt.Printf("pulled back %.2f m, with %.0f m of budget left\n", first.From.Sub(first.To).Len(), status.Budget)
	// Output: pulled back 0.00 m, with 4 m of budget left
}

// The server finds the characters whose owners are trusted.
func ExampleStack() {
	match, _ := harness.New(harness.Config{Plugins: func() []ecs.Plugin { return []ecs.Plugin{clientauth.Plugin{}} }})
	player, _ := match.Join(harness.PlayerConfig{})
	report := func() {
		ecs.Each(match.App, func(_ ecs.Entity, stack *clientauth.Stack) {
			status := stack.Status()
			fmt.Printf("grants: %d, accepting %.2f m\n", status.Grants, status.Accept)
		})
	}

	_ = clientauth.Grant(match.App, player.OnServer(), clientauth.Default)
	report()
	_ = match.Run(2 * time.Second)
	report()
	// Output:
	// grants: 1, accepting 0.35 m
	// grants: 0, accepting 0.00 m
}
