package client

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/systems"
)

// News is what happens now and then, and all text.
type News struct {
	// Status, Roster and Buffs are there only when they have changed.
	Status *Status    `json:"status,omitempty"`
	Roster []Standing `json:"roster,omitzero"`
	Buffs  []Buff     `json:"buffs,omitzero"`
	// LostScore is what the player had, if it has just been given a new character without it.
	LostScore uint16 `json:"lostScore,omitempty"`

	Shots     []Shot     `json:"shots,omitempty"`
	Hits      []Hit      `json:"hits,omitempty"`
	Knockouts []Knockout `json:"knockouts,omitempty"`
	// Confirmed says that the server counted one of the player's shots as a hit.
	Confirmed bool `json:"confirmed,omitempty"`

	Corrections []Correction `json:"corrections,omitempty"`
	Trial       *Trial       `json:"trial,omitempty"`
}

// Shot is a tracer to draw.
type Shot struct {
	Shooter components.NetID `json:"shooter"`
	From    mgl64.Vec3       `json:"from"`
	To      mgl64.Vec3       `json:"to"`
	Weapon  string           `json:"weapon"`
}

// Hit is a weapon taking effect on someone. Own, here and in Knockout, says that the victim is the player.
type Hit struct {
	Point  mgl64.Vec3 `json:"point"`
	Weapon string     `json:"weapon"`
	Own    bool       `json:"own"`
}

// Knockout is a line of the feed. A fall that nobody caused has no Victor.
type Knockout struct {
	Victor string `json:"victor"`
	Victim string `json:"victim"`
	Fell   bool   `json:"fell"`
	Own    bool   `json:"own"`
}

// TakeNews returns what has happened since the last call, and whether anything has.
func (s *Session) TakeNews() (News, bool) {
	n := s.news
	s.news = News{}
	events := len(n.Shots) + len(n.Hits) + len(n.Knockouts) + len(n.Corrections)
	return n, events > 0 || n.Status != nil || n.Roster != nil || n.LostScore > 0 || n.Buffs != nil || n.Confirmed || n.Trial != nil
}

func (s *Session) isOwn(e ecs.Entity) bool {
	own, ok := s.client.Character()
	return ok && e == own
}

func (s *Session) listen(app *ecs.App) {
	s.listenForPeople(app)
	ecs.On(app, func(shooter ecs.Entity, shot game.Shot) {
		if end, onTarget := s.trace(shooter, shot.From, exact.Normalize(shot.To.Sub(shot.From))); onTarget {
			shot.To = end
		}
		s.news.Shots = append(s.news.Shots, Shot{systems.IDOf(app, shooter), shot.From, shot.To, shot.Weapon.String()})
	})
	ecs.On(app, func(victim ecs.Entity, hit game.Hit) {
		// The victim has moved on from where the shooter saw it.
		if shown := ecs.Get[components.Shown](app, victim); shown != nil {
			chest := shown.Position.Add(mgl64.Vec3{0, 0.6 * ecs.Get[components.Movement](app, victim).Capsule.Height, 0})
			s.news.Hits = append(s.news.Hits, Hit{chest, hit.Weapon.String(), s.isOwn(victim)})
		}
	})
	ecs.On(app, func(ecs.Entity, systems.Received[game.HitConfirmed]) { s.news.Confirmed = true })
	ecs.On(app, func(_ ecs.Entity, got systems.Received[game.Knockout]) {
		out := got.Message
		victim, _ := systems.Find(app, out.Victim)
		s.news.Knockouts = append(s.news.Knockouts, Knockout{game.Printable(out.VictorName), game.Printable(out.VictimName), out.Fell, s.isOwn(victim)})
	})
}

// noteChanges puts the status and the roster in the news, if they differ from those last sent.
func (s *Session) noteChanges() {
	if status := (Status{s.link.Status().Transport, s.lab.refused, s.leaving}); status != s.status {
		s.status, s.news.Status = status, new(status)
	}
	s.noteRoster()
}
