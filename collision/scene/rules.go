package scene

import (
	"fmt"
	"maps"
	"slices"
)

// Rules say what a scene's tiles and objects are, by lists of names. A nil list has its default.
//
// A name in a list picks each thing that has that name, class or tag, or a property of that name that is true.
// Picking a layer, group or node picks everything in it. "key=value" picks by a property's value. "layer:3",
// "tileset:3" and "layer:tileset:3" pick the tiles of one Value; where a layer and a tileset share a name, the
// short form means the layer. Letter case, spaces, hyphens and underscores do not matter, and * stands for any
// text. A name also picks numbered copies: "ladder" picks "Ladder2" and "Ladder.001". 1 and 0 are true and false.
//
// A name that picks a thing itself beats a name that picks its parent. Among equals, the first list wins.
//
// Whatever the lists say, a parallax layer is left out. Nor is anything solid that has a property
// such as "collision", "collides" or "solid" set to false or "none", or "sensor" set to true, or a name such as "no collision".
type Rules struct {
	// Ignore leaves things out of the level. Its default, "spawn*" and "*spawn", comes after the other lists.
	Ignore []string
	// Platforms are objects that become bodies, one-way if OneWay picks them too. A platform goes to and fro as its
	// properties say: "to", a point or an object, or else "dx", "dy" and "dz" in metres, along the axes that Scene.Up
	// gives; "period" in seconds, by default for 2 m/s; "spin" in degrees a second. A platform with none of those
	// properties is a door. A node's children go with it, zones too, unless it has neither a mesh nor motion.
	Platforms []string
	// Zones gives the Tag of the zones that each name makes. Their Data is from the
	// properties "data0" to "data3". An ellipse is a sphere or, from above, a cylinder.
	Zones map[string]uint16
	// Ladders become zones with collision.LadderTag, under a one-way floor. A line, or an upright
	// plane, is thickened to one tile. The default is "ladder", "ladders" and "ladder colli*".
	Ladders []string
	// Water has the default "water" and "water volume". A 2D object is filled with boxes, to
	// within a quarter of a tile. A tile is its whole cell. A mesh's outline from above is filled up to its
	// surface, to within 0.25 m or 1% of its width, or more coarsely if that takes over 256 boxes. A mesh
	// with no underside reaches the level's bottom. Water that moves with a platform is one box.
	Water []string
	// OneWay has the default "one-way", "one-way platform*" and "one-way colli*". Its material is
	// collision.OneWayMaterial, followed by a space and its own material, if it has one.
	OneWay []string
	// Solid is by default whatever the file says collides:
	//
	//   - A layer, node, object, class or tag that is called "solid", or has a word such as
	//     "collision", "collider" or "collides" in its name.
	//   - Whatever has such a property, or "blocked", set to true or to a text such as "solid"; or "passable" set to false.
	//   - A [Collider], such as a tile with shapes. A shape is only a hit box if its layer, or its [Sprite], is named
	//     with a word such as "player", "enemy", "coin", "item" or "trigger". "solid" set to true overrides the word.
	//
	// If the file marks nothing as colliding, the default is every tile and mesh that no other list picks.
	// The material is a mesh's own, the property "material", or a tile's class. The properties
	// "conveyor_x" and "conveyor_z", in m/s along the level's axes, make a conveyor. It gets a material of
	// its own, such as "belt conveyor 2 0", and an entry in the level's Surfaces.
	Solid []string

	// Warn is told of what is probably a mistake, but still gives a level: an [ErrNoMatch], an
	// [ErrNothingSolid], a doubtful axis, slopes with no ground, or one of Scene.Warnings. The default prints it with package log.
	Warn func(warning error) `json:"-"`
}

type role uint8

const (
	unpicked role = iota
	ignored
	platform
	zone
	ladder
	water
	oneWay
	solid
)

// verdict is what the rules make of something.
type verdict struct {
	role role
	tag  uint16
}

// rule is one name in a list.
type rule struct {
	verdict
	pattern pattern
	// why names the rule, for a reader.
	why string
	// given says that the game listed it, so it is no default.
	given bool
}

// flatten returns the rules in the order that they are tried. The last are tried only after the file's own statements.
func (r *Rules) flatten() (first, last []rule, err error) {
	add := func(to *[]rule, list string, v verdict, names []string, defaults ...string) {
		given, prefix := names != nil, "Rules."
		if !given {
			names, prefix = defaults, "default "
		}
		for _, name := range names {
			if plain(name) == "" {
				err = fmt.Errorf("the rule %s has a blank name, among %q", list, names)
			}
			*to = append(*to, rule{v, newPattern(name), fmt.Sprintf("%s%s %q", prefix, list, name), given})
		}
	}
	add(&first, "Ignore", verdict{role: ignored}, r.Ignore)
	add(&first, "Platforms", verdict{role: platform}, r.Platforms)
	for _, name := range slices.Sorted(maps.Keys(r.Zones)) {
		add(&first, "Zones", verdict{zone, r.Zones[name]}, []string{name})
	}
	add(&first, "Ladders", verdict{role: ladder}, r.Ladders, "ladder", "ladders", "ladder colli*")
	add(&first, "Water", verdict{role: water}, r.Water, "water", "water volume")
	add(&first, "OneWay", verdict{role: oneWay}, r.OneWay, "one-way", "one-way platform*", "one-way colli*")
	add(&first, "Solid", verdict{role: solid}, r.Solid)
	if r.Ignore == nil {
		add(&last, "Ignore", verdict{role: ignored}, nil, "spawn*", "*spawn")
	}
	return first, last, err
}
