// Package misuse tells a mistake in how the arena was called from any other failure.
package misuse

import "fmt"

// Error is a mistake on the command line or in the environment.
type Error struct{ error }

// Errorf is fmt.Errorf for an Error.
func Errorf(format string, args ...any) error { return Error{fmt.Errorf(format, args...)} }
