package online

import (
	"errors"
	"strings"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/session"
	"github.com/surefoot-go/surefoot/systems"
)

// State is how a Link stands with its server.
type State string

// The states. A link keeps dialling in all but Offline, Playing, Kicked and Outdated.
const (
	// Offline is before Join and after Leave.
	Offline    State = "offline"
	Connecting State = "connecting"
	Playing    State = "playing"
	// Lost follows the end of a connection, and Unreachable a dial that had no answer.
	Lost        State = "lost"
	Unreachable State = "unreachable"
	// Full is any limit on connections, or a Server.Admit that returned systems.ErrServerFull.
	Full State = "full"
	// Draining is a server that takes no newcomers because it is about to stop.
	Draining State = "draining"
	// Refused is any other refusal, such as an error from Server.Admit.
	Refused State = "refused"
	// Kicked follows Server.Disconnect, which a keeper also calls when the player joins from elsewhere.
	Kicked State = "kicked"
	// Outdated is a server of another build. Only a new client can join it.
	Outdated State = "outdated"
)

// Status says how a Link stands. It is also an event, which the link emits at each change.
type Status struct {
	State State
	// Title and Detail are for the player. Both are empty while Playing or Offline.
	Title, Detail string
	// Cause is the error behind the state, for a log.
	Cause string
	// Transport names the connection's transport while Playing.
	Transport string
}

// explain describes the end of a dial or of a connection. before is the status until then.
func explain(cause error, before Status) Status {
	var refusal net.Refusal
	// said is the game's own words. A reason that Surefoot wrote, such as a timeout, is only for Cause.
	var said, verb string
	refused, isRefusedDial := errors.AsType[*net.RefusedError](cause)
	closed, wasConnected := errors.AsType[*net.ClosedError](cause)
	if isRefusedDial {
		refusal, said = refused.Cause, refused.Reason
	} else if wasConnected && closed.Remote {
		if verb, said, _ = strings.Cut(closed.Reason, ": "); verb != "refused" && verb != "disconnected" && verb != "server closed" {
			said = ""
		}
	}
	isRefusal := isRefusedDial || errors.Is(cause, systems.ErrRefused)
	status := func(state State, title, detail string) Status {
		return Status{State: state, Title: title, Detail: detail, Cause: cause.Error()}
	}

	switch {
	case errors.Is(cause, systems.ErrMismatch):
		return status(Outdated, "This game and the server are different versions", "Load the game again to get the server's version.")
	case refusal == net.ServerFull, errors.Is(cause, systems.ErrServerFull), isRefusal && strings.Contains(said, systems.ErrServerFull.Error()):
		return status(Full, "The server is full", "You will join as soon as someone leaves.")
	case refusal == net.AddressFull:
		return status(Full, "Too many players share your network address", "You will join as soon as one of them leaves.")
	case refusal == net.Draining, isRefusal && said == session.Draining:
		return status(Draining, "The server is closing", "It takes no new players. You will join when it is back.")
	case refusal == net.OriginDenied:
		return status(Refused, "The server does not accept this page", "Its owner must list the page's address in Limits.Origins.")
	case isRefusal:
		return status(Refused, "The server turned you away", sentence(said)+"Trying again.")
	case verb == "disconnected":
		return status(Kicked, "The server has disconnected you", strings.TrimSpace(sentence(said)))
	case before.State == Lost:
		return before // why it was lost says more than why a retry failed
	case wasConnected:
		return status(Lost, "Connection lost", sentence(said)+"Reconnecting.")
	}
	return status(Unreachable, "The server cannot be reached", "Trying again.")
}

// sentence makes the first line of a server's reason into a sentence that another can follow.
func sentence(reason string) string {
	reason, _, _ = strings.Cut(reason, "\n")
	if reason = strings.Trim(reason, ". \r"); reason == "" {
		return ""
	}
	if first := reason[0]; first >= 'a' && first <= 'z' {
		reason = string(first-'a'+'A') + reason[1:]
	}
	if strings.HasSuffix(reason, "!") || strings.HasSuffix(reason, "?") {
		return reason + " "
	}
	return reason + ". "
}
