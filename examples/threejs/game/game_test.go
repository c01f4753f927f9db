package game_test

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"

	"example.com/skygarden/game"
)

// The harness plays a server and a client on a simulated clock and a simulated network.
func TestASpringGivesAGlideWithNoCorrection(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	world, err := game.Load()
	check(err)
	server := &systems.Server{Admit: func(systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Position: world.Spawns[0].Position}, nil
	}}
	match, err := harness.New(harness.Config{Plugins: world.Plugins, Server: server})
	check(err)
	link := simlink.Conditions{RTT: 200 * time.Millisecond, Loss: 0.05}
	player, err := match.Join(harness.PlayerConfig{FPS: 144, Link: link})
	check(err)
	input := func() *components.Input { return ecs.Get[components.Input](player.App, player.Character()) }
	truth := func() *components.Movement { return ecs.Get[components.Movement](match.App, player.OnServer()) }

	input().Stick = mgl64.Vec2{0, -1}
	check(match.RunUntil(4*time.Second, func() bool { return game.Feather.Level(match.App, player.OnServer()) == 1 }))
	input().Stick, input().JumpHeld = mgl64.Vec2{}, true
	check(match.RunUntil(3*time.Second, func() bool { return truth().Velocity[1] < 0 }))
	if top := truth().Position[1]; math.Abs(top-8.5) > 0.3 { // 11² / (2 × 16 × 0.45), from the spring's plinth
		t.Errorf("the spring threw the player to %.2f m, want 8.5", top)
	}
	check(match.Run(2 * time.Second))
	if speed := truth().Velocity[1]; math.Abs(speed+1.2) > 0.01 {
		t.Errorf("the player falls at %.2f m/s, want a glide of 1.2", -speed)
	}
	if len(player.Corrections) > 0 {
		t.Errorf("the player was corrected: %v", player.Corrections)
	}
}
