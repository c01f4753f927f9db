package game

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
)

// The map from above:
//
//	+--------------------------------+
//	| tower  pool          pit, with |
//	| ladder               turntable |
//	|             steep       runway |
//	|       ramp  DECK  lift         |
//	|             stairs             |
//	|   mud                   ice    |
//	|             tunnel             |
//	+--------------------------------+

type vec = mgl64.Vec3

const (
	deckHeight  = 3.0
	towerHeight = 5.0
	poolDepth   = 2.6
	// tunnelHeight lets a character through crouched, but not standing.
	tunnelHeight = 1.4
	bedrock      = -4.0
)

// plot is a rectangle of ground.
type plot struct{ west, north, east, south float64 }

var (
	field    = plot{-25, -25, 25, 25}
	pool     = plot{-16, -23, -6, -14}
	pit      = plot{10, -20, 20, -10}
	icePatch = plot{10, 10, 22, 22}
	mudPatch = plot{-21, 11, -12, 19}
)

func (p plot) volume(bottom, top float64) collision.Volume {
	return collision.Volume{Min: vec{p.west, bottom, p.north}, Max: vec{p.east, top, p.south}}
}

func (p plot) block(bottom, top float64, material string) collision.Geometry {
	v := p.volume(bottom, top)
	return collision.Box(v.Min, v.Max).WithMaterial(material)
}

// without returns the up to four plots that are left around a hole.
func (p plot) without(hole plot) []plot {
	hole = plot{max(p.west, hole.west), max(p.north, hole.north), min(p.east, hole.east), min(p.south, hole.south)}
	if hole.empty() {
		return []plot{p}
	}
	return slices.DeleteFunc([]plot{
		{p.west, p.north, p.east, hole.north},
		{p.west, hole.south, p.east, p.south},
		{p.west, hole.north, hole.west, hole.south},
		{hole.east, hole.north, p.east, hole.south},
	}, plot.empty)
}

func (p plot) empty() bool { return p.west >= p.east || p.north >= p.south }

func ground() collision.Geometry {
	plain := []plot{field}
	for _, hole := range []plot{pool, pit, icePatch, mudPatch} {
		var rest []plot
		for _, p := range plain {
			rest = append(rest, p.without(hole)...)
		}
		plain = rest
	}
	geometry := slices.Concat(
		icePatch.block(bedrock, 0, MaterialIce),
		mudPatch.block(bedrock, 0, MaterialMud),
		pool.block(bedrock, -poolDepth, MaterialPool),
		ramp(vec{-11, -poolDepth, -18.5}, vec{-6, 0, -18.5}, 9, MaterialPool),
	)
	for _, p := range plain {
		geometry = append(geometry, p.block(bedrock, 0, MaterialFloor)...)
	}
	return geometry
}

func walls() (geometry collision.Geometry) {
	for _, p := range (plot{-26, -26, 26, 26}).without(field) {
		geometry = append(geometry, p.block(bedrock, 2, MaterialWall)...)
	}
	return geometry
}

func deck() collision.Geometry {
	stairs := collision.Must(collision.Stairs(vec{0, 0, 11}, vec{0, deckHeight, 5}, 4, 12))
	return slices.Concat(
		plot{-5, -5, 5, 5}.block(0, deckHeight, MaterialDeck),
		stairs.WithMaterial(MaterialStairs),
		ramp(vec{-14, 0, 0}, vec{-5, deckHeight, 0}, 4, MaterialRamp),
		// At 53° this one can be slid down, but not climbed.
		ramp(vec{0, 0, -7.25}, vec{0, deckHeight, -5}, 5, MaterialSteep),
	)
}

func tower() collision.Geometry { return plot{-22, -22, -17, -17}.block(0, towerHeight, MaterialDeck) }

// runway is the wall to run on, against the east boundary.
func runway() collision.Geometry { return plot{24.7, -22, 25, -6}.block(0, 5, MaterialRunway) }

func tunnel() collision.Geometry {
	return slices.Concat(
		plot{-3, 16.8, 3, 17.2}.block(0, tunnelHeight, MaterialTunnel),
		plot{-3, 19.8, 3, 20.2}.block(0, tunnelHeight, MaterialTunnel),
		plot{-3, 16.8, 3, 20.2}.block(tunnelHeight, tunnelHeight+0.25, MaterialTunnel),
	)
}

func cover() collision.Geometry {
	pillar := func(x, z float64) collision.Geometry {
		return collision.Must(collision.Cylinder(vec{x, 0, z}, 0.8, 4, 12)).WithMaterial(MaterialWall)
	}
	return slices.Concat(
		pillar(-12, -10.5), pillar(14, 0), pillar(-20, 0),
		// Two jumps up these reach the tunnel's roof.
		plot{-1, 20.2, 1, 21.8}.block(0, 0.8, MaterialCrate),
		plot{6.5, -15, 8, -13.5}.block(0, 0.8, MaterialCrate),
		plot{22, -1, 24, 1}.block(0, 0.8, MaterialCrate),
	)
}

func ramp(foot, top vec, width float64, material string) collision.Geometry {
	return collision.Must(collision.Ramp(foot, top, width)).WithMaterial(material)
}
