package sim

import (
	"bytes"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type drawing struct {
	Title string   `xml:"title"`
	Texts []string `xml:"text"`
	Paths []struct {
		Class string `xml:"class,attr"`
		D     string `xml:"d,attr"`
	} `xml:"path"`
}

func wellFormed(t *testing.T, p *plot) (d drawing) {
	t.Helper()
	var svg bytes.Buffer
	require.NoError(t, p.write(&svg))
	require.NoError(t, xml.Unmarshal(svg.Bytes(), &d))
	for _, path := range d.Paths {
		require.NotRegexp(t, "NaN|Inf", path.D)
	}
	return d
}

func TestAPlotShowsEveryViewAndCorrection(t *testing.T) {
	s := parse(t, `{"seconds": 2, "rtt_ms": 200, "steps": [{"at": 0, "move": [0, -1]}, {"at": 1, "effect": "root", "for": 5}]}`)
	m, err := newMatch(s, "")
	require.NoError(t, err)
	p := newPlot(s, "<script>&\"\x01.json")
	require.NoError(t, m.play(p.add))

	d := wellFormed(t, p)
	assert.Equal(t, "<script>&\"\ufffd.json", d.Title)
	assert.Subset(t, d.Texts, []string{"owner", "server", "proxy", "corrections: 1", "root", "Position z (m)", "Time (s)"})
	assert.Contains(t, d.Texts[len(d.Texts)-1], "s: effect, moved")
	count := map[string]int{}
	for _, path := range d.Paths {
		count[path.Class]++
	}
	assert.Equal(t, []int{5, 6, 6, 5}, []int{count["cut"], count["owner"], count["server"], count["proxy"]}, "panels and the legend")
}

func TestALongCurveKeepsItsSpikes(t *testing.T) {
	var c curve
	for i, value := range []float64{0, 0, 9, 0, -4, 0, 1, 1} {
		c.add(i/6, point{float64(i), value})
	}
	assert.Equal(t, []point{{2, 9}, {4, -4}, {6, 1}}, c.points())
}

func TestTicksAreRound(t *testing.T) {
	values, decimals := ticks(-0.26, 0.61, 5)
	assert.InDeltaSlice(t, []float64{-0.2, 0, 0.2, 0.4, 0.6}, values, 1e-12)
	assert.Equal(t, 1, decimals)
}

func TestThePlotFlagGoesBeforeOrAfterTheFile(t *testing.T) {
	before, after := filepath.Join(t.TempDir(), "a.svg"), filepath.Join(t.TempDir(), "b.SVG")
	assert.Empty(t, output(t, "-plot", before, "testdata/bad_link.json"))
	assert.Empty(t, output(t, "testdata/bad_link.json", "-plot", after))
	a, _ := os.ReadFile(before)
	b, _ := os.ReadFile(after)
	assert.True(t, strings.HasPrefix(string(a), "<svg"))
	assert.Equal(t, a, b)
}

func TestBadArgumentsLoseNoFile(t *testing.T) {
	folder := t.TempDir()
	bad, old := save(t, folder, "bad.json", "{}"), save(t, folder, "old.svg", "old")
	for want, args := range map[string][]string{
		"want one scenario file, got 0": nil,
		"want one scenario file, got 2": {bad, bad},
		"ends in .svg":                  {"-plot", bad, "testdata/root.json"},
		`bad.json: line 1, column 1: `:  {"-plot", old, bad},
		"nowhere.json":                  {"nowhere.json"},
	} {
		assert.ErrorContains(t, Main(args, io.Discard, io.Discard), want)
	}
	for path, want := range map[string]string{bad: "{}", old: "old"} {
		got, _ := os.ReadFile(path)
		assert.Equal(t, want, string(got))
	}
}
