package plugintest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
)

// scenario is one match of the matrix.
type scenario struct {
	fps, tickRate float64
	link          simlink.Conditions
	uncombined    bool
	// disturbed has the server force corrections, and push and teleport the character.
	disturbed bool
}

const ms = time.Millisecond

// matrix begins with the mildest match, whose failures are the easiest to read.
var matrix = []scenario{
	{fps: 60, tickRate: 60, uncombined: true},
	{fps: 144, tickRate: 60, link: simlink.Conditions{RTT: 60 * ms}},
	{fps: 30, tickRate: 60, link: simlink.Conditions{RTT: 200 * ms, Jitter: 30 * ms, Loss: 0.05}},
	{fps: 240, tickRate: 30, link: simlink.Conditions{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.1, Duplicates: 0.05}},
	{fps: 144, tickRate: 60, link: simlink.Conditions{RTT: 200 * ms, Jitter: 30 * ms, Loss: 0.05}, disturbed: true},
	{fps: 90, tickRate: 30, link: simlink.Conditions{RTT: 100 * ms}, uncombined: true, disturbed: true},
	{fps: 15, tickRate: 60, link: simlink.Conditions{RTT: 300 * ms, Jitter: 40 * ms, Loss: 0.1}, disturbed: true},
}

func (s scenario) String() string {
	text := fmt.Sprintf("%g fps against %g Hz, %v round trip, %g%% loss", s.fps, s.tickRate, s.link.RTT, 100*s.link.Loss)
	if s.uncombined {
		text += ", no combining"
	}
	if s.disturbed {
		text += ", forced corrections"
	}
	return text
}

// Check plays a plugin through a matrix of matches, and fails the test with the
// first fault that it finds. It reports whether there was none.
//
// The server applies any modifier.Kind that is given here or to With, at all its levels,
// and kinds at random from a modifier.Kinds. A kind with a Behaviour is given various
// strengths, and as its source nobody, the character itself or any character of Among.
// The matrix is played again as a character of each systems.Kind that is given.
func Check(t testing.TB, plugin ecs.Plugin, options ...Option) bool {
	t.Helper()
	c, err := configure(plugin, options)
	if err != nil {
		t.Errorf("plugintest: %v", err)
		return false
	}
	for _, kind := range c.forEachKind() {
		if !checkKind(t, kind) {
			return false
		}
	}
	return true
}

func checkKind(t testing.TB, c *config) bool {
	t.Helper()
	seed := fmt.Sprintf("plugintest.Seed(%d)", c.seed)
	if c.kind != "" {
		seed += fmt.Sprintf(", as kind %q", c.kind)
	}
	var last *trial
	for i, s := range matrix {
		if last = play(c, i); last.fault != nil {
			diagnose(last)
			t.Errorf("%s", last.fault.report(fmt.Sprintf("%s, at %v", seed, s)))
			return false
		}
	}
	if f := sourceFault(last.steps); f != nil {
		t.Errorf("%s", f.report(seed+", though any would do"))
		return false
	}
	return true
}

// fault is what Check found.
type fault struct {
	what string
	// move is zero, and step nil, where none is to blame.
	move int64
	step *step
	// details are pairs of a label and its text.
	details [][2]string
	// cause is empty until a divergence has been diagnosed.
	cause, source string
}

func (f *fault) report(seed string) string {
	lines := [][2]string{{"seed", seed}}
	if f.move != 0 {
		lines = append(lines, [2]string{"move", fmt.Sprint(f.move)})
	}
	if f.step != nil {
		lines = append(lines, [2]string{"step", fmt.Sprintf("%q of plugin %s", f.step.name, f.step.plugin)})
	}
	lines = append(append(lines, f.details...), [2]string{"likely cause", f.cause}, [2]string{"source", f.source})
	var text strings.Builder
	text.WriteString("plugintest: " + f.what)
	for _, line := range lines {
		if line[1] != "" {
			fmt.Fprintf(&text, "\n  %-13s %s", line[0]+":", line[1])
		}
	}
	return text.String()
}
