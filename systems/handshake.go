package systems

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/surefoot-go/surefoot/internal/facts"
	"github.com/surefoot-go/surefoot/internal/schema"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

// listFacts lists all that would make two ends simulate or decode differently,
// with what a refusal should name first at the top.
func (c *core) listFacts() error {
	for _, name := range slices.Sorted(maps.Keys(c.tunings)) {
		c.facts.Add("plugin "+name, "present")
	}
	for _, name := range slices.Sorted(maps.Keys(c.tunings)) {
		c.facts.AddConfig(name, c.tunings[name])
	}
	for _, name := range slices.Sorted(slices.Values(c.stepNames)) {
		c.facts.Add("step "+name, "present")
	}
	for _, input := range c.inputs {
		c.facts.AddLayout("input", input.layout)
		if input.codec != nil {
			c.facts.Add("codec of "+input.layout.Name, fmt.Sprint(input.codec.bits, " bits"))
		}
	}
	for _, state := range c.states {
		if state != c.counts.state {
			c.facts.AddLayout("state", state.layout)
			c.facts.Add("default of "+state.layout.Name, fmt.Sprintf("hash %08x", hashPacked(c.types.Spawn, state)))
		}
	}
	for i, layouts := range [][]*schema.Layout{c.types.Events, c.types.Effects, c.types.Responses} {
		for _, layout := range layouts {
			c.facts.AddLayout([]string{"event", "effect", "response"}[i], layout)
		}
	}
	for _, g := range c.replicated {
		c.facts.AddLayout("replicated", g.layout)
	}
	for _, message := range c.messages {
		c.facts.Add("message "+message.name, message.signature)
	}

	var w net.BitWriter
	(&wire.Hello{Facts: c.facts}).Write(&w)
	if size, limit := len(w.Data()), net.MaxMessage-wire.MaxToken; size > limit {
		return fmt.Errorf("the plugins' fields and tuning take %d bytes to describe, over the limit of %d", size, limit)
	}
	return nil
}

// mismatch says why a client cannot play with this server, or returns "".
func (s *Server) mismatch(hello *wire.Hello) string {
	if hello.Version != wire.Version {
		return fmt.Sprintf("protocol version is %d on the server and %d on the client", wire.Version, hello.Version)
	}
	if differences := facts.Differences(s.core.facts, hello.Facts); differences != "" {
		return differences
	}
	if hello.LevelHash != s.core.levelHash && (!hello.LoadsLevels || s.core.levelName == "") {
		return levelMismatch(s.core.levelHash, hello.LevelHash)
	}
	return ""
}

func levelMismatch(server, client uint64) string {
	return fmt.Sprintf("the level's hash is %016x on the server and %016x on the client", server, client)
}

// The error with which a client's connection ends wraps one of these where the
// server refused it for that cause.
var (
	// ErrMismatch is a difference in protocol, plugins, tuning or level. Trying again will not help.
	ErrMismatch = errors.New("the client does not match the server")
	// ErrServerFull is Limits.Clients.
	ErrServerFull = errors.New("the server is full")
)

// refusal begins the reason with which the server closes a connection for a cause.
func refusal(cause error) string { return "refused: " + cause.Error() + ": " }

type refusedError struct{ closed, cause error }

func (e refusedError) Error() string   { return e.closed.Error() }
func (e refusedError) Unwrap() []error { return []error{e.closed, e.cause} }

// withCause adds to a connection's error the cause that its reason gives.
func withCause(err error) error {
	if closed, ok := errors.AsType[*net.ClosedError](err); ok {
		for _, cause := range []error{ErrMismatch, ErrServerFull} {
			if strings.HasPrefix(closed.Reason, refusal(cause)) {
				return refusedError{err, cause}
			}
		}
	}
	return err
}
