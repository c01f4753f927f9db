package game

import (
	"errors"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// MaxHealth is what a character spawns with.
const MaxHealth = 100

// Player is replicated on every character. A client's own character gets it a
// moment after it spawns.
type Player struct {
	Name Name
	// Score counts the characters that it has knocked out.
	Score  uint16
	Health uint8
	Bot    bool
	// Peaceful says that bots leave it alone.
	Peaceful bool
}

// Pickup is replicated on an entity of its own for each of Map.Pickups.
type Pickup struct {
	Position mgl64.Vec3 `net:"discrete"`
	// Ready is false for a while after someone has taken the boost.
	Ready bool
}

// Knockout is a message to all: a character lost its health or fell out, and has respawned.
type Knockout struct {
	Victim components.NetID
	// Victor is zero for a fall that nobody caused.
	Victor                 components.NetID
	VictimName, VictorName string
	Fell                   bool
}

// People is a message to all. It lists the players who are not bots, best first, since a client is
// sent only the nearest characters. It comes when the list changes, or when a person joins.
type People struct{ Best []Person }

// MostPeople is the length to which People.Best is cut.
const MostPeople = 8

// Person is an entry of People.
type Person struct {
	ID    components.NetID
	Name  Name
	Score uint16
}

func buildPlayers(app *ecs.App) error {
	systems.Replicated[Player](app)
	systems.Replicated[Pickup](app)
	return errors.Join(systems.Message[Knockout](app, systems.Reliable), systems.Message[People](app, systems.Reliable))
}
