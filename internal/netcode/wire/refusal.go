package wire

import (
	"errors"
	"strings"

	"github.com/surefoot-go/surefoot/net"
)

// RefusalCode says why a server will not let a client join.
type RefusalCode uint8

// The codes.
const (
	// Refused is for any cause without a code of its own, such as the game's.
	Refused RefusalCode = iota
	RefusedMismatch
	RefusedFull
)

// A refusal travels as a connection's close reason, since that is the only thing
// that is sure to arrive. These words are its format in every version, so that
// releases which share nothing else still understand it.
const (
	refusalMark      = "refused"
	refusalSeparator = ": "
)

var refusalCodes = map[RefusalCode]string{
	RefusedMismatch: "the client does not match the server",
	RefusedFull:     "the server is full",
}

// Refusal is a server's answer to a client that cannot join.
type Refusal struct {
	Code   RefusalCode
	Detail string
}

// Reason returns the close reason that carries the refusal.
func (r Refusal) Reason() string {
	fields := []string{refusalMark, r.Detail}
	if code, ok := refusalCodes[r.Code]; ok {
		fields = []string{refusalMark, code, r.Detail}
	}
	return strings.Join(fields, refusalSeparator)
}

// ReadRefusal decodes a close reason, and reports whether it is a refusal.
func ReadRefusal(reason string) (Refusal, bool) {
	mark, rest, _ := strings.Cut(reason, refusalSeparator)
	if mark != refusalMark {
		return Refusal{}, false
	}
	field, detail, _ := strings.Cut(rest, refusalSeparator)
	for code, name := range refusalCodes {
		if field == name {
			return Refusal{code, detail}, true
		}
	}
	return Refusal{Refused, rest}, true
}

// refusedError is a connection's error, with the causes that its reason stands for.
type refusedError struct {
	closed error
	causes []error
}

func (e refusedError) Error() string   { return e.closed.Error() }
func (e refusedError) Unwrap() []error { return append([]error{e.closed}, e.causes...) }

// WithRefusal has a connection's error wrap the causes of its refusal, if it is one.
func WithRefusal(err error, causes map[RefusalCode][]error) error {
	if closed, ok := errors.AsType[*net.ClosedError](err); ok {
		if refusal, ok := ReadRefusal(closed.Reason); ok {
			return refusedError{err, causes[refusal.Code]}
		}
	}
	return err
}
