package client

import (
	"errors"
	"strings"

	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/systems"
)

// Notice says in plain words why there is no game. With no Title, there is one.
type Notice struct {
	Title  string `json:"title,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Reload says that dialling again would not help.
	Reload bool `json:"reload,omitempty"`
}

// Status is how the session stands with the server.
type Status struct {
	Notice
	Transport string `json:"transport,omitempty"`
	// LabOff says that the server allows no lab.
	LabOff bool `json:"labOff,omitempty"`
}

const connectionLost = "Connection lost"

// explain words the end of a dial or a connection. before is the notice that is up now.
func explain(cause error, before Notice) Notice {
	var refused *net.RefusedError
	var closed *net.ClosedError
	reason, turnedAway := cause.Error(), false
	if errors.As(cause, &refused) {
		reason, turnedAway = refused.Reason, true
	} else if errors.As(cause, &closed) {
		// The notice has its own word for a refusal.
		reason, turnedAway = strings.TrimPrefix(closed.Reason, "refused: "), errors.Is(cause, systems.ErrRefused)
	}
	details := "\n\n(" + game.Printable(strings.ReplaceAll(reason, "\n", "; ")) + ")"

	switch {
	case refused != nil && refused.Cause == net.ServerFull, errors.Is(cause, systems.ErrServerFull):
		return Notice{Title: "The server is full", Detail: "You will join as soon as someone leaves."}
	case errors.Is(cause, systems.ErrMismatch):
		const advice = "Reload the page. If that does not help, restart the server, or write its prebuilt page again."
		return Notice{Title: "This page and the server are different versions", Detail: advice + details, Reload: true}
	case turnedAway:
		return Notice{Title: "The server turned you away", Detail: "Trying again." + details}
	case before.Title == connectionLost:
		return before // why it was lost says more than why a retry failed
	case closed != nil:
		return Notice{Title: connectionLost, Detail: "Reconnecting." + details}
	}
	return Notice{Title: "The server cannot be reached", Detail: "Trying again." + details}
}
