package level

import (
	"context"
	"errors"
	"flag"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/nav"
)

const meshUsage = `  -mesh
        add the default character's navigation mesh to the plot
  -path X,Y,Z:X,Y,Z
        add the mesh and the path between two points; may be repeated
`

const meshStyle = `<style>.mesh{fill:#0072b255;stroke:#0072b2;stroke-width:.6}.strip{stroke:#0072b2;stroke-width:4}
.link{fill:none;stroke:#cc79a7;stroke-dasharray:3 2}.route{fill:none;stroke:#d55e00;stroke-width:2.5}</style>
<text x="%d" y="54">Dark blue is the navigation mesh, dashed pink a link and red a path.</text>
`

// navigation is what the flags ask to be drawn of the navigation mesh.
type navigation struct {
	wanted bool
	trips  [][2]mgl64.Vec3
}

func (n *navigation) addFlags(flags *flag.FlagSet) {
	flags.BoolVar(&n.wanted, "mesh", false, "")
	flags.Func("path", "", func(text string) error {
		var from, to mgl64.Vec3
		if _, err := fmt.Sscanf(text+"\n", "%g,%g,%g:%g,%g,%g\n", &from[0], &from[1], &from[2], &to[0], &to[1], &to[2]); err != nil {
			return errors.New("want two points, as in 0,0,0:10,0,5")
		}
		n.wanted, n.trips = true, append(n.trips, [2]mgl64.Vec3{from, to})
		return nil
	})
}

// overlay bakes the mesh and finds the paths, and returns what draws them. warn hears of each path that is not complete.
func (n *navigation) overlay(level *collision.Level, plane components.Plane, warn func(error)) (func(*canvas), error) {
	if !n.wanted {
		return func(*canvas) {}, nil
	}
	settings := components.DefaultSettings()
	settings.Plane = plane
	mesh, err := nav.Bake(context.Background(), level, nav.Options{Settings: settings})
	if err != nil {
		return nil, fmt.Errorf("-mesh: %w", err)
	}
	paths := make([]nav.Path, len(n.trips))
	for i, trip := range n.trips {
		switch mesh.NewQuery().Path(&paths[i], trip[0], trip[1]) {
		case nav.OffMesh:
			warn(fmt.Errorf("-path: the start %v is not on the navigation mesh", trip[0]))
		case nav.Partial:
			warn(fmt.Errorf("-path: %v cannot be reached from %v, so the nearest approach is drawn", trip[1], trip[0]))
		}
	}
	return func(c *canvas) { c.navigation(mesh, paths) }, nil
}

func (c *canvas) navigation(mesh *nav.Mesh, paths []nav.Path) {
	fmt.Fprintf(c, meshStyle, margin)
	class := `class="strip"`
	if c.fromAbove {
		class = `class="mesh"`
	}
	for polygon := range mesh.Polygons() {
		c.outline(class, true, polygon.Corners...)
	}
	for link := range mesh.Links() {
		c.outline(`class="link"`, false, link.From, link.To)
	}
	for _, path := range paths {
		var points []mgl64.Vec3
		for _, corner := range path.Corners {
			points = append(points, corner.Position)
		}
		if len(points) > 0 {
			c.outline(`class="route"`, false, points...)
		}
	}
}

// planeOf returns the plane of the characters that a level is made for.
func planeOf(is3D, topDown bool) components.Plane {
	switch {
	case is3D:
		return components.NoPlane
	case topDown:
		return components.TopDown
	}
	return components.SideScrolling
}
