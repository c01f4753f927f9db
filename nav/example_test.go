package nav_test

import (
	"context"
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/nav"
)

func Example() {
	level, err := collision.TileGrid{TopDown: true, Size: 2, Text: `
		#######
		#..#..#
		#..#..#
		#.....#
		#######`}.Level()
	if err != nil {
		log.Fatal(err)
	}
	mesh, err := nav.Bake(context.Background(), level, nav.Options{})
	if err != nil {
		log.Fatal(err)
	}
	var path nav.Path
	status := mesh.NewQuery().Path(&path, mgl64.Vec3{3, 0, 3}, mgl64.Vec3{11, 0, 3})
	fmt.Printf("%v, %.0f m\n", status, path.Length())
	// Output: complete, 11 m
}
