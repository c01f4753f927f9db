package collision_test

import (
	"fmt"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
)

func ExampleLevel() {
	floor, err := collision.NewMesh(collision.Box(mgl64.Vec3{-20, -1, -20}, mgl64.Vec3{20, 0, 20}).WithMaterial("Ice"))
	if err != nil {
		log.Fatal(err)
	}
	deck, err := collision.NewMesh(collision.Box(mgl64.Vec3{-2, -0.5, -2}, mgl64.Vec3{2, 0, 2}))
	if err != nil {
		log.Fatal(err)
	}
	level := &collision.Level{
		Solid: floor,
		Bodies: []collision.Body{{
			Name: "lift",
			Mesh: deck,
			Path: collision.Shuttle{From: mgl64.Vec3{0, 1, 0}, To: mgl64.Vec3{0, 7, 0}, Period: 6 * time.Second},
		}},
		Surfaces: []collision.Surface{{Material: "ice", Friction: 0.1}},
	}
	if err := level.Validate(); err != nil {
		log.Fatal(err)
	}

	now, down := level.At(2*time.Second, nil), mgl64.Vec3{0, -20, 0}
	if hit, ok := now.Ray(mgl64.Vec3{0, 10, 0}, down); ok {
		fmt.Printf("%s at %.1f m\n", hit.Body.Name, hit.Point.Y())
	}
	if hit, ok := now.Sweep(collision.Capsule{Position: mgl64.Vec3{5, 10, 0}, Radius: 0.34, Height: 1.76}, down); ok {
		fmt.Printf("friction %v after %.0f%% of the way\n", level.Friction(hit.Material), 100*hit.Fraction)
	}
	// Output:
	// lift at 5.0 m
	// friction 0.1 after 50% of the way
}
