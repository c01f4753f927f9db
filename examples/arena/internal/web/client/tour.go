package client

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// The things that the lab suggests, in the order of Frame.Tries.
const (
	shoving = iota
	walling
	rafting
	suggestions
)

const (
	// touchingGap and wallReach are in metres.
	touchingGap, wallReach = 0.2, 5
	// tourLatency is the least added round trip, in milliseconds, at which a try proves anything.
	tourLatency = 200
	// aftermath is how long a correction can take to come, at the lab's worst latency.
	aftermath = time.Second
	// otherCauses have nothing to do with what a character collides with: a shot, a respawn or a stall.
	otherCauses = snareCauses | systems.CauseTeleport | systems.CauseTiming
)

// tour keeps the score of what the lab suggests.
type tour struct {
	tries [suggestions]Try
	// countsUntil is when a correction stops being charged to each.
	countsUntil [suggestions]time.Duration
	// wall is the last that the player has raised and that counted.
	wall components.NetID
}

// counts reports whether something that the player does now counts, and notes it if not.
func (s *Session) counts(suggestion int) bool {
	lagged := s.lab.Latency >= tourLatency
	s.tour.tries[suggestion].Unlagged = flag[float32](!lagged)
	if lagged {
		s.tour.countsUntil[suggestion] = s.now + aftermath
	}
	return lagged
}

func (s *Session) countWall(_ ecs.Entity, raised game.WallRaised) {
	if s.tour.wall = 0; s.counts(walling) {
		s.tour.wall = raised.Wall
		s.tour.tries[walling].Times++
	}
}

func (s *Session) chargeTour(_ ecs.Entity, corrected systems.Corrected) {
	if corrected.Causes&otherCauses != 0 {
		return
	}
	for i, until := range s.tour.countsUntil {
		if s.now < until {
			s.tour.tries[i].Corrections++
		}
	}
}

func (s *Session) tendTour(dt time.Duration) {
	own, playing := s.client.Character()
	if !playing {
		return
	}
	for i, doing := range [suggestions]bool{shoving: s.shoves(own), walling: s.isByOwnWall(own), rafting: s.ridesRaft(own)} {
		if doing && s.counts(i) && i != walling {
			s.tour.tries[i].Seconds += float32(dt.Seconds())
		}
	}
}

// shoves reports whether the player is a heavy that walks into another character.
func (s *Session) shoves(own ecs.Entity) (shoves bool) {
	if systems.KindOf(s.app, own) != game.Heavy {
		return false
	}
	at, capsule := ecs.Get[components.Shown](s.app, own).Position, ecs.Get[components.Movement](s.app, own).Capsule
	stick := ecs.Get[components.Input](s.app, own).Stick
	ecs.Each(s.app, func(other ecs.Entity, state *components.Movement) {
		to := ecs.Get[components.Shown](s.app, other).Position.Sub(at)
		across := mgl64.Vec2{to[0], to[2]}
		touches := across.Len() < capsule.Radius+state.Capsule.Radius+touchingGap && math.Abs(to[1]) < capsule.Height/2
		shoves = shoves || other != own && touches && stick.Dot(across) > 0
	})
	return shoves
}

func (s *Session) isByOwnWall(own ecs.Entity) bool {
	wall, _ := systems.Find(s.app, s.tour.wall)
	pose, stands := scenery.PoseOf(s.app, wall)
	return stands && exact.Distance(ecs.Get[components.Shown](s.app, own).Position, pose.Position) < wallReach
}

func (s *Session) ridesRaft(own ecs.Entity) bool {
	deck, _ := scenery.DeckOf(s.app, own)
	piece := ecs.Get[components.Scenery](s.app, deck)
	return piece != nil && piece.Form.Mesh == game.Raft+1
}
