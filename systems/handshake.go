package systems

import (
	"errors"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// The error with which a client's connection ends wraps these where the server refused it.
var (
	// ErrRefused is any refusal, such as an error from Server.Admit.
	ErrRefused = errors.New("the server refused the client")
	// ErrMismatch is a difference in protocol, plugins, tuning or level. Trying again will not help.
	ErrMismatch = errors.New("the client does not match the server")
	// ErrServerFull means that the server has reached Limits.Clients.
	ErrServerFull = errors.New("the server is full")
)

var refusalCauses = map[wire.RefusalCode][]error{
	wire.Refused:         {ErrRefused},
	wire.RefusedMismatch: {ErrRefused, ErrMismatch},
	wire.RefusedFull:     {ErrRefused, ErrServerFull},
}

// mismatch says why a client cannot play with the server, or returns "".
func (s *Server) mismatch(hello *wire.Hello) string {
	if mismatch := hello.Mismatch(s.core.catalog.Facts); mismatch != "" {
		return mismatch
	}
	if level := &s.core.world; hello.LevelHash != level.Hash && (!hello.LoadsLevels || level.Name == "") {
		return world.Mismatch(level.Hash, hello.LevelHash).Error()
	}
	return ""
}
