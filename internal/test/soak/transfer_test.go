package soak

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

type parcel struct {
	Number int
	Data   string
}

// transfers has each client send a burst of large messages every 10 s, which the server
// sends back. A client's Update fails if a message is lost, out of order or overdue.
var transfers = ecs.Func("transfers", func(app *ecs.App) error {
	const burst, interval = 6, 10 * time.Second
	var sent, returned int
	var waited time.Duration
	var fault error
	server, client := systems.ServerOf(app), systems.ClientOf(app)
	ecs.On(app, func(_ ecs.Entity, r systems.Received[parcel]) {
		if server != nil {
			_ = systems.SendToClient(server, r.From, r.Message) // the client may have left, and otherwise it will notice
		} else if returned++; r.Message.Number != returned {
			fault = fmt.Errorf("parcel %d came back in place of %d", r.Message.Number, returned)
		}
	})
	send := func(dt time.Duration) error {
		if waited += dt; client == nil || !client.Joined() || waited < interval {
			return fault
		}
		if waited = 0; returned != sent {
			return fmt.Errorf("%d of %d parcels have come back", returned, sent)
		}
		for range burst {
			sent++
			fault = errors.Join(fault, systems.SendToServer(client, parcel{sent, strings.Repeat("a", 30000)}))
		}
		return fault
	}
	return errors.Join(systems.Message[parcel](app, systems.Reliable), app.AddSystem(ecs.Logic, "transfers", send))
})
