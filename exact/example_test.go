package exact_test

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
)

// A dash that gives the same bits on the server and in a browser.
func Example() {
	velocity := mgl64.Vec3{0, 0, -5}
	velocity = exact.AddScaled(velocity, exact.Forward(90), 5)
	fmt.Println(velocity, exact.YawOf(velocity))
	fmt.Println(exact.Turn(170, -170))
	// Output:
	// [-5 0 -5] 45
	// 20
}
