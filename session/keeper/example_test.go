package keeper_test

import (
	"crypto/ed25519"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/session/keeper"
	"github.com/surefoot-go/surefoot/session/store/folder"
	"github.com/surefoot-go/surefoot/systems"
	"github.com/surefoot-go/surefoot/ticket"
)

// A character outlasts its server.
func Example_store() {
	const address = "game.example:4433"
	public, private, _ := ed25519.GenerateKey(nil)
	path, _ := os.MkdirTemp("", "characters")
	defer os.RemoveAll(path)

	for range 2 {
		characters, err := folder.Open(path) // or postgres.Open(ctx, "postgres://...")
		if err != nil {
			log.Fatal(err)
		}
		door := &keeper.Keeper{Store: characters, Tickets: ticket.NewChecker(address, time.Now(), public)}
		server := &systems.Server{Admit: door.Admit}

		door.Blocking = true // only because the harness has a simulated clock
		match, _ := harness.New(harness.Config{Plugins: shared, Server: server, ServerPlugins: []ecs.Plugin{door}})
		ecs.On(match.App, func(character ecs.Entity, arrived keeper.Arrived) {
			if !arrived.Restored {
				ecs.Set(match.App, character, score{Points: 7})
			}
			fmt.Println(arrived.ID, arrived.Restored, ecs.Get[score](match.App, character).Points)
		})
		token, _ := ticket.Sign(private, ticket.Ticket{Player: "ada", Server: address}, time.Now())
		_, _ = match.Join(harness.PlayerConfig{Client: &systems.Client{Token: token}})
		if err := door.Close(); err != nil { // a host.Host does this
			log.Fatal(err)
		}
	}
	// Output:
	// ada false 7
	// ada true 7
}
