package scene

import (
	"cmp"
	"strconv"
)

// ruling is a verdict, and how it came about.
type ruling struct {
	rule
	// stated says that the file calls the thing solid, and no rule does.
	stated bool
	// alone says that the statement leaves the rest of the file as it was.
	alone bool
	// veto, unless it is empty, is why the thing cannot be solid.
	veto string
	// final says that nothing inside the thing can differ.
	final bool
	// fallback says when a thing that nothing picks is solid.
	fallback fallback
}

// fallback ranks what is solid in a file that does not say. Only the highest rank in the scene is.
type fallback uint8

const (
	never fallback = iota
	ifOnlyArt
	ifUnsaid
	// said is the rank of a scene whose file or rules say what is solid.
	said
)

// heap is the tiles of one kind in one layer.
type heap struct {
	kind  *TileKind
	count int
	ruling
}

// judge applies Rules to a scene.
type judge struct {
	scene       *Scene
	first, last []rule
	oneWay      *picker
	// byDefault says that Rules.Solid is nil.
	byDefault  bool
	parents    [2]map[*Label]ruling // for objects, and for tiles
	layerNames map[string]bool

	// These are the results, in the scene's order.
	layers   [][]heap
	objects  []ruling
	geometry ruling
}

func newJudge(s *Scene, r *Rules) (j *judge, err error) {
	j = &judge{scene: s, oneWay: newPicker(), byDefault: r.Solid == nil, parents: [2]map[*Label]ruling{{}, {}}, layerNames: map[string]bool{}}
	if j.first, j.last, err = r.flatten(); err != nil {
		return nil, err
	}
	for _, rule := range j.first {
		if rule.role == oneWay {
			j.oneWay.patterns = append(j.oneWay.patterns, rule.pattern)
		}
	}
	for i := range s.Layers {
		j.layerNames[plain(s.Layers[i].Name)] = true
	}
	for i := range s.Layers {
		j.layers = append(j.layers, j.ofLayer(&s.Layers[i]))
	}
	for i := range s.Objects {
		j.objects = append(j.objects, j.ofObject(&s.Objects[i]))
	}
	j.settleTheRest()
	return j, nil
}

// settleTheRest decides what nothing has picked.
func (j *judge) settleTheRest() {
	highest := j.highestRank()
	settle := func(r *ruling) {
		switch {
		case r.role != unpicked:
		case r.fallback != never && r.fallback == highest:
			r.role, r.why = solid, "the file does not say what collides"
		case r.fallback != never && highest == said && j.byDefault:
			r.role, r.why = ignored, "the file says what collides"
		default:
			r.role, r.why = ignored, cmp.Or(r.why, "no rule picks it")
		}
	}
	for _, heaps := range j.layers {
		for i := range heaps {
			settle(&heaps[i].ruling)
		}
	}
	for i := range j.objects {
		settle(&j.objects[i])
	}
	j.geometry.role, j.geometry.why = solid, "no rule can name it"
	if j.scene.Is3D && j.byDefault {
		j.geometry = ruling{fallback: ifUnsaid}
		settle(&j.geometry)
	}
}

func (j *judge) highestRank() (highest fallback) {
	if !j.byDefault {
		return said
	}
	note := func(r ruling) {
		if r.role == solid && r.stated && !r.alone {
			highest = said
		} else if r.role == unpicked {
			highest = max(highest, r.fallback)
		}
	}
	for i, heaps := range j.layers {
		note(j.of(&j.scene.Layers[i].Label, true).vetoed()) // an empty collision layer says that nothing collides
		for _, h := range heaps {
			note(h.ruling)
		}
	}
	for i, r := range j.objects {
		if len(j.scene.Objects[i].Geometry) > 0 {
			note(r)
		}
	}
	if j.scene.Is3D && len(j.scene.Geometry) > 0 {
		note(ruling{fallback: ifUnsaid})
	}
	return highest
}

func firstOf(rules []rule, n names, isTile bool) ruling {
	for _, r := range rules {
		if (r.role != platform || !isTile) && r.pattern.picks(n) {
			return ruling{rule: r}
		}
	}
	return ruling{}
}

// of returns the ruling that a layer, group or node passes on to what it holds.
func (j *judge) of(l *Label, isTile bool) ruling {
	if l == nil {
		return ruling{}
	}
	known := j.parents[0]
	if isTile {
		known = j.parents[1]
	}
	r, ok := known[l]
	if !ok {
		r = j.under(j.of(l.Parent, isTile), l, l.names(), isTile)
		known[l] = r
	}
	return r
}

// under returns the ruling on a label, given the ruling on its parent.
func (j *judge) under(parent ruling, l *Label, n names, isTile bool) ruling {
	if parent.final {
		return parent
	}
	if l.Physics == Parallax || l.Physics == Removed {
		return ruling{rule: rule{verdict: verdict{role: ignored}, why: l.Physics.String()}, final: true}
	}
	r, says := firstOf(j.first, n, isTile), l.statement()
	// Godot calls every shape "CollisionShape3D", whatever its parent makes of it.
	isShape := j.scene.Is3D && (l.Physics == Collider || l.Physics == Trigger || l.Physics == Dynamic)
	// Any kind of collision makes a tile solid. On an object it may describe a creature's own body.
	if r.role == unpicked && says.collides && j.byDefault && !isShape && (isTile || !says.alone) {
		r = stated(says.why)
		r.alone = says.alone
	}
	if r.role == unpicked {
		r = firstOf(j.last, n, isTile)
	}
	// A node's children are things of their own, such as the trunk of a tree that is not solid.
	if !j.scene.Is3D || r.role == unpicked && l.Physics != Collider {
		r.veto = parent.veto
	}
	if says.passes && r.role != oneWay { // "solid=false" beside "one-way" means from above only
		r.veto = says.why
	}
	if r.role == unpicked {
		r.rule, r.stated, r.alone = parent.rule, parent.stated, parent.alone
	}
	return r
}

func stated(why string) ruling {
	return ruling{rule: rule{verdict: verdict{role: solid}, why: why}, stated: true}
}

// vetoed applies a ruling's veto. A platform keeps its role, since it still carries its children.
func (r ruling) vetoed() ruling {
	if r.veto != "" && (r.role == solid || r.role == oneWay || r.role == unpicked) {
		r.role, r.why = ignored, r.veto
	}
	return r
}

// leaf returns the ruling on a tile or an object itself, which its Physics has a part in.
func (j *judge) leaf(parent ruling, l *Label, n names, isTile bool, rank fallback) ruling {
	if l.Physics == Art && !parent.final {
		parent = ruling{veto: parent.veto}
	}
	r := j.under(parent, l, n, isTile)
	isNearSpawn := j.scene.Is3D && r.role == ignored && !r.given && !r.final
	switch {
	case l.Physics == Unsaid:
		r.fallback = rank
	case l.Physics == Trigger:
		r.veto = Trigger.String()
	case l.Physics == Collider && j.byDefault && (r.role == unpicked || isNearSpawn):
		r.rule, r.stated = stated(Collider.String()).rule, true
	case l.Physics != Collider && r.role == unpicked:
		r.why = l.Physics.String()
	}
	return r
}

func (j *judge) ofObject(o *Object) ruling {
	rank := never
	if o.Shape == Mesh {
		rank = ifUnsaid
	}
	r := j.leaf(j.of(o.Parent, false), &o.Label, o.names(), false, rank)
	if o.Shape == Sprite && r.isByShape() {
		// A sprite with a name may be a creature, whose hit box says nothing about the ground.
		r.alone = o.Name != "" || o.Class != ""
		r = r.unlessHitBox(&o.Label)
	}
	return r.vetoed()
}

func (j *judge) ofLayer(l *Layer) (heaps []heap) {
	layer, places := j.of(&l.Label, true), map[*TileKind]int{}
	for _, t := range l.Tiles {
		place, known := places[t.TileKind]
		if !known {
			place = len(heaps)
			places[t.TileKind] = place
			heaps = append(heaps, heap{kind: t.TileKind, ruling: j.ofTile(l, layer, t.TileKind)})
		}
		heaps[place].count++
	}
	return heaps
}

func (j *judge) ofTile(l *Layer, layer ruling, k *TileKind) ruling {
	rank := ifUnsaid
	if l.Physics == Art {
		rank = ifOnlyArt
	}
	r := j.leaf(layer, &k.Label, j.namesOfTile(l, k), true, rank)
	// A tileset says that a tile collides wherever it is used. A rule about one layer knows better.
	if r.stated && k.Physics != Art && (layer.given || layer.role == oneWay) {
		r.rule, r.stated = layer.rule, false
	}
	return r.unlessHitBox(&l.Label).vetoed()
}

func (j *judge) namesOfTile(l *Layer, k *TileKind) names {
	n, layer, tileset, value := k.names(), plain(l.Name), plain(k.Tileset), ":"+strconv.Itoa(k.Value)
	n.numbers = []string{layer + value}
	if tileset != "" {
		n.numbers = append(n.numbers, layer+":"+tileset+value)
		if !j.layerNames[tileset] {
			n.numbers = append(n.numbers, tileset+value)
		}
	}
	return n
}
