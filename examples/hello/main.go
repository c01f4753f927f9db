// Hello is the smallest networked game: a server, and a player who sprints.
package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

func main() {
	listener := must(transport.Listen("127.0.0.1:0", transport.Config{}))
	server := must(ecs.New(sprint.Plugin{}, &systems.Server{Listener: listener}))
	player := &systems.Client{Conn: must(transport.Dial(context.Background(), listener.Address(), transport.DialConfig{}))}
	client := must(ecs.New(sprint.Plugin{}, player))

	const frame = time.Second / 60
	for range 120 {
		if me, ok := player.Character(); ok {
			ecs.Get[components.Input](client, me).Stick[1] = -1 // forward
			ecs.Get[sprint.Input](client, me).Level = 1
			fmt.Println(ecs.Get[components.Shown](client, me).Position) // draw it here
		}
		must(0, errors.Join(server.Update(frame), client.Update(frame)))
		time.Sleep(frame)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
