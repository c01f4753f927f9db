// The smallest browser client: it dials, predicts a character and reads its pose.
package main

import (
	"context"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

func main() {
	conn, err := transport.Dial(context.Background(), "http://localhost:4433", transport.DialConfig{})
	if err != nil {
		panic(err)
	}
	client := &systems.Client{Conn: conn}
	app, err := ecs.New(sprint.Plugin{}, client)
	for err == nil {
		if me, ok := client.Character(); ok {
			ecs.Get[components.Input](app, me).Stick[1] = -1
			println(ecs.Get[components.Shown](app, me).Position[2])
		}
		err = app.Update(time.Second / 60)
		time.Sleep(time.Second / 60)
	}
	panic(err)
}
