package debugdraw

import (
	"image/color"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// Kind is what a line is part of.
type Kind uint8

// The kinds of line, in the order that Lines gives them.
const (
	TriangleLine Kind = iota
	ZoneLine
	CapsuleLine
	GhostLine
	// CorrectionLine goes from where an owner had its character to where it was put.
	CorrectionLine
	// MeshLine, LinkLine and PathLine are a navigation mesh, its jumps, drops and ladders, and the paths that followers take.
	MeshLine
	LinkLine
	PathLine
)

// Color returns a colour for the kind that colour-blind players can tell from the others.
func (k Kind) Color() color.RGBA {
	colors := [...]color.RGBA{
		{200, 200, 200, 255}, {86, 180, 233, 255}, {0, 200, 140, 255}, {240, 228, 66, 255}, {255, 80, 0, 255},
		{0, 114, 178, 255}, {204, 121, 167, 255}, {230, 159, 0, 255},
	}
	return colors[min(int(k), len(colors)-1)]
}

// Line is in world space.
type Line struct {
	From, To mgl64.Vec3
	Kind     Kind
}

// Source appends a plugin's own lines within about so many metres of a place.
type Source func(dst []Line, around mgl64.Vec3, metres float64) []Line

type sources struct{ all []Source }

// AddSource makes Lines end with the lines of a source. Call it from a plugin's Build.
func AddSource(app *ecs.App, source Source) {
	added := ecs.Resource[sources](app)
	added.all = append(added.all, source)
}

// pen adds lines of one kind.
type pen struct {
	lines []Line
	kind  Kind
}

// Lines appends the lines within about so many metres of a place, for this frame.
func Lines(dst []Line, app *ecs.App, around mgl64.Vec3, metres float64) []Line {
	var level collision.Moment
	if client := systems.ClientOf(app); client != nil {
		level = client.Level()
	} else if server := systems.ServerOf(app); server != nil {
		level = server.Level()
	}
	p := &pen{lines: dst}
	reach := mgl64.Vec3{metres, metres, metres}
	for _, t := range level.AppendTriangles(nil, around.Sub(reach), around.Add(reach)) {
		p.loop(t.A, t.B, t.C)
	}
	p.kind = ZoneLine
	ball := collision.Capsule{Position: around.Sub(mgl64.Vec3{0, metres, 0}), Radius: metres}
	for _, z := range level.Zones(nil, ball, mgl64.Vec3{}, 0) {
		p.zone(z, z.At(level.Time()))
	}
	p.kind = CapsuleLine
	ecs.Each(app, func(e ecs.Entity, shown *components.Shown) {
		if state := ecs.Get[components.Movement](app, e); state != nil && exact.Distance(shown.Position, around) <= metres {
			p.capsule(collision.Pose{Position: shown.Position, Yaw: shown.Yaw}, state.Capsule)
		}
	})
	if _, listed := ecs.Listed[Plugin](app); listed {
		p.owner(app)
	}
	for _, source := range ecs.Resource[sources](app).all {
		p.lines = source(p.lines, around, metres)
	}
	return p.lines
}

// owner draws what only a client's own character has.
func (p *pen) owner(app *ecs.App) {
	client := systems.ClientOf(app)
	if client == nil {
		return
	}
	if own, playing := client.Character(); playing && ecs.Get[Ghost](app, own) != nil {
		ghost := ecs.Get[Ghost](app, own)
		p.kind = GhostLine
		p.capsule(collision.Pose{Position: ghost.Position, Yaw: ghost.Yaw}, ecs.Get[components.Movement](app, own).Capsule)
	}
	p.kind = CorrectionLine
	for _, c := range ecs.Resource[corrections](app).recent {
		p.line(c.from, c.to)
		// The cross shows even one that moved nothing.
		for _, arm := range [...]mgl64.Vec3{{0.1, 0.1, 0}, {0.1, -0.1, 0}, {0, 0, 0.1}} {
			p.line(c.to.Sub(arm), c.to.Add(arm))
		}
	}
}
