package client

import (
	"time"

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
	byAWall
	rafting
	suggestions
)

const (
	// touchingGap and wallReach are in metres.
	touchingGap, wallReach = 0.2, 5
	// aftermath is how long a correction can take to come, at the lab's worst latency.
	aftermath = time.Second
	// otherCauses have nothing to do with what a character meets: a shot, a respawn or a stall.
	otherCauses = snareCauses | systems.CauseTeleport | systems.CauseTiming
)

// tour keeps the score of what the lab suggests.
type tour struct {
	tries [suggestions]Try
	// countsUntil is when a correction stops being charged to each.
	countsUntil [suggestions]time.Duration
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
	_, aboard := scenery.DeckOf(s.app, own)
	besideWall := s.isByAWall(own)
	doing := [suggestions]bool{shoving: s.touchesAnother(own), byAWall: besideWall, rafting: aboard && !besideWall}
	for i, is := range doing {
		if is {
			s.tour.tries[i].Seconds += float32(dt.Seconds())
			s.tour.countsUntil[i] = s.now + aftermath
		}
	}
}

func (s *Session) touchesAnother(own ecs.Entity) (touches bool) {
	radius := func(e ecs.Entity) float64 { return ecs.Get[components.Movement](s.app, e).Capsule.Radius }
	at := ecs.Get[components.Shown](s.app, own).Position
	ecs.Each(s.app, func(other ecs.Entity, shown *components.Shown) {
		if other != own && exact.Distance(at, shown.Position) < radius(own)+radius(other)+touchingGap {
			touches = true
		}
	})
	return touches
}

func (s *Session) isByAWall(own ecs.Entity) (near bool) {
	at := ecs.Get[components.Shown](s.app, own).Position
	ecs.Each(s.app, func(e ecs.Entity, piece *components.Scenery) {
		pose, _ := scenery.PoseOf(s.app, e)
		if piece.Form.Mesh == game.Wall+1 && exact.Distance(at, pose.Position) < wallReach {
			near = true
		}
	})
	return near
}
