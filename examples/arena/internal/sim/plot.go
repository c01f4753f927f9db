package sim

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// columns is how finely a plot keeps time. It bounds the file, however long the trace.
const columns = 1200

// view is one of the ways in which the character is seen.
type view int

// In the order that they are drawn.
const (
	serverView view = iota
	proxyView
	ownerView
	drawnView
	views
)

// plot gathers a trace for drawing.
type plot struct {
	scenario *scenario
	title    string
	axes     [3]panel
	speed    panel
	yaw      panel

	// marks has the first correction in each column.
	marks       []mark
	corrections uint64
}

type mark struct {
	t float64
	correction
}

// panel is one quantity over time.
type panel struct {
	label string
	// least is the smallest range to show, so that rounding is not blown up into a signal.
	least float64
	// wrap is a change that is drawn as a gap, or zero.
	wrap   float64
	curves [views]curve
}

type point struct{ t, value float64 }

// curve keeps the lowest and highest point of each column, so that no spike is lost.
type curve []extremes

type extremes struct {
	column    int
	low, high point
}

func (c *curve) add(column int, p point) {
	if len(*c) == 0 || (*c)[len(*c)-1].column != column {
		*c = append(*c, extremes{column, p, p})
	} else if last := &(*c)[len(*c)-1]; p.value < last.low.value {
		last.low = p
	} else if p.value > last.high.value {
		last.high = p
	}
}

// points returns the curve in order of time.
func (c curve) points() (points []point) {
	for _, e := range c {
		switch {
		case e.low == e.high:
			points = append(points, e.low)
		case e.low.t < e.high.t:
			points = append(points, e.low, e.high)
		default:
			points = append(points, e.high, e.low)
		}
	}
	return points
}

func (p *panel) bounds() (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, c := range p.curves {
		for _, e := range c {
			low, high = min(low, e.low.value), max(high, e.high.value)
		}
	}
	if low > high {
		return 0, 0
	}
	return low, high
}

func newPlot(s *scenario, title string) *plot {
	return &plot{
		scenario: s, title: title,
		axes:  [3]panel{{label: "Position x (m)", least: 0.1}, {label: "Height y (m)", least: 0.1}, {label: "Position z (m)", least: 0.1}},
		speed: panel{label: "Horizontal speed (m/s)", least: 0.5},
		yaw:   panel{label: "Body yaw (degrees)", least: 2, wrap: 180},
	}
}

func (p *plot) column(t float64) int { return int(t / p.scenario.seconds * columns) }

func (p *plot) add(l *line) error {
	column := p.column(l.T)
	add := func(to *panel, v view, value float64) { to.curves[v].add(column, point{l.T, value}) }
	for v, position := range [views]mgl64.Vec3{
		serverView: l.Server.Pos, proxyView: l.Proxy.Shown, ownerView: l.Owner.Pos, drawnView: *l.Owner.Shown,
	} {
		for axis, value := range position {
			add(&p.axes[axis], view(v), value)
		}
	}
	add(&p.speed, serverView, math.Hypot(l.Server.Vel[0], l.Server.Vel[2]))
	add(&p.speed, ownerView, math.Hypot(l.Owner.Vel[0], l.Owner.Vel[2]))
	add(&p.yaw, serverView, l.Server.Yaw)
	add(&p.yaw, proxyView, l.Proxy.Yaw)
	add(&p.yaw, ownerView, l.Owner.Yaw)

	p.corrections = l.Totals.Corrections
	if l.Correction != nil && (len(p.marks) == 0 || p.column(p.marks[len(p.marks)-1].t) != column) {
		p.marks = append(p.marks, mark{l.T, *l.Correction})
	}
	return nil
}
