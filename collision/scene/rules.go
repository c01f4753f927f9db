package scene

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Rules say what a scene's tiles and objects are, by lists of names. A nil list has its default.
//
// A name picks whatever has it as its name, class or tag, or as a property that is
// true, and all that is in a layer, group or node that does. "key=value" picks by a
// property's value, and "layer:3" the tiles of one Value in one layer. Letter case,
// spaces, hyphens, underscores and Blender's ".001" do not matter, and * stands for any text.
// 1 and 0 are true and false.
//
// What picks a thing itself beats what picks its parent. Among equals, the first list wins.
type Rules struct {
	// Ignore leaves things out of the level. Its default, "spawn*", "*spawn" and
	// "solid=false", comes after the other lists.
	Ignore []string
	// Platforms are objects that become bodies, one-way if OneWay picks them too. One goes
	// to and fro as its properties say: "to", a point or an object, or else "dx", "dy" and "dz" in
	// metres; "period" in seconds, by default for 2 m/s; "spin" in degrees a second. With none it is a door.
	// A node's children go with it, zones too, unless it has neither a mesh nor motion.
	Platforms []string
	// Zones gives the Tag of the zones that each name makes. Their Data is from the
	// properties "data0" to "data3". An ellipse is a sphere or, from above, a cylinder.
	Zones map[string]uint16
	// Ladders become zones with collision.LadderTag, under a one-way floor. Default "ladder" and "ladders".
	Ladders []string
	// Water has the default "water" and "water volume".
	Water []string
	// OneWay has the default "one-way". Its material is collision.OneWayMaterial, and then
	// after a space any that it has of its own.
	OneWay []string
	// Solid has the default "solid", "collision" and "collisions", and every tile and mesh that
	// nothing else picks. The material is a mesh's own, the property "material", or a tile's class.
	// The properties "conveyor_x" and "conveyor_z", in m/s along the level's axes, make a conveyor. It
	// gets a material of its own, such as "belt conveyor 2 0", and an entry in the level's Surfaces.
	Solid []string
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

type rule struct {
	verdict
	*picker
}

// judge applies Rules.
type judge struct {
	rules  []rule
	oneWay *picker
	// rest is the role of the tiles and meshes that nothing picks.
	rest    role
	parents [2]map[*Label]verdict // for objects, and for tiles
}

func orDefault(names []string, defaults ...string) *picker {
	if names == nil {
		names = defaults
	}
	return newPicker(names)
}

func newJudge(r *Rules) (*judge, error) {
	j := &judge{oneWay: orDefault(r.OneWay, "one-way"), parents: [2]map[*Label]verdict{{}, {}}}
	add := func(role role, tag uint16, p *picker) { j.rules = append(j.rules, rule{verdict{role, tag}, p}) }
	add(ignored, 0, newPicker(r.Ignore))
	add(platform, 0, newPicker(r.Platforms))
	for _, name := range slices.Sorted(maps.Keys(r.Zones)) {
		add(zone, r.Zones[name], newPicker([]string{name}))
	}
	add(ladder, 0, orDefault(r.Ladders, "ladder", "ladders"))
	add(water, 0, orDefault(r.Water, "water", "water volume"))
	add(oneWay, 0, j.oneWay)
	add(solid, 0, orDefault(r.Solid, "solid", "collision", "collisions"))
	if r.Ignore == nil {
		add(ignored, 0, newPicker([]string{"spawn*", "*spawn", "solid=false"}))
	}
	if r.Solid == nil {
		j.rest = solid
	}
	for _, rule := range j.rules {
		if slices.Contains(rule.patterns, "") {
			return nil, fmt.Errorf("the rules have a blank name, among %q", rule.patterns)
		}
	}
	return j, nil
}

// first returns the verdict of the first rule that picks any of these plain names.
func (j *judge) first(names []string, isTile bool) verdict {
	for _, r := range j.rules {
		if r.picks(names) && (r.role != platform || !isTile) {
			return r.verdict
		}
	}
	return verdict{}
}

// of returns the verdict on a label, or failing that on its nearest parent.
func (j *judge) of(l *Label, isTile bool) verdict {
	if l == nil {
		return verdict{}
	}
	known := j.parents[0]
	if isTile {
		known = j.parents[1]
	}
	v, ok := known[l]
	if !ok {
		if v = j.first(l.names(), isTile); v.role == unpicked {
			v = j.of(l.Parent, isTile)
		}
		known[l] = v
	}
	return v
}

func (j *judge) ofObject(o *Object) verdict {
	v := j.of(&o.Label, false)
	if v.role == unpicked && o.Shape == Mesh {
		v.role = j.rest
	}
	return v
}

func (j *judge) ofTile(l *Layer, k *TileKind) verdict {
	v := j.first(append(k.names(), plain(l.Name)+":"+strconv.Itoa(k.Value)), true)
	if v.role == unpicked {
		v = j.of(&l.Label, true)
	}
	if v.role == unpicked {
		v.role = j.rest
	}
	return v
}

// picker is a list of names.
type picker struct {
	patterns []string
	known    map[*Label]bool
}

// literal leaves * as the only character that path.Match does not take as it is.
var literal = strings.NewReplacer(`\`, `\\`, "[", `\[`, "?", `\?`)

func newPicker(names []string) *picker {
	p := &picker{known: map[*Label]bool{}}
	for _, name := range names {
		p.patterns = append(p.patterns, literal.Replace(plain(name)))
	}
	return p
}

func (p *picker) picks(names []string) bool {
	for _, pattern := range p.patterns {
		for _, name := range names {
			if strings.Contains(name, "=") && !strings.Contains(pattern, "=") {
				continue // or "spawn*" would pick whatever has a spawn rate
			}
			if matches, _ := path.Match(pattern, name); matches && name != "" {
				return true
			}
		}
	}
	return false
}

// within reports whether the picker picks a label or any of its parents.
func (p *picker) within(l *Label) bool {
	if l == nil {
		return false
	}
	picked, ok := p.known[l]
	if !ok {
		picked = p.picks(l.names()) || p.within(l.Parent)
		p.known[l] = picked
	}
	return picked
}

var (
	copyNumber = regexp.MustCompile(`\.\d{3,}$`)
	// A slash goes too, since * would not match one.
	separators = strings.NewReplacer(" ", "", "-", "", "_", "", "/", "")
)

func plain(name string) string { return separators.Replace(strings.ToLower(name)) }

// names returns all that a label can be picked by.
func (l *Label) names() []string {
	names := []string{plain(l.Name), plain(copyNumber.ReplaceAllString(l.Name, "")), plain(l.Class)}
	for _, tag := range l.Tags {
		names = append(names, plain(tag))
	}
	for key, value := range l.Properties {
		// Blender before 3.5 has no boolean property, so people use 1 and 0, or text.
		switch text := strings.ToLower(value.Text); {
		case value.Bool || text == "1" || text == "true":
			names = append(names, plain(key), plain(key)+"=true")
		case text == "0":
			names = append(names, plain(key)+"=false")
		}
		names = append(names, plain(key)+"="+plain(value.Text))
	}
	return names
}
