package save

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// deck is the body that a character was on or over, and where that was.
type deck struct {
	// Name names a level's body, and Piece describes scenery.
	Name     string
	Piece    *piece `json:",omitempty"`
	Position mgl64.Vec3
	Yaw      float64
	// Aloft says that the character was over the body, as in a jump or on a ladder, and not riding it.
	Aloft bool `json:",omitempty"`
}

// piece identifies a piece of scenery in a save. It has no name, and its id lasts only as long as the server.
type piece struct {
	ID        components.NetID
	Signature uint64
	// Built is where it began, and Speed how fast it was going.
	Built mgl64.Vec3
	Speed float64
	// Unique says that it had moved, and that no other piece had its shape and tag.
	Unique bool `json:",omitempty"`
}

func (g *game) world() *world.World { return g.store.Runner.World }

// deckOf returns nil for a character that no moving body is under.
func (g *game) deckOf(c *Copy) *deck {
	// aloftWithin is higher than a jump or a mast.
	const aloftWithin = 50
	w, state := g.world(), State[components.Movement](c)
	number := state.Deck
	if w.Scenery != nil {
		number = w.Scenery.SharedDeck(state, State[components.Clock](c))
	}
	if number == 0 && !state.Grounded() {
		if hit, found := w.At(c.Time).DeckUnder(state.Position, aloftWithin); found {
			number = hit.Deck
		}
	}
	body := w.Level.Body(int(number) - 1)
	if body == nil {
		return nil
	}
	pose, asMet := world.DeckAsMet(state, State[components.Clock](c))
	if !asMet {
		pose = w.Level.Pose(int(number)-1, c.Time)
	}
	d := &deck{Name: body.Name, Position: pose.Position, Yaw: pose.Yaw, Aloft: state.Deck == 0}
	if w.IsPiece(number) {
		k := w.Scenery.Track(number)
		d.Piece = &piece{k.ID, k.Signature(), k.Built, exact.Len(pose.Velocity), pose.Position != k.Built && w.Scenery.IsUnique(k)}
	}
	return d
}

func (g *game) findDeck(saved *deck) (number uint16, found bool) {
	if saved.Name != "" {
		body, found := g.level().BodyIndex(saved.Name)
		return uint16(body + 1), found
	}
	if g.world().Scenery == nil || saved.Piece == nil {
		return 0, false
	}
	// Look for the very same piece, or else an identical piece that a restarted server has built in the same place.
	// A piece that is still the only one of its sort, such as the game's one ship, is found wherever it is.
	const savedWithin = 5 // seconds of the character
	nearest, alike := 0.001+exact.Mul(saved.Piece.Speed, savedWithin), 0
	for k := range g.world().Scenery.Bodies {
		isSame, away := k.ID == saved.Piece.ID && k.Built == saved.Piece.Built, exact.Distance(k.Built, saved.Position)
		if !isSame && away > nearest && !saved.Piece.Unique || k.Signature() != saved.Piece.Signature {
			continue
		}
		if isSame {
			return world.NumberOf(k.Slot), true
		}
		if alike++; away <= nearest {
			number, found, nearest = world.NumberOf(k.Slot), true, away
		} else if !found {
			number = world.NumberOf(k.Slot)
		}
	}
	return number, found || alike == 1
}

// restoreDeck carries a character from where its deck was to where it is. Scenery comes and
// goes in play, so a piece that is no longer there is not missed, and the character stays where it was.
// inPluginMode says that the character is not falling, though its mode has yet to be restored.
func (g *game) restoreDeck(c *Copy, saved *deck, inPluginMode bool) {
	number, found := g.findDeck(saved)
	if !found {
		if saved.Name != "" && !saved.Aloft {
			c.Lacks(fmt.Sprintf("body %q, on which the character stood", saved.Name))
		}
		return
	}
	state := State[components.Movement](c)
	if !saved.Aloft {
		state.Deck = number
	}
	then, now := collision.Pose{Position: saved.Position, Yaw: saved.Yaw}, g.level().Pose(int(number)-1, c.Time)
	if now.Position == then.Position && now.Yaw == then.Yaw {
		return // the way there and back would round
	}
	turn := now.Yaw - then.Yaw
	state.Position = now.ToWorld(then.ToLocal(state.Position))
	state.Velocity = exact.RotateY(state.Velocity.Sub(state.Inherited), turn)
	if saved.Aloft && state.Mode == components.Falling && !inPluginMode {
		state.Inherited = now.VelocityAt(state.Position)
	} else {
		state.Inherited = exact.RotateY(state.Inherited, turn)
	}
	state.Velocity = state.Velocity.Add(state.Inherited)
	state.Floor = exact.RotateY(state.Floor, turn)
	state.Yaw = exact.WrapAngle(state.Yaw + turn)
	state.ViewYaw = exact.WrapAngle(state.ViewYaw + turn)
}
