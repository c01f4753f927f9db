package level

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/internal/files/strictjson"
)

type report struct {
	Name      string     `json:"name"`
	Triangles int        `json:"triangles"`
	Min       mgl64.Vec3 `json:"min"`
	Max       mgl64.Vec3 `json:"max"`
	Water     int        `json:"water"`
	Ladders   int        `json:"ladders"`
	Zones     int        `json:"zones"`
	Platforms int        `json:"platforms"`
	// Layers hold tiles. Groups are the layers, groups and nodes that hold objects.
	Layers  []layerReport  `json:"layers"`
	Groups  []groupReport  `json:"groups"`
	Objects []objectReport `json:"objects"`
	// Geometry is about the triangles that belong to no object.
	Geometry decision `json:"geometry"`
	Warnings []string `json:"warnings"`
}

type decision struct {
	Role  string `json:"role"`
	Why   string `json:"why"`
	Count int    `json:"count"`
}

type layerReport struct {
	Name      string     `json:"name"`
	Tiles     int        `json:"tiles"`
	Decisions []decision `json:"decisions"`
}

type groupReport struct {
	Name      string     `json:"name"`
	Objects   int        `json:"objects"`
	Decisions []decision `json:"decisions"`
}

type objectReport struct {
	Name       string            `json:"name"`
	Class      string            `json:"class"`
	Shape      string            `json:"shape"`
	Role       string            `json:"role"`
	Why        string            `json:"why"`
	Position   mgl64.Vec3        `json:"position"`
	Size       mgl64.Vec3        `json:"size"`
	Properties map[string]string `json:"properties,omitempty"`
}

func newReport(s *scene.Scene, level *collision.Level, e scene.Explanation, warnings []string) report {
	r := report{
		Name: s.Name, Triangles: level.Solid.(*collision.Mesh).Len(), Min: s.Bounds.Min, Max: s.Bounds.Max,
		Water: len(level.Water), Platforms: len(level.Bodies), Geometry: decision(e.Geometry), Warnings: warnings,
		Layers: []layerReport{}, Groups: groupsOf(s, e), Objects: []objectReport{},
	}
	for _, z := range level.Zones {
		if z.Tag == collision.LadderTag {
			r.Ladders++
		} else {
			r.Zones++
		}
	}
	for i, l := range s.Layers {
		decisions := []decision{}
		for _, d := range e.Layers[i] {
			decisions = append(decisions, decision(d))
		}
		r.Layers = append(r.Layers, layerReport{l.Name, len(l.Tiles), decisions})
	}
	for i, o := range s.Objects {
		d := e.Objects[i]
		r.Objects = append(r.Objects, objectReport{o.Name, o.Class, o.Shape.String(), d.Role, d.Why, o.Position, o.Size, spellAll(o.Properties)})
	}
	return r
}

// groupsOf adds up the decisions on objects by their parents.
func groupsOf(s *scene.Scene, e scene.Explanation) []groupReport {
	type key struct {
		parent *scene.Label
		scene.Decision
	}
	groups, groupAt, decisionAt := []groupReport{}, map[*scene.Label]int{}, map[key]int{}
	for i, o := range s.Objects {
		if o.Parent == nil {
			continue
		}
		if _, known := groupAt[o.Parent]; !known {
			groupAt[o.Parent] = len(groups)
			groups = append(groups, groupReport{Name: o.Parent.Name})
		}
		g, k := &groups[groupAt[o.Parent]], key{o.Parent, e.Objects[i]}
		if _, known := decisionAt[k]; !known {
			decisionAt[k] = len(g.Decisions)
			g.Decisions = append(g.Decisions, decision{Role: k.Role, Why: k.Why})
		}
		g.Objects++
		g.Decisions[decisionAt[k]].Count++
	}
	return groups
}

func spellAll(properties scene.Properties) map[string]string {
	spelt := map[string]string{}
	for name, value := range properties {
		spelt[name] = spell(value)
	}
	return spelt
}

func spell(v scene.Value) string {
	switch {
	case v.Point != nil:
		return fmt.Sprint(*v.Point)
	case v.Text == "" && v.Fields != nil:
		return strings.TrimPrefix(fmt.Sprint(spellAll(v.Fields)), "map")
	case v.Items != nil:
		items := make([]string, len(v.Items))
		for i := range items {
			items[i] = spell(v.Items[i])
		}
		return fmt.Sprint(items)
	}
	return v.Text
}

func (r report) print(out io.Writer) error {
	text := strictjson.Printable
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%d triangles, %d objects, %d boxes of water, %d ladders, %d zones and %d platforms, from %.5g to %.5g\n",
		r.Triangles, len(r.Objects), r.Water, r.Ladders, r.Zones, r.Platforms, r.Min, r.Max)
	rows := func(name, unit string, decisions ...decision) {
		if len(decisions) == 0 {
			fmt.Fprintf(w, "%s\tnothing\t\t\n", text(name))
		}
		for _, d := range decisions {
			fmt.Fprintf(w, "%s\t%d %s\t%s\t%s\n", text(name), d.Count, unit, d.Role, text(d.Why))
		}
	}
	if len(r.Layers)+len(r.Groups)+r.Geometry.Count > 0 {
		fmt.Fprintln(w, "\nLAYER\tHOLDS\tROLE\tWHY")
	}
	if r.Geometry.Count > 0 {
		rows("(none)", "triangles", r.Geometry)
	}
	for _, l := range r.Layers {
		rows(cmp.Or(l.Name, "(unnamed)"), "tiles", l.Decisions...)
	}
	for _, g := range r.Groups {
		rows(cmp.Or(g.Name, "(unnamed)"), "objects", g.Decisions...)
	}
	if len(r.Objects) > 0 {
		fmt.Fprintln(w, "\nNAME\tCLASS\tSHAPE\tPOSITION\tROLE\tWHY\tPROPERTIES")
	}
	for _, o := range r.Objects {
		properties := strings.TrimSuffix(strings.TrimPrefix(fmt.Sprint(o.Properties), "map["), "]")
		fmt.Fprintf(w, "%s\t%s\t%s\t%.2f\t%s\t%s\t%s\n", text(o.Name), text(o.Class), o.Shape, o.Position, o.Role, text(o.Why), text(properties))
	}
	return w.Flush()
}
