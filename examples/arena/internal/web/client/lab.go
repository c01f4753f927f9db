package client

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/systems"
)

// LabSettings are the net lab's controls. The zero value changes nothing.
type LabSettings struct {
	// Latency is added to the round trip. It and Jitter are in milliseconds.
	Latency, Jitter int
	// Loss is from 0 to 1.
	Loss float64
	// FrameRate is up to 1,000 frames a second, or 0 for one in each Advance.
	FrameRate                              int
	NoPrediction, NoCombining, NoSmoothing bool
	// Delivery is the name of a game.Delivery.
	Delivery string
	Peaceful bool
}

// Correction is a marker: the character was at From, and the server put it at To.
type Correction struct {
	From   mgl64.Vec3 `json:"from"`
	To     mgl64.Vec3 `json:"to"`
	Metres float64    `json:"metres"`
	// Field is the first that differed, and Values says how each did.
	Field  string `json:"field"`
	Values string `json:"values"`
	Cause  string `json:"cause"`
}

type lab struct {
	// LabSettings are the settings in force: wanted while the lab is on, and otherwise none.
	LabSettings
	wanted LabSettings
	// on and refused are the server's word. Neither is set before it has spoken.
	on, refused bool
	// told is what the server was sent on this connection, or nil. A character that
	// is come back to keeps its old settings, so each connection begins by sending them.
	told *game.LabSettings
	// effectWait is the server's cap on an acknowledged effect's deadline.
	effectWait time.Duration
	trial      *trial
	nextSnare  time.Duration
}

func (l LabSettings) conditions() simlink.Conditions {
	return simlink.Conditions{RTT: time.Duration(l.Latency) * time.Millisecond, Jitter: time.Duration(l.Jitter) * time.Millisecond, Loss: l.Loss}
}

func (l LabSettings) forServer() (game.LabSettings, error) {
	for delivery := range game.Delivery(game.DeliveryCount) {
		if delivery.String() == cmp.Or(l.Delivery, game.Acknowledged.String()) {
			return game.LabSettings{Delivery: delivery, Peaceful: l.Peaceful}, nil
		}
	}
	return game.LabSettings{}, fmt.Errorf("no delivery is named %q", l.Delivery)
}

// SetLab changes the lab's settings. They apply wherever the server has the lab on, across reconnections.
func (s *Session) SetLab(settings LabSettings) error {
	if settings.FrameRate < 0 || settings.FrameRate > 1000 {
		return fmt.Errorf("FrameRate is %d, and must be from 0 to 1,000", settings.FrameRate)
	}
	_, err := settings.forServer()
	if err = cmp.Or(err, settings.conditions().Validate()); err != nil {
		return err
	}
	s.lab.wanted = settings
	s.tendLab()
	return nil
}

// stallLength is about as long as a Wi-Fi scan can hold a link up.
const stallLength = 900 * time.Millisecond

// StallLink drops every packet in both directions for a moment, if the lab is on.
func (s *Session) StallLink() {
	if s.lab.on && s.link.Lagged() != nil {
		s.link.Lagged().Outage(stallLength)
	}
}

func (s *Session) tendLab() {
	l := &s.lab
	if l.on = l.on && s.link.Lagged() != nil; !l.on {
		l.LabSettings, l.trial = LabSettings{}, nil
	} else if l.LabSettings != l.wanted {
		l.LabSettings = l.wanted
		_ = s.link.Lagged().SetConditions(l.conditions()) // SetLab has checked them
	}
	if settings, _ := l.forServer(); l.on && (l.told == nil || settings != *l.told) && systems.SendToServer(s.client, settings) == nil {
		l.told = new(settings)
	}
	s.client.NoPrediction = l.NoPrediction
	s.client.NoCombining = l.NoCombining
	s.client.NoSmoothing = l.NoSmoothing
}

func (s *Session) listenForLab(app *ecs.App) {
	l := &s.lab
	ecs.On(app, s.countWall)
	ecs.On(app, func(_ ecs.Entity, got systems.Received[game.LabStatus]) {
		if !l.on { // the first word on this connection
			l.LabSettings, l.told = LabSettings{}, nil
		}
		l.on, l.refused = got.Message.On, !got.Message.On
		l.effectWait = got.Message.EffectWait
	})
	ecs.On(app, func(_ ecs.Entity, corrected systems.Corrected) {
		if corrected.Causes&systems.CauseTeleport != 0 {
			return // a respawn is no misprediction
		}
		s.news.Corrections = append(s.news.Corrections, markerFor(corrected))
	})
}

func markerFor(c systems.Corrected) Correction {
	marker := Correction{From: c.From, To: c.To, Metres: exact.Distance(c.From, c.To), Field: "an error check", Cause: c.Causes.String()}
	if len(c.Differences) > 0 {
		marker.Field = strings.TrimPrefix(c.Differences[0].Field, "components.")
	}
	var values strings.Builder
	for _, d := range c.Differences {
		fmt.Fprintf(&values, "%s: you had %s, the server %s\n", d.Field, d.Owner, d.Server)
	}
	marker.Values = values.String()
	return marker
}
