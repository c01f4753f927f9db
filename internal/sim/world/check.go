package world

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
)

// CheckPlace refuses a place that nothing can be at.
func CheckPlace(position mgl64.Vec3, yaw float64) error {
	if !(exact.Len(position) <= Radius) {
		return fmt.Errorf("position %v is not within %g m of the origin", position, Radius)
	}
	if math.IsNaN(yaw) || math.IsInf(yaw, 0) {
		return fmt.Errorf("yaw is %v", yaw)
	}
	return nil
}
