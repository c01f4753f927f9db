package session_test

import (
	"fmt"
	"log"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/session"
	"github.com/surefoot-go/surefoot/session/keeper"
	"github.com/surefoot-go/surefoot/systems"
)

func Example() {
	door := &keeper.Keeper{Grace: 30 * time.Second}
	match, err := harness.New(harness.Config{
		Server:        &systems.Server{Admit: door.Admit},
		ServerPlugins: []ecs.Plugin{door},
		Plugins:       func() []ecs.Plugin { return []ecs.Plugin{session.Plugin{}} },
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, reason := range []string{session.Goodbye, "the tunnel was long"} {
		player, err := match.Join(harness.PlayerConfig{})
		if err != nil {
			log.Fatal(err)
		}
		player.Client.Close(reason)
		_ = match.Run(time.Second) // it reports the end of the connection
		player.Leave()
		if err := match.Run(time.Second); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %d waiting\n", reason, door.Away())
	}
	// Output:
	// the player left: 0 waiting
	// the tunnel was long: 1 waiting
}
