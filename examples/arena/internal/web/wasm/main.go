//go:build js && wasm

// Command wasm puts package client behind the bridge. static/client.js is the other side.
package main

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/web/client"
	"github.com/surefoot-go/surefoot/host/bridge"
)

// The page's commands, besides client.LabSettings.
type (
	join      struct{ Name string }
	snareMe   struct{}
	stallLink struct{}
)

func main() {
	session := client.New()
	takeTicket(session)
	bridge.Run(append(session.Plugins(), ecs.Func("arena.bridge", func(app *ecs.App) error {
		bridge.Command(app, func(j join) error { return session.Join(j.Name) })
		bridge.Command(app, func(snareMe) error { session.SnareMe(); return nil })
		bridge.Command(app, func(stallLink) error { session.StallLink(); return nil })
		bridge.Command(app, session.SetLab)
		bridge.Event[client.Setup](app)(ecs.Entity{}, client.NewSetup())

		input, showFrame, tell := bridge.Input[client.Input](app), bridge.Event[client.Frame](app), bridge.Event[client.News](app)
		app.Include(bridge.Pace{Update: func(dt time.Duration) error {
			drawn, err := session.Advance(dt, *input)
			if drawn {
				showFrame(ecs.Entity{}, session.Frame)
				if news, ok := session.TakeNews(); ok {
					tell(ecs.Entity{}, news)
				}
			}
			return err
		}})
		return nil
	}))...)
}
