package level

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/internal/files/strictjson"
)

// In pixels.
const longest, margin, heading = 1200, 24, 56

const style = `text{font:11px system-ui,sans-serif;fill:#222;paint-order:stroke;stroke:#fff;stroke-width:2.5}
.title{font-size:16px;font-weight:600}path{stroke-linejoin:round}
.solid{fill:#8d99a6;stroke:#5d6975;stroke-width:.4}.one-way{fill:#e69f0040;stroke:#e69f00;stroke-width:2}
.water{fill:#56b4e980}.ladder{fill:#009e7350;stroke:#009e73}.object{fill:none;stroke:#b0307a}.map{fill:none;stroke:#ccc}`

// canvas draws the world flat.
type canvas struct {
	bytes.Buffer
	fromAbove bool
	low, high mgl64.Vec2
	scale     float64
}

// flat has y down.
func (c *canvas) flat(p mgl64.Vec3) mgl64.Vec2 {
	if c.fromAbove {
		return mgl64.Vec2{p[0], p[2]}
	}
	return mgl64.Vec2{p[0], -p[1]}
}

func (c *canvas) pixel(p mgl64.Vec3) mgl64.Vec2 {
	return c.flat(p).Sub(c.low).Mul(c.scale).Add(mgl64.Vec2{margin, heading})
}

func (c *canvas) fit(points []mgl64.Vec3) {
	c.low, c.high = c.flat(points[0]), c.flat(points[0])
	for _, p := range points {
		for i, x := range c.flat(p) {
			c.low[i], c.high[i] = min(c.low[i], x), max(c.high[i], x)
		}
	}
	c.scale = longest / max(c.high[0]-c.low[0], c.high[1]-c.low[1], 1)
}

// outline draws points. attributes is never a user's text.
func (c *canvas) outline(attributes string, closed bool, points ...mgl64.Vec3) {
	fmt.Fprintf(c, `<path %s d="M`, attributes)
	for _, p := range points {
		at := c.pixel(p)
		fmt.Fprintf(c, " %.1f,%.1f", at[0], at[1])
	}
	if closed {
		c.WriteByte('z')
	}
	c.WriteString("\"/>\n")
}

func (c *canvas) box(class string, centre, size mgl64.Vec3, yaw float64) {
	pose, half := collision.Pose{Position: centre, Yaw: yaw}, size.Mul(0.5)
	// These corners make a rectangle both from the side and from above.
	c.outline(`class="`+class+`"`, true, pose.ToWorld(half), pose.ToWorld(mgl64.Vec3{-half[0], half[1], half[2]}),
		pose.ToWorld(half.Mul(-1)), pose.ToWorld(mgl64.Vec3{half[0], -half[1], -half[2]}))
}

func (c *canvas) volume(class string, v collision.Volume) {
	c.box(class, v.Min.Add(v.Max).Mul(0.5), v.Max.Sub(v.Min), 0)
}

func escape(text string) string {
	return html.EscapeString(strictjson.Printable(fmt.Sprintf("%.60s", text)))
}

func plot(s *scene.Scene, level *collision.Level, title string, fromAbove bool, overlay func(*canvas)) []byte {
	mesh := level.Solid.(*collision.Mesh)
	low, high := mesh.Bounds()
	points := []mgl64.Vec3{s.Bounds.Min, s.Bounds.Max}
	if mesh.Len() > 0 {
		points = append(points, low, high)
	}
	for _, o := range s.Objects {
		points = append(append(points, o.Position), o.Points...)
	}
	c := &canvas{fromAbove: fromAbove}
	c.fit(points)
	size := c.high.Sub(c.low).Mul(c.scale).Add(mgl64.Vec2{2 * margin, heading + margin})
	fmt.Fprintf(c, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0[1]f" height="%.0[2]f" viewBox="0 0 %.0[1]f %.0[2]f" role="img">
<title>%[3]s</title><style>%[4]s</style><rect width="100%%" height="100%%" fill="#fff"/>
<text class="title" x="%[5]d" y="24">%[3]s</text>
<text x="%[5]d" y="42">%.4[6]g m wide. Grey is solid, orange one-way, blue water, green a ladder and purple an object.</text>
`, max(size[0], 560), size[1], escape(title), style, margin, c.high[0]-c.low[0])
	c.volume("map", s.Bounds)
	c.triangles(mesh.AppendTriangles(nil, low, high), level, low[1], high[1])
	for _, w := range level.Water {
		c.volume("water", w)
	}
	for _, z := range level.Zones {
		c.box("ladder", z.Position, z.Size, z.Yaw)
	}
	overlay(c)
	for i := range s.Objects {
		c.object(&s.Objects[i])
	}
	c.WriteString("</svg>\n")
	return c.Bytes()
}

// triangles draws the higher ones later and, from above, lighter.
func (c *canvas) triangles(g collision.Geometry, level *collision.Level, lowest, highest float64) {
	height := func(t collision.Triangle) float64 { return (t.A[1] + t.B[1] + t.C[1]) / 3 }
	slices.SortStableFunc(g, func(a, b collision.Triangle) int { return cmp.Compare(height(a), height(b)) })
	for _, t := range g {
		attributes := `class="solid"`
		if level.IsOneWay(t.Material) {
			attributes = `class="one-way"`
		} else if c.fromAbove {
			grey := int(110 + 125*(height(t)-lowest)/max(highest-lowest, 1e-9))
			attributes += fmt.Sprintf(` style="fill:rgb(%d,%d,%d)"`, grey, grey+4, grey+10)
		}
		c.outline(attributes, true, t.A, t.B, t.C)
	}
}

func (c *canvas) object(o *scene.Object) {
	at := c.pixel(o.Centre)
	switch o.Shape {
	case scene.Point:
		fmt.Fprintf(c, "<circle class=\"object\" cx=\"%.1f\" cy=\"%.1f\" r=\"4\"/>\n", at[0], at[1])
	case scene.Mesh:
		c.box("object", o.Centre, o.Size, o.Yaw)
	default:
		c.outline(`class="object"`, o.Shape != scene.Line, o.Points...)
	}
	if label := cmp.Or(o.Name, o.Class); label != "" {
		fmt.Fprintf(c, "<text text-anchor=\"middle\" x=\"%.1f\" y=\"%.1f\">%s</text>\n", at[0], at[1]-6, escape(label))
	}
}
