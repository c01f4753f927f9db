package client

import (
	"cmp"
	"errors"
	"strings"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/host/online"
	"github.com/surefoot-go/surefoot/session"
)

// Status is what the page shows of the connection, besides the link's own notices.
type Status struct {
	Transport string `json:"transport"`
	// LabOff says that the server allows no lab.
	LabOff bool `json:"labOff"`
	// Leaving says why the browser is about to open another page.
	Leaving string `json:"leaving"`
}

// Join leaves any game, and joins under a name. A bad name changes nothing.
func (s *Session) Join(name string) error {
	parsed, err := game.ParseName(name)
	if err != nil {
		return err
	}
	if s.hasUsedTicket {
		return errors.New("your name came with your ticket")
	}
	s.link.Join()
	s.client.Token = cmp.Or(s.Ticket, game.Token(parsed.String()))
	s.hasUsedTicket = s.Ticket != ""
	return nil
}

// moved has the browser open the page of the server that the player has been sent to, since its version may differ.
func (s *Session) moved(_ ecs.Entity, moved session.Moved) {
	isPage := strings.HasPrefix(moved.Address, "http://") || strings.HasPrefix(moved.Address, "https://")
	if isPage && s.Open != nil {
		s.link.Leave()
		s.leaving = "Moving to another server"
		s.Open(moved.Address, s.client.Token)
	}
}

func (s *Session) linkChanged(_ ecs.Entity, status online.Status) {
	if status.State == online.Playing {
		s.TurnBack = nil
		s.counted = s.client.Stats() // the handshake would dwarf the rest of the lab's graph
		return
	}
	s.lab.on = false
	if hasFailed := status.Cause != ""; hasFailed && s.TurnBack != nil {
		s.link.Leave()
		s.leaving = status.Title + ". Going back."
		s.TurnBack()
	}
}
