package sim

import (
	"fmt"
	"html"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/surefoot-go/surefoot/internal/files/strictjson"
)

// In pixels.
const (
	plotWidth   = 960
	plotLeft    = 72
	plotRight   = plotWidth - 32
	panelHeight = 150
	flatHeight  = 36
	rowHeight   = 18
)

// listedMarks is how many corrections are spelt out under the plot.
const listedMarks = 8

// The colours stay apart for colour-blind readers, and the widths in grey.
const plotStyle = `text{font:13px system-ui,sans-serif;fill:#222}
.title{font-size:18px;font-weight:600}.label{font-weight:600}.note{fill:#555}
.tick{font-size:12px;fill:#555}.end{text-anchor:end}.middle{text-anchor:middle}
path{fill:none;stroke-linejoin:round}.grid{stroke:#e6e6e6}.frame{stroke:#aaa}
.server{stroke:#f0b040;stroke-width:4}.proxy{stroke:#009e73;stroke-width:1.8}
.owner{stroke:#0060b0;stroke-width:1.6}.drawn{stroke:#222;stroke-width:1.3;stroke-dasharray:3 3}
.cut{stroke:#d01c3c;stroke-opacity:.45}.pin{fill:#d01c3c}.step{stroke:#777;stroke-dasharray:1 3}`

var viewStyles = [views]struct{ class, legend string }{
	serverView: {"server", "server"},
	proxyView:  {"proxy", "proxy"},
	ownerView:  {"owner", "owner"},
	drawnView:  {"drawn", "owner, as drawn"},
}

// canvas lays a plot out from the top down.
type canvas struct {
	*plot
	body strings.Builder
	y    float64
}

func (p *plot) write(w io.Writer) error {
	c := &canvas{plot: p}
	c.heading()
	c.stepLabels()
	for _, panel := range []*panel{&p.axes[0], &p.axes[1], &p.axes[2], &p.speed, &p.yaw} {
		c.panel(panel)
	}
	c.y += rowHeight
	c.text("label middle", (plotLeft+plotRight)/2, c.y, "Time (s)")
	c.correctionList()
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%.0[2]f" viewBox="0 0 %[1]d %.0[2]f" role="img">
<title>%[3]s</title>
<style>%[4]s</style>
<rect width="100%%" height="100%%" fill="#fff"/>
%[5]s</svg>
`, plotWidth, c.y+rowHeight, escape(p.title), plotStyle, c.body.String())
	return err
}

// escape also replaces what XML cannot hold at all.
func escape(text string) string { return html.EscapeString(strictjson.Printable(text)) }

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

func (c *canvas) text(class string, x, y float64, text string) {
	fmt.Fprintf(&c.body, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\">%s</text>\n", class, x, y, escape(text))
}

func (c *canvas) path(class, format string, args ...any) {
	fmt.Fprintf(&c.body, "<path class=\"%s\" d=\"%s\"/>\n", class, fmt.Sprintf(format, args...))
}

func (c *canvas) pin(x, y float64, tip string) {
	fmt.Fprintf(&c.body, "<path class=\"pin\" d=\"M%.1f %.1fl-4 -7h8z\"><title>%s</title></path>\n", x, y, escape(tip))
}

func (c *canvas) x(t float64) float64 { return plotLeft + t/c.scenario.seconds*(plotRight-plotLeft) }

func (c *canvas) heading() {
	s := c.scenario
	c.text("title", plotLeft, 30, shorten(c.title, 70))
	c.text("note", plotLeft, 50, fmt.Sprintf("%g fps, round trip %g ms, jitter %g ms, loss %.3g%%, seed %d",
		s.fps, float64(s.link.RTT)/1e6, float64(s.link.Jitter)/1e6, 100*s.link.Loss, s.seed))
	x := float64(plotLeft)
	for _, v := range []view{ownerView, drawnView, serverView, proxyView} {
		c.path(viewStyles[v].class, "M%.0f 71h26", x)
		c.text("legend", x+32, 75, viewStyles[v].legend)
		x += 60 + 7*float64(len(viewStyles[v].legend))
	}
	c.pin(x+4, 75, "The owner rewound to the server's state")
	c.text("legend", x+14, 75, fmt.Sprintf("corrections: %d", c.corrections))
	c.y = 84
}

// label names what a step does beyond a player's ordinary input.
func (s *step) label() string {
	var names []string
	name := func(does bool, text string) {
		if does {
			names = append(names, text)
		}
	}
	name(s.effect != "", s.effect)
	name(s.delivery != "", s.delivery)
	name(s.grant, "grant")
	name(s.teleport != nil, "teleport")
	name(s.setStamina != nil, "set_stamina")
	name(s.hitch > 0, "hitch")
	name(s.outage > 0, "outage")
	name(s.stall > 0, "stall")
	name(s.clock != nil, "clock")
	name(s.shove != nil, "shove")
	name(s.drift != nil, "drift")
	return strings.Join(names, ", ")
}

// stepLabels writes each label in the first of three rows that has room. The rest are left out.
func (c *canvas) stepLabels() {
	var taken [3]float64
	top := c.y
	for i := range c.scenario.steps {
		s := &c.scenario.steps[i]
		label := s.label()
		if label == "" || s.at > c.scenario.seconds {
			continue
		}
		x, width := c.x(s.at), 7*float64(len(label))+8
		left := x
		if x+width > plotWidth {
			left -= width
		}
		for row := range taken {
			if y := top + float64(row+1)*rowHeight; left > taken[row] {
				c.path("frame", "M%.1f %.1fv14", x, y-11)
				c.text("tick", left+4, y, label)
				taken[row], c.y = left+width, max(c.y, y)
				break
			}
		}
	}
}

func (c *canvas) panel(p *panel) {
	low, high := p.bounds()
	height, middle := float64(panelHeight), (low+high)/2
	if high-low < p.least/20 {
		height = flatHeight
	}
	reach := 0.54 * max(high-low, p.least)
	top := c.y + 32
	y := func(value float64) float64 { return top + height/2*(1-(value-middle)/reach) }

	c.text("label", plotLeft, top-10, p.label)
	values, decimals := ticks(middle-reach, middle+reach, height/30)
	for _, value := range values {
		c.path("grid", "M%d %.1fH%d", plotLeft, y(value), plotRight)
		c.text("tick end", plotLeft-6, y(value)+4, strconv.FormatFloat(value, 'f', decimals, 64))
	}
	times, decimals := ticks(0, c.scenario.seconds, 12)
	for _, t := range times {
		c.path("grid", "M%.1f %.1fv%.0f", c.x(t), top, height)
		c.text("tick middle", c.x(t), top+height+15, strconv.FormatFloat(t, 'f', decimals, 64))
	}
	c.path("frame", "M%d %.1fH%dv%.0fH%dz", plotLeft, top, plotRight, height, plotLeft)
	c.verticals(top, height)
	for v, curve := range p.curves {
		c.curve(viewStyles[v].class, curve.points(), p.wrap, y)
	}
	c.y = top + height + 15
}

// verticals marks steps and corrections across a panel.
func (c *canvas) verticals(top, height float64) {
	last := -1
	for i := range c.scenario.steps {
		if s := &c.scenario.steps[i]; s.at <= c.scenario.seconds && c.column(s.at) != last && s.label() != "" {
			c.path("step", "M%.1f %.1fv%.0f", c.x(s.at), top, height)
			last = c.column(s.at)
		}
	}
	for _, m := range c.marks {
		c.path("cut", "M%.1f %.1fv%.0f", c.x(m.t), top, height)
		c.pin(c.x(m.t), top, m.String())
	}
}

func (c *canvas) curve(class string, points []point, wrap float64, y func(float64) float64) {
	var d []byte
	for i, p := range points {
		switch {
		case i == 0, wrap > 0 && math.Abs(p.value-points[i-1].value) > wrap:
			d = append(d, 'M')
		case i+1 < len(points) && p.value == points[i-1].value && p.value == points[i+1].value:
			continue
		default:
			d = append(d, 'L')
		}
		d = fmt.Appendf(d, "%.1f %.1f", c.x(p.t), y(p.value))
	}
	if len(d) > 0 {
		c.path(class, "%s", d)
	}
}

func (m mark) String() string {
	text := fmt.Sprintf("%.3f s: %s, moved %.3f m", m.t, m.Cause, m.Distance)
	if m.Field != "" {
		text += fmt.Sprintf(". %s: owner %s, server %s", m.Field, m.Owner, m.Server)
	}
	return text
}

func (c *canvas) correctionList() {
	listed := c.marks[:min(len(c.marks), listedMarks)]
	c.y += 6
	for _, m := range listed {
		c.y += rowHeight
		c.pin(plotLeft+4, c.y-1, m.String())
		c.text("tick", plotLeft+14, c.y, shorten(m.String(), 135))
	}
	if more := c.corrections - uint64(len(listed)); more > 0 {
		c.y += rowHeight
		c.text("tick", plotLeft+14, c.y, fmt.Sprintf("and %d more", more))
	}
}

// ticks returns round values from low to high, at most about so many, and the decimals that they need.
func ticks(low, high, most float64) (values []float64, decimals int) {
	rough := (high - low) / most
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	step := 10 * power
	for _, multiple := range []float64{5, 2, 1} {
		if multiple*power >= rough {
			step = multiple * power
		}
	}
	for n := math.Ceil(low / step); n <= high/step+1e-9; n++ {
		values = append(values, unsignedZero(n*step))
	}
	return values, max(0, int(math.Ceil(-math.Log10(step)-1e-9)))
}
