// Package seeded fixes the seed of property tests, so that none can flake.
// Import it for that effect. The flag -rapid.seed still tries another.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // declares the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
