package harness_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func Example() {
	match, err := harness.New(harness.Config{Seed: 1})
	if err != nil {
		panic(err)
	}
	link := simlink.Conditions{RTT: 200 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05}
	runner, _ := match.Join(harness.PlayerConfig{Link: link})
	watcher, _ := match.Join(harness.PlayerConfig{Link: link, FPS: 30})
	_ = match.Run(time.Second)
	jumps := harness.Listen[systems.Jumped](watcher.App)

	*harness.Own[components.Input](runner) = components.Input{Stick: mgl64.Vec2{1, 0}, Jump: true}
	_ = match.Run(2 * time.Second)
	harness.Own[components.Input](runner).Stick = mgl64.Vec2{}
	_ = match.Run(2 * time.Second)

	truth := harness.OnServer[components.Movement](runner).Position
	fmt.Println("the owner agrees:", harness.Own[components.Movement](runner).Position == truth)
	fmt.Println("the watcher agrees:", harness.Seen[components.Shown](watcher, runner.OnServer()).Position.Sub(truth).Len() < 0.002)
	fmt.Println(len(jumps.Events), "jump seen,", len(runner.Corrections), "corrections")
	// Output:
	// the owner agrees: true
	// the watcher agrees: true
	// 1 jump seen, 0 corrections
}
