package bench

import (
	"bytes"
	"encoding/json"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/surefoot-go/surefoot/collision"
)

func figures(t *testing.T, args ...string) (figures map[string]float64) {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, Main(args, &out, io.Discard))
	require.NoError(t, json.Unmarshal(out.Bytes(), &figures))
	return figures
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

const floor = "v -99 0 -99\nv -99 0 99\nv 99 0 99\nv 99 0 -99\nf 1 2 3 4\n"

func TestMoveDoesTheStatedWork(t *testing.T) {
	got := figures(t, "move", write(t, "floor.obj", floor), write(t, "two.spawns", "0 0 0 0 0\n5 0 5 2 -1\n"))
	assert.InDelta(t, 60, got["distance"], 0.1, "10 s at 6 m/s")
	assert.InDelta(t, 1-2*4.2/9.8/2, got["grounded"], 0.05, "a jump every 2 s")
	assert.Equal(t, 2.0, got["players"])
	assert.Equal(t, 2.0, got["triangles"])
	assert.Contains(t, got, "ns_per_move")
}

func TestServerCountsOnlyTheTimedTicks(t *testing.T) {
	profile := filepath.Join(t.TempDir(), "cpu.prof")
	got := figures(t, "server", "-players", "6", "-cpuprofile", profile)
	assert.Equal(t, 6.0, got["players"])
	assert.InDelta(t, 60, got["moves_per_client_second"], 1)
	assert.InDelta(t, 5*20, got["proxy_updates_per_client_second"], 5)
	assert.Zero(t, got["corrections"])
	assert.Greater(t, got["bytes_per_proxy_update"], 2.0)
	assert.Greater(t, got["server_bytes_per_player"], 1000.0)
	assert.FileExists(t, profile)
}

func TestMatchIsOrdinaryPlay(t *testing.T) {
	got := figures(t, "match", "-players", "12", "-nearest", "5")
	clean := figures(t, "server", "-players", "12", "-nearest", "5")
	assert.InDelta(t, 60, got["moves_per_client_second"], 1)
	assert.InDelta(t, 5*19, got["proxy_updates_per_client_second"], 10)
	assert.Zero(t, got["corrections"])
	assert.Greater(t, got["bytes_per_proxy_update"], clean["bytes_per_proxy_update"])
	assert.Greater(t, got["bytes_up_per_client_second"], 60.0*packetOverhead)
}

func TestFullUsesEveryFeatureAndCorrectsNobody(t *testing.T) {
	var out bytes.Buffer
	require.NoError(t, Main([]string{"full", "-players", "16", "-area", "25", "-seconds", "3"}, &out, io.Discard))
	var got serverFigures
	require.NoError(t, json.Unmarshal(out.Bytes(), &got))
	assert.Zero(t, got.Corrections)
	assert.InDelta(t, 60, got.MovesPerSecond, 1)
	for _, f := range features {
		if f.outcome != nil {
			assert.Positive(t, *got.Outcomes[f.name], f.name)
		}
	}
}

// TestMain stands in for the arena when sockets starts its clients.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "bench" {
		if err := Main(os.Args[2:], os.Stdout, os.Stderr); err != nil {
			log.Fatal(err)
		}
		return
	}
	m.Run()
}

func TestSocketsPlaysRealClients(t *testing.T) {
	if _, err := processTime(); err != nil {
		t.Skip(err)
	}
	got := figures(t, "sockets", "-players", "3", "-seconds", "0.5")
	assert.Positive(t, got["cores"])
	assert.Positive(t, got["moves_per_client_second"])
	assert.Positive(t, got["proxy_updates_per_client_second"])
}

func TestWorkersDoTheSameWork(t *testing.T) {
	one, two := figures(t, "server", "-players", "4"), figures(t, "server", "-players", "4", "-workers", "2")
	assert.Equal(t, one["bytes_per_proxy_update"], two["bytes_per_proxy_update"])
	assert.Equal(t, two["tick_wall_ms"], two["tick_ms"])
	assert.Greater(t, two["server_bytes_per_player"], one["server_bytes_per_player"]/2)
}

func TestASavedLevelGivesTheSameWork(t *testing.T) {
	name := filepath.Join(t.TempDir(), "hills")
	made := figures(t, "-players", "20", "move", "-save", name)
	loaded := figures(t, "move", name+".obj", name+".spawns")
	for _, key := range []string{"players", "triangles", "distance", "grounded"} {
		assert.Equal(t, made[key], loaded[key], key)
	}
}

func TestGeneratedLevelsKeepTheirDensity(t *testing.T) {
	for _, l := range []layout{{players: 25, area: 64}, {players: 250, area: 64}, {players: 250, area: 9, triangles: 20_000}} {
		c, err := l.generate("")
		require.NoError(t, err)
		lo, hi := c.mesh.Bounds()
		area := (hi[0] - lo[0]) * (hi[2] - lo[2])
		assert.InEpsilon(t, l.area, area/float64(len(c.walkers)), 0.05)
		if l.triangles == 0 {
			l.triangles = int(2 * area)
		}
		assert.InEpsilon(t, l.triangles, c.mesh.Len(), 0.05)
		for _, w := range c.walkers {
			hit, sunk := c.mesh.Overlap(collision.Capsule{Position: w.position, Radius: 0.34, Height: 1.76})
			require.False(t, sunk, "the spawn at %v meets %v", w.position, hit.Point)
		}
	}
}

func TestSpawnsReadAsPeopleSaveThem(t *testing.T) {
	const text = "# x y z heading turn_rate\r\n1 2\t3 0.5 -1 # one\r\n\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	for _, file := range []string{text, "\ufeff" + text, wide, strings.ReplaceAll(text, "\n", "")} {
		walkers, err := readWalkers(strings.NewReader(file))
		require.NoError(t, err)
		assert.Equal(t, []walker{{mgl64.Vec3{1, 2, 3}, 0.5, -1}}, walkers)
	}
}

func TestBadInputIsNamed(t *testing.T) {
	level := write(t, "floor.obj", floor)
	spawns := func(text string) []string { return []string{"move", level, write(t, "bad.spawns", text)} }
	for want, args := range map[string][]string{
		"name a workload":                  nil,
		`unknown workload "walk"`:          {"walk"},
		"a level and its spawns":           {"move", level},
		"not defined: -bots":               {"move", "-bots", "3"},
		"-players is for the generated":    {"move", "-players", "3", level, level},
		"-players is 0":                    {"move", "-players", "0"},
		"-area is NaN":                     {"move", "-area", "NaN"},
		"-triangles is 9, but":             {"move", "-triangles", "9"},
		"set -triangles":                   {"move", "-players", "100000"},
		"nowhere.obj":                      {"move", "nowhere.obj", write(t, "one.spawns", "0 0 0 0 0")},
		"bad.spawns: no spawns":            spawns("\n"),
		"bad.spawns: line 2: 3 values":     spawns("0 0 0 0 0\n1 2 3\n"),
		`line 1: value 2 is "NaN"`:         spawns("0 NaN 0 0 0"),
		"bad.spawns: more than 100000 spa": spawns(strings.Repeat("0 0 0 0 0\n", maxPlayers+1)),
	} {
		assert.ErrorContains(t, Main(args, io.Discard, io.Discard), want)
	}
}

func TestSummaries(t *testing.T) {
	var m meter
	for i := range 300 {
		m.frames = append(m.frames, time.Duration(300-i))
	}
	assert.Equal(t, time.Duration(297), m.percentile(0.99))
	assert.Equal(t, []float64{3.142, 0.0003142, 314159, 0}, []float64{rounded(math.Pi), rounded(math.Pi / 1e4), rounded(math.Pi * 1e5), rounded(0)})
}
