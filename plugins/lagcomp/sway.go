package lagcomp

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// line is a line of fire. Its way is a unit vector.
type line struct{ origin, way mgl64.Vec3 }

// sway is a shot from a deck whose change of course the shooter's screen is still smoothing. The step
// fired from the deck's simulated pose, but the player aimed from its drawn pose.
type sway struct {
	deck uint16
	// drawn is the line on the shooter's screen, and aboard is that line on the simulated deck.
	drawn, aboard line
}

// swayOf reports false unless a shot starts at its shooter, on a deck that is drawn away from its simulated pose.
func (v *view) swayOf(shot *Shot) (sway, bool) {
	// Both are in metres. A shot that starts further off than muzzle, such as a ricochet, is where the game has put it.
	const muzzle, unseen = 1.5, 1e-3
	if !v.scenery.InUse {
		return sway{}, false
	}
	state, clock := ecs.Get[components.Movement](v.app, v.shooter), ecs.Get[components.Clock](v.app, v.shooter)
	if state == nil || clock == nil {
		return sway{}, false
	}
	met, rides := world.DeckAsMet(state, clock)
	if !rides {
		return sway{}, false
	}
	since := clock.World - shot.WorldTime
	simulated, drawn, known := v.deckPoses(state.Deck, met, since)
	local, way := simulated.ToLocal(shot.Origin), exact.Normalize(shot.Direction)
	s := sway{state.Deck, line{drawn.ToWorld(local), way}, line{shot.Origin, exact.RotateY(way, exact.Turn(drawn.Yaw, simulated.Yaw))}}
	apart := local.Sub(met.ToLocal(state.Position))
	apart[1] = 0
	isAtShooter := exact.Len(apart) <= muzzle+exact.Mul(exact.Len(state.Velocity), since.Abs().Seconds())
	return s, known && isAtShooter && exact.Distance(s.drawn.origin, shot.Origin)+exact.Distance(s.aboard.way, way) > unseen
}

// deckPoses returns the shooter's deck at the time of the shot. met is its simulated pose a while later.
func (v *view) deckPoses(deck uint16, met collision.Pose, later time.Duration) (simulated, drawn collision.Pose, known bool) {
	if v.server != nil {
		return v.screens.Deck(v.viewer, deck, v.worldTime)
	}
	track := v.scenery.Track(deck)
	if !track.IsLive() {
		return simulated, drawn, false
	}
	met.Position = exact.AddScaled(met.Position, met.Velocity, -later.Seconds())
	met.Yaw -= exact.Mul(met.Spin, later.Seconds())
	return met, track.Pose(v.worldTime), true
}

// traceSwaying is Trace for a shot with a sway. A client has everything as it is drawn. The server has
// the ship and its riders as they are simulated, and the rest as it was drawn.
func (v *view) traceSwaying(s *sway, length float64, ray *Ray) (Hit, bool) {
	first, deck, found := v.wall(s.drawn, length, ray.Radius)
	if v.server == nil {
		return v.characterOr(first, found, s.drawn, ray, nil)
	}
	if own, ownDeck, met := v.wall(s.aboard, length, ray.Radius); v.isSmoothed(ownDeck) || v.isSmoothed(deck) {
		first, found = own, met
	}
	if mate, met := v.characterOr(first, found, s.aboard, ray, func(deck uint16) bool { return deck == s.deck }); met {
		first, found = mate, true
	}
	return v.characterOr(first, found, s.drawn, ray, func(deck uint16) bool { return deck != s.deck })
}

// isSmoothed reports whether the shooter drew a body away from its simulated pose, as it does every plank of its ship.
func (v *view) isSmoothed(deck uint16) bool {
	simulated, drawn, known := v.screens.Deck(v.viewer, deck, v.worldTime)
	return known && drawn != simulated
}
