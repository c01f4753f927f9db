package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/record"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/modifier/kindfile"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

// releases has the scenes that each release saved.
var releases = map[string][]scene{"v0.2.0": scenes, "v0.3.0": slices.Concat(scenes, heroScenes)}

func eachRelease(t *testing.T, test func(t *testing.T, release string)) {
	for _, release := range slices.Sorted(maps.Keys(releases)) {
		t.Run(release, func(t *testing.T) { test(t, release) })
	}
}

func read(t *testing.T, release, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", release, name))
	require.NoError(t, err)
	return data
}

func (w *world) matches(want description, tolerance float64, when string) {
	got := w.describe()
	for path, value := range want {
		if assert.Contains(w.t, got, path, when) {
			assert.InDelta(w.t, value, got[path], tolerance, "%s %s", path, when)
		}
	}
}

func TestSavesOpenWholeAndPlayOn(t *testing.T) {
	eachRelease(t, func(t *testing.T, release string) {
		for _, s := range releases[release] {
			t.Run(s.name, func(t *testing.T) {
				var want expected
				require.NoError(t, json.Unmarshal(read(t, release, s.name+".json"), &want))
				w := start(t, s.game(t))
				w.run(savedAt)
				saved, err := save.Open(w.app, read(t, release, s.name+".save"))
				require.NoError(t, err)
				w.hero, err = saved.Spawn()
				require.NoError(t, err)
				assert.Equal(t, want.Kind, systems.KindOf(w.app, w.hero))
				w.matches(want.Saved, 1e-9, "as restored")
				if s.name == "passenger" {
					// A carrier is not saved with its passenger, who drops to the ground.
					want.Later = description{"Movement.Mode": 0, "Movement.Velocity[1]": -9.8 * playOn.Seconds()}
				}
				s.hold(w)
				w.run(playOn)
				w.matches(want.Later, 0.01, "after playing on")
			})
		}
	})
}

func TestASaveWithManyInstancesOpensInALargePool(t *testing.T) { eachRelease(t, openManyInstances) }

func openManyInstances(t *testing.T, release string) {
	_, err := save.Open(start(t, plain(t)).app, read(t, release, "21-instances.save"))
	require.ErrorContains(t, err, "list modifier.Plugin{Instances: 21}")

	w := start(t, append(plain(t), modifier.Plugin{Instances: 21}))
	saved, err := save.Open(w.app, read(t, release, "21-instances.save"))
	require.NoError(t, err)
	e, err := saved.Spawn()
	require.NoError(t, err)
	assert.Len(t, modifier.List(w.app, e, nil), 21)
}

func TestRecordingsReadWhole(t *testing.T) { eachRelease(t, readRecording) }

func readRecording(t *testing.T, release string) {
	var want, got []net.Packet
	require.NoError(t, json.Unmarshal(read(t, release, "match.json"), &want))
	reader, err := record.NewReader(bytes.NewReader(read(t, release, "match.rec")), []byte(recordingKey))
	require.NoError(t, err)
	assert.Equal(t, release, reader.Release())
	assert.Equal(t, "seed 1", string(reader.Header()))
	var ticks []record.Tick
	var ends []string
	for {
		tick, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(t, err)
		assert.Equal(t, 20*time.Millisecond, tick.Duration)
		for _, packet := range tick.Packets {
			got = append(got, packet.Packet)
		}
		for _, closed := range tick.Closed {
			ends = append(ends, closed.Err.Error())
		}
		ticks = append(ticks, tick)
	}
	require.Len(t, ticks, 50)
	assert.Equal(t, want, got)
	assert.Len(t, ticks[0].Accepted, 1)
	assert.Equal(t, [][]byte{[]byte("open the gate")}, ticks[20].Notes)
	assert.Equal(t, [][]byte{[]byte("noon")}, ticks[20].Answers)
	assert.Equal(t, uint64(0x9e3779b97f4a7c15+42), ticks[20].State)
	assert.Equal(t, "closed by the peer: bye", strings.Join(ends, "; "))
}

func TestKindFilesReadWhole(t *testing.T) {
	kinds, err := kindfile.Read(bytes.NewReader(read(t, "v0.2.0", "kinds.json")))
	require.NoError(t, err)
	type levels = []modifier.Level
	assert.Equal(t, modifier.Kinds{
		{Name: "chill", Tags: []string{"Slow", "cold"}, Resolve: modifier.Multiply, Limit: 3, Levels: levels{{Speed: new(0.8)}, {Speed: new(0.6), ScalesForced: true}}},
		{Name: "ward", Immune: []string{"poison"}, Priority: 10, Levels: levels{{}}},
		{Name: "venom", Tags: []string{"poison"}, Resolve: modifier.Sum, Levels: levels{{Acceleration: new(0.5)}, {Braking: new(2.0)}, {Friction: new(3.0), BrakingFriction: new(4.0)}}},
		{Name: "tailwind", Resolve: modifier.Average, OnlySprinting: true, Levels: levels{{Speed: new(1.25), AirControl: new(0.0)}}},
		{Name: "float", Resolve: modifier.Min, Levels: levels{
			{Gravity: new(-0.25), StopVertical: modifier.Always},
			{GravityCurve: []modifier.GravityPoint{{FallSpeed: 0, Scale: 1}, {FallSpeed: 3, Scale: 0}}, StopVertical: modifier.IfFalling},
			{StopVertical: modifier.IfRising},
		}},
		{Name: "frozen", Levels: levels{{Root: true, NoJump: true, NoTurn: true, NoAbilities: true}}},
	}, kinds)

	kinds, err = kindfile.Read(bytes.NewReader(read(t, "v0.3.0", "kinds.json")))
	require.NoError(t, err)
	assert.Equal(t, modifier.Kinds{{Name: "burn", Period: 250 * time.Millisecond, Levels: levels{{Speed: new(0.9)}}}}, kinds)
}
