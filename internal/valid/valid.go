// Package valid checks that a parameter is in range, with one wording for every error.
package valid

import (
	"cmp"
	"fmt"
)

// Range returns an error that names a value, unless the value is from low to high. NaN is in no range.
func Range[T cmp.Ordered](name string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	return fmt.Errorf("%s is %v, want %v to %v", name, value, low, high)
}

// Default gives a nil parameter its default, and then checks its range.
func Default[T cmp.Ordered](name string, field **T, usual, low, high T) error {
	if *field == nil {
		*field = &usual
	}
	return Range(name, **field, low, high)
}

// In puts the name of a field ahead of an error that names one of its own fields.
func In(name string, err error) error {
	if err != nil {
		return fmt.Errorf("%s.%w", name, err)
	}
	return nil
}
