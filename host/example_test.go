package host_test

import (
	"fmt"
	"log"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/host"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

func ExampleStart() {
	server := &systems.Server{}
	app, err := ecs.New(sprint.Plugin{}, server)
	if err != nil {
		log.Fatal(err)
	}
	running, err := host.Start(app, server, host.Config{})
	if err != nil {
		log.Fatal(err)
	}
	running.Do(func() { fmt.Println(len(server.Clients(nil)), "players") })

	// A real server prints running.Address(), and calls running.Wait.
	fmt.Println(running.Health(), running.Close("the match is over"))
	// Output:
	// 0 players
	// <nil> <nil>
}
