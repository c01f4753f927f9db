package scene

import (
	"errors"
	"fmt"
	"log"
	"slices"
)

// Warnings that Rules.Warn is given, wrapped.
var (
	// ErrNoMatch is about a name in the rules that picks nothing in the scene.
	ErrNoMatch = errors.New("picks nothing")
	// ErrNothingSolid is about a level with no wall, floor or platform.
	ErrNothingSolid = errors.New("nothing is solid")
)

// Decision is what Level makes of something.
type Decision struct {
	// Role is "solid", "one-way", "water", "ladder", "zone", "platform" or "left out".
	Role string
	// Why names the rule, or what the file says.
	Why string
	// Count is the number of tiles or triangles that the decision covers. For an object it is 1.
	Count int
}

// Explanation has a scene's decisions, in the order of its Layers and Objects.
type Explanation struct {
	// Layers has a Decision for each way that a layer's tiles are treated.
	Layers  [][]Decision
	Objects []Decision
	// Geometry is about Scene.Geometry.
	Geometry Decision
}

var roleNames = [...]string{ignored: "left out", platform: "platform", zone: "zone", ladder: "ladder", water: "water", oneWay: "one-way", solid: "solid"}

func (r ruling) decision(count int) Decision { return Decision{roleNames[r.role], r.why, count} }

// Explain says what Level makes of each layer and object, and why.
func (s *Scene) Explain(rules Rules) (Explanation, error) {
	j, err := newJudge(s, &rules)
	if err != nil {
		return Explanation{}, err
	}
	e := Explanation{Layers: make([][]Decision, len(s.Layers)), Geometry: j.geometry.decision(len(s.Geometry))}
	for i, heaps := range j.layers {
		places := map[Decision]int{}
		for _, h := range heaps {
			d := h.decision(0)
			if _, known := places[d]; !known {
				places[d] = len(e.Layers[i])
				e.Layers[i] = append(e.Layers[i], d)
			}
			e.Layers[i][places[d]].Count += h.count
		}
	}
	for _, r := range j.objects {
		e.Objects = append(e.Objects, r.decision(1))
	}
	return e, nil
}

// unmatched returns a warning for each name that the game listed and that picks nothing.
func (j *judge) unmatched() (warnings []error) {
	left := slices.DeleteFunc(slices.Clone(j.first), func(r rule) bool { return !r.given })
	hint := ""
	strike := func(n names, r ruling, isTile bool) {
		if r.final {
			hint = " outside the layers and nodes that are always left out"
			return
		}
		left = slices.DeleteFunc(left, func(r rule) bool { return (r.role != platform || !isTile) && r.pattern.picks(n) })
	}
	for i := 0; i < len(j.layers) && len(left) > 0; i++ {
		if l := &j.scene.Layers[i].Label; len(j.layers[i]) == 0 { // it may be a layer of objects
			strike(l.names(), j.of(l, false), false)
		}
		for _, h := range j.layers[i] {
			strike(j.namesOfTile(&j.scene.Layers[i], h.kind), h.ruling, true)
		}
	}
	for i := 0; i < len(j.objects) && len(left) > 0; i++ {
		strike(j.scene.Objects[i].names(), j.objects[i], false)
	}
	for kind, known := range j.parents {
		for l, r := range known {
			if len(left) > 0 {
				strike(l.names(), r, kind == 1)
			}
		}
	}
	for _, r := range left {
		warnings = append(warnings, fmt.Errorf("%s %w%s", r.why, ErrNoMatch, hint))
	}
	return warnings
}

// report gives the game the warnings about a level that has been built.
func (b *builder) report(warn func(error)) {
	if warn == nil {
		// Package slog would make a browser's client larger.
		warn = func(warning error) { log.Printf("warning: level %.80q: %v", b.Name, warning) }
	}
	warnings := slices.Concat(b.Warnings, b.warnings, b.judge.unmatched(), b.judge.lostGround())
	// The floor of a map from above does not count.
	hasGround := len(b.Geometry) > 0 && b.judge.geometry.role == solid && (b.Is3D || len(b.Layers) == 0)
	if !b.hasSolid && !hasGround {
		warnings = append(warnings, fmt.Errorf("%w: name the walls and floors in Rules.Solid", ErrNothingSolid))
	}
	for _, warning := range warnings {
		warn(warning)
	}
}
