package systems

import (
	"errors"

	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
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

// refusedError is a connection's error, with the causes that its reason stands for.
type refusedError struct {
	closed error
	causes []error
}

func (e refusedError) Error() string   { return e.closed.Error() }
func (e refusedError) Unwrap() []error { return append([]error{e.closed}, e.causes...) }

// withRefusal adds those causes to a connection's error, if it has any.
func withRefusal(err error) error {
	if closed, ok := errors.AsType[*net.ClosedError](err); ok {
		if refusal, ok := wire.ReadRefusal(closed.Reason); ok {
			return refusedError{err, refusalCauses[refusal.Code]}
		}
	}
	return err
}
