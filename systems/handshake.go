package systems

import (
	"errors"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// The error with which a client's connection ends wraps these where the server refused it.
var (
	// ErrRefused is any refusal, such as that of Server.Admit.
	ErrRefused = errors.New("the server refused the client")
	// ErrMismatch is a difference in protocol, plugins, tuning or level. Trying again will not help.
	ErrMismatch = errors.New("the client does not match the server")
	// ErrServerFull is Limits.Clients.
	ErrServerFull = errors.New("the server is full")
)

var refusalCauses = map[wire.RefusalCode][]error{
	wire.Refused:         {ErrRefused},
	wire.RefusedMismatch: {ErrRefused, ErrMismatch},
	wire.RefusedFull:     {ErrRefused, ErrServerFull},
}
