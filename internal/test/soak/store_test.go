package soak

import (
	"crypto/ed25519"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/session/keeper"
	"github.com/surefoot-go/surefoot/session/store"
	"github.com/surefoot-go/surefoot/systems"
	"github.com/surefoot-go/surefoot/ticket"
)

const address = "keep.example:4433"

// door admits players by ticket and stores their characters. It requires each to come back as it left.
type door struct {
	keeper.Keeper
	key     ed25519.PrivateKey
	left    map[string]likeness
	returns int
}

// likeness is what a character must keep while it is stored.
type likeness struct {
	kind   string
	energy float64
	// aboard is its position from the ship, which does not turn.
	position, aboard mgl64.Vec3
}

func newDoor(g *game, place func(keeper.Player, systems.Applicant) (systems.Admission, error)) *door {
	opened := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	now := func() time.Time {
		if g.Match == nil {
			return opened
		}
		return opened.Add(g.Now())
	}
	d := &door{key: ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), left: map[string]likeness{}}
	d.Place, d.Now, d.Blocking, d.Store = place, now, true, &store.Memory{Now: now}
	d.Tickets = ticket.NewChecker(address, opened, d.key.Public().(ed25519.PublicKey))
	return d
}

func (d *door) watch(g *game) {
	likenessOf := func(e ecs.Entity) likeness {
		position := ecs.Get[components.Movement](g.App, e).Position
		ship, _ := scenery.PoseOf(g.App, g.ship)
		return likeness{systems.KindOf(g.App, e), ecs.Get[stamina.State](g.App, e).Value, position, position.Sub(ship.Position)}
	}
	ecs.On(g.App, func(e ecs.Entity, gone keeper.Gone) { d.left[gone.ID] = likenessOf(e) })
	ecs.On(g.App, func(e ecs.Entity, arrived keeper.Arrived) {
		was, known := d.left[arrived.ID]
		delete(d.left, arrived.ID)
		if arrived.Back { // its goodbye was lost in a stall, so its stay has not ended
			assert.False(g.t, known, "%s is back after it has gone", arrived.ID)
			d.returns++
			return
		}
		if !assert.Equal(g.t, known, arrived.Restored, "%s is restored", arrived.ID) || !known {
			return
		}
		d.returns++
		now := likenessOf(e)
		assert.Equal(g.t, was.kind, now.kind)
		assert.InDelta(g.t, was.energy, now.energy, 1e-9)
		// The ship sails at up to 4 m/s, and is drawn up to 0.1 s ahead of a player's last move.
		if was.position != now.position {
			assert.Less(g.t, exact.Distance(was.aboard, now.aboard), 0.4, "%s has moved, so it is where it was on the ship", arrived.ID)
		}
	})
}

func (d *door) ticket(g *game, name, class string) string {
	token, err := ticket.Sign(d.key, ticket.Ticket{Player: name, Server: address, Data: class}, d.Now())
	require.NoError(g.t, err)
	return token
}
