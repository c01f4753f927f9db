package components_test

import (
	"fmt"

	"github.com/surefoot-go/surefoot/components"
)

func ExampleDefaultSettings() {
	moon := components.DefaultSettings()
	moon.Gravity, moon.AirJumps = 1.62, 1
	fmt.Println(moon.Validate())

	moon.SlopeLimit = 100
	fmt.Println(moon.Validate())
	// Output:
	// <nil>
	// settings: SlopeLimit is 100, want 0 to 85
}
