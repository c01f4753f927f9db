package scene

import (
	"fmt"
	"math"
	"regexp"
	"slices"
)

// Authors draw collision shapes for more than walls. A shape may be a hit box, or a slope in ground that has no shapes.

// These match the lower-case words of a name, with a space between.
var (
	// actor finds what a game makes for itself, unless fixture finds that it is only a part of the name of a wall.
	actor = regexp.MustCompile(`\b(player|hero|character|enemy|enemies|monster|mob|boss|npc|coin|gem|key|item|pick ?up|power ?up|` +
		`collect[ai]ble|trigger|sensor|check ?point|portal|exit|goal)s?\b`)
	fixture = regexp.MustCompile(`\b(block|box|boxes|wall|door|gate|floor|ground|platform|room|arena)s?\b`)
)

// isByShape reports whether something is solid only because it has collision shapes.
func (r ruling) isByShape() bool { return r.stated && r.why == Collider.String() }

// unlessHitBox vetoes a collision shape if a label, or a parent of the label, is named for a creature or a pickup.
func (r ruling) unlessHitBox(l *Label) ruling {
	for ; l != nil && r.isByShape(); l = l.Parent {
		for _, name := range append([]string{l.Name, l.Class}, l.Tags...) {
			if words := wordsOf(name); actor.MatchString(words) && !fixture.MatchString(words) {
				r.veto = fmt.Sprintf("the name %.80q makes its shape a hit box", name)
				return r
			}
		}
	}
	return r
}

// isSlope reports whether a tile's shape, seen from the side, covers the bottom of its cell and has a sloping top.
func (l *Layer) isSlope(k *TileKind) bool {
	near := math.Abs(l.Down[1]) / 10 // shapes are drawn by hand
	var left, right, slopes bool
	for _, t := range k.Geometry {
		normal := normalOf(t)
		slopes = slopes || normal[1] > 0 && math.Abs(normal[0]) > normal[1]/10
		for _, p := range [...][3]float64{t.A, t.B, t.C} {
			isLow := math.Abs(p[1]-l.Down[1]) < near
			left, right = left || isLow && math.Abs(p[0]) < near, right || isLow && math.Abs(p[0]-l.Across[0]) < near
		}
	}
	return left && right && slopes
}

// lostGround returns a warning for each layer whose author seems to have drawn a shape only where a tile is no square.
func (j *judge) lostGround() (warnings []error) {
	for i, heaps := range j.layers {
		if l := &j.scene.Layers[i]; j.slopesRestOnArt(l, heaps) {
			warnings = append(warnings, fmt.Errorf("the slopes of layer %.80q rest on tiles with no shape, which are not solid: name the layer in Rules.Solid, or give it the property solid", l.Name))
		}
	}
	return warnings
}

// slopesRestOnArt reports whether most of a layer's slopes rest on tiles that are not solid, and such
// tiles outnumber the solid tiles.
func (j *judge) slopesRestOnArt(l *Layer, heaps []heap) bool {
	isShapeless := func(h heap) bool { return j.byDefault && h.role == ignored && h.fallback != never }
	slopes, shapeless, lead := map[*TileKind]bool{}, map[*TileKind]bool{}, 0
	for _, h := range heaps {
		if isShapeless(h) {
			shapeless[h.kind] = true
			lead += h.count
		} else if h.role == solid {
			slopes[h.kind] = h.isByShape() && l.isSlope(h.kind)
			lead -= h.count
		}
	}
	if lead <= 0 || !slices.ContainsFunc(heaps, func(h heap) bool { return slopes[h.kind] }) {
		return false
	}
	beneath, resting := map[cell]bool{}, 0
	for _, t := range l.Tiles {
		if slopes[t.TileKind] {
			beneath[cell{t.Column, t.Row + 1}] = true
		}
	}
	for _, t := range l.Tiles {
		if shapeless[t.TileKind] && beneath[cell{t.Column, t.Row}] {
			resting++
		}
	}
	return 2*resting > len(beneath)
}
