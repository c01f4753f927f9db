package sim

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const everyKey = `{"version": 1, "seconds": 1, "fps": 90, "spawn": [0, 1, 0], "yaw": -0.0, "rtt_ms": 80, "jitter_ms": 20,
	"loss": 0.1, "seed": 7, "combining": false, "sprint_kick": 1, "stamina": true,
	"platforms": [{"size": [4, 1, 4], "from": [0, 1, 0], "to": [0, 2, 0], "period": 2, "spin": 10}],
	"steps": [{"at": 0, "move": [-0.0, -1], "look": 5, "look_rate": -20, "sprint": 1, "jump": true},
	{"at": 0.1, "effect": "snare", "for": 0.2, "delivery": "authority", "dash": true, "stance": "crouch"},
	{"at": 0.2, "effect": "knockback", "velocity": [1, 2, -0.0], "grant": true, "set_stamina": 3},
	{"at": 0.3, "teleport": [-0.0, 5, 0], "hitch": 0.1, "outage": 0.1, "stall": 0.2},
	{"at": 0.6, "clock": 1.5, "shove": [1, 0, 0], "drift": [0, 0, 1]}]}`

func save(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func output(t *testing.T, args ...string) string {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, Main(args, &out, io.Discard))
	return out.String()
}

func decode(t *testing.T, text string) (lines []line) {
	t.Helper()
	for row := range strings.Lines(text) {
		var l line
		require.NoError(t, json.Unmarshal([]byte(row), &l))
		lines = append(lines, l)
	}
	return lines
}

func trace(t *testing.T, format string, args ...any) []line {
	t.Helper()
	return decode(t, output(t, save(t, t.TempDir(), "s.json", fmt.Sprintf(format, args...))))
}

func TestATraceRepeatsByteForByte(t *testing.T) {
	path := save(t, t.TempDir(), "s.json", everyKey)
	text := output(t, path)
	assert.Equal(t, text, output(t, path))
	assert.NotEqual(t, text, output(t, save(t, t.TempDir(), "s.json", strings.Replace(everyKey, `"seed": 7`, `"seed": 8`, 1))))
	assert.NotRegexp(t, `-0[,\]}]|null`, text)
	assert.Len(t, decode(t, text), 91)
}

func TestAStepActsInTheFirstFrameAtOrAfterItsTime(t *testing.T) {
	for _, fps := range []float64{10, 59.94, 144, 1000} {
		for _, at := range []float64{0, 0.3, 0.5} {
			lines := trace(t, `{"seconds": 0.6, "fps": %v, "rtt_ms": 130, "steps": [{"at": %v, "jump": true}]}`, fps, at)
			due := slices.IndexFunc(lines, func(l line) bool { return l.T >= at })
			require.Equal(t, due, slices.IndexFunc(lines, func(l line) bool { return !l.Owner.Grounded }))
			require.Equal(t, []string{"jump"}, lines[due].Owner.Events)
		}
	}
}

func TestEveryWorldHasSettledAtTimeZero(t *testing.T) {
	for _, fps := range []float64{1, 7, 60, 500} {
		for _, link := range []string{`"loss": 1`, `"rtt_ms": 350`, `"rtt_ms": 2000`, `"rtt_ms": 2000, "jitter_ms": 1000`} {
			first := trace(t, `{"seconds": 0.001, "fps": %v, %s, "spawn": [3, 0.2, 0], "yaw": 270}`, fps, link)[0]
			assert.True(t, first.Owner.Grounded && first.Server.Grounded, "%v fps, %s", fps, link)
			assert.Equal(t, []float64{-90, -90, -90}, []float64{first.Owner.Yaw, first.Server.Yaw, first.Proxy.Yaw})
			assert.InDelta(t, 3, first.Proxy.Shown[0], 0.002)
		}
	}
}

func TestAFallBeginsHalfASecondBeforeTimeZero(t *testing.T) {
	for _, rtt := range []int{0, 400} {
		first := trace(t, `{"seconds": 0.001, "rtt_ms": %d, "spawn": [0, 50, 0]}`, rtt)[0]
		assert.InDelta(t, 0.5, -first.Server.Vel[1]/9.8, 0.05)
	}
}

func TestPlatformsSetOffAtHalfASecond(t *testing.T) {
	for _, rtt := range []int{0, 300} {
		lines := trace(t, `{"seconds": 1.5, "rtt_ms": %d, "spawn": [0, 1, 0],
			"platforms": [{"size": [2, 1, 2], "from": [0, 1, 0], "to": [10, 1, 0], "period": 20}]}`, rtt)
		assert.Zero(t, lines[27].Server.Pos[0])
		assert.InDelta(t, 1, lines[90].Server.Pos[0], 0.04)
	}
}

func TestAHitchHoldsTheOwnerAndItsSteps(t *testing.T) {
	lines := trace(t, `{"seconds": 1, "fps": 100, "steps": [{"at": 0, "move": [1, 0]},
		{"at": 0.5, "hitch": 0.1}, {"at": 0.52, "hitch": 0.01, "jump": true, "shove": [0, 0, 1]}]}`)
	for _, l := range lines[50:60] {
		require.Equal(t, lines[49].Owner, l.Owner)
	}
	assert.InDelta(t, 0.11*5, lines[60].Owner.Pos[0]-lines[49].Owner.Pos[0], 0.001)
	assert.Equal(t, 1.0, lines[60].Owner.Pos[2])
	assert.Equal(t, []string{"jump"}, lines[60].Owner.Events)
}

func TestACorrectionNamesItsCauseAndField(t *testing.T) {
	lines := trace(t, `{"seconds": 1, "rtt_ms": 100, "steps": [{"at": 0.2, "shove": [0.25, 0, 0]}]}`)
	at := slices.IndexFunc(lines, func(l line) bool { return l.Totals.Corrections > 0 })
	got := lines[at].Correction
	require.NotNil(t, got)
	assert.Equal(t, correction{"owner write", got.Move, 0.25, "components.Movement.Position[0]", "0.25", "0"}, *got)
	assert.Nil(t, lines[at+1].Correction)
}

func TestAbilitiesReachEveryWorld(t *testing.T) {
	lines := trace(t, `{"seconds": 5, "fps": 100, "rtt_ms": 100, "stamina": true, "sprint_kick": 2, "steps": [
		{"at": 0, "move": [0, -1], "sprint": 1}, {"at": 1, "move": [0, 0], "stance": "prone", "look": 30},
		{"at": 2.5, "stance": "stand", "set_stamina": 10}, {"at": 3, "dash": true}]}`)
	assert.InDelta(t, -2.24, lines[0].Owner.Vel[2], 0.01)
	sprinting, prone := lines[99], lines[240]
	assert.Equal(t, []uint8{1, 1, 1}, []uint8{sprinting.Owner.Sprint, sprinting.Server.Sprint, sprinting.Proxy.Sprint})
	assert.InDelta(t, 100-34, sprinting.Owner.Stamina, 0.1)
	assert.Equal(t, []string{"prone", "prone", "prone"}, []string{prone.Owner.Stance, prone.Server.Stance, prone.Proxy.Stance})
	assert.InDelta(t, prone.Server.TurnOffset, prone.Proxy.TurnOffset, 0.01)
	assert.Less(t, lines[290].Owner.Stamina, 25.0)
	assert.InDelta(t, 4, lines[500].Server.Pos.Sub(lines[290].Server.Pos).Len(), 0.01)
}

func TestTheSampleShowsEachDelivery(t *testing.T) {
	lines := decode(t, output(t, "testdata/root.json"))
	for i, want := range []float64{1, 0, 0} {
		var pullback float64
		for n := (2*i + 1) * 144; n < (2*i+2)*144; n++ {
			pullback += max(0, lines[n].Owner.Pos[2]-lines[n-1].Owner.Pos[2])
		}
		assert.InDelta(t, want, pullback, 0.02+want/5, "root %d", i+1)
	}
	assert.Equal(t, lines[4*144+72].Totals.Corrections, lines[len(lines)-1].Totals.Corrections)
}

func TestALevelIsFoundFromTheScenario(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, "levels/Low.OBJ", "v -9 -1 -9\nv 0 -1 9\nv 9 -1 -9\nf 1 2 3\n")
	path := save(t, folder, "runs/s.json", `{"seconds": 1, "level": "..\\levels\\Low.OBJ"}`)
	assert.InDelta(t, 0, decode(t, output(t, path))[60].Server.Pos.Sub(mgl64.Vec3{0, -1, 0}).Len(), 0.02)

	path = save(t, folder, "s.json", `{"seconds": 1, "level": "nowhere.obj"}`)
	assert.ErrorContains(t, Main([]string{path}, io.Discard, io.Discard), "nowhere.obj")
}

func TestALostConnectionEndsTheTraceWithAnError(t *testing.T) {
	for _, fault := range []string{"outage", "stall", "hitch"} {
		var out bytes.Buffer
		path := save(t, t.TempDir(), "s.json", `{"seconds": 40, "fps": 10, "steps": [{"at": 1, "`+fault+`": 60}]}`)
		err := Main([]string{path}, &out, io.Discard)
		require.Error(t, err)
		assert.Regexp(t, `the trace ends early, at t = 3[01]\.\d+: .*owner`, err.Error())
		assert.InDelta(t, 310, len(decode(t, out.String())), 2)
	}
}

func TestAStepPastTheEndIsNoted(t *testing.T) {
	var notes bytes.Buffer
	require.NoError(t, Main([]string{save(t, t.TempDir(), "s.json", withStep(`"at": 5`))}, io.Discard, &notes))
	assert.Contains(t, notes.String(), "the trace ends before step 2, at 5 s")
}

func TestTheStrongestScaleOfAKindRules(t *testing.T) {
	lines := trace(t, `{"seconds": 4, "fps": 10, "steps": [{"at": 0, "move": [0, -1], "effect": "snare", "for": 9, "scale": 0.77},
		{"at": 0, "effect": "snare", "for": 2}, {"at": 0, "effect": "snare", "for": 1, "scale": 0.2},
		{"at": 3, "effect": "boost", "for": 9, "scale": 1.2}]}`)
	for at, scale := range map[int]float64{9: 0.2, 19: 0.5, 29: 0.77, 39: 0.77 * 1.2} {
		assert.InDelta(t, 5*scale, -lines[at].Server.Vel[2], 1e-6, "line %d", at)
	}
}
