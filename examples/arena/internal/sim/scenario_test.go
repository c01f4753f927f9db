package sim

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/surefoot-go/surefoot/internal/files/strictjson"
)

func parse(t *testing.T, text string) *scenario {
	t.Helper()
	s, err := readScenario(strings.NewReader(text))
	require.NoError(t, err)
	return s
}

func withStep(keys string) string { return `{"seconds": 1, "steps": [{"at": 0}, {` + keys + `}]}` }

var badScenarios = map[string]string{
	"":                           "the file is empty",
	"{\n\"seconds\": 1":          "line 2, column 13: the file ends in the middle",
	"{\"seconds\": 1,\r\n  }":    "line 2, column 3: invalid character '}' looking for beginning of object key string: JSON allows no comma",
	"// walk\n{}":                "line 1, column 1: invalid character '/' looking for beginning of value: JSON has no comments",
	`{“seconds”: 1}`:             `line 1, column 2: invalid character '“' (U+201C)`,
	`{"level": "a\level.obj"}`:   `write a path with / or \\`,
	"{\"seconds\": 1}\n {}":      "line 2, column 2: more follows the scenario: {}",
	`[]`:                         "the scenario is [], want an object",
	`null`:                       "the scenario is null, want an object",
	`{}`:                         `the scenario needs "seconds"`,
	`{"seconds": 1, "rtt": 50}`:  `line 1, column 23: "rtt" is an unknown key; did you mean "rtt_ms"?`,
	`{"secnods": 1}`:             `did you mean "seconds"?`,
	`{"gravity": 1}`:             `"gravity" is an unknown key; the keys here are combining, fps,`,
	`{"\u001b[2J": 1}`:           `"\x1b[2J" is an unknown key`,
	`{"fps": 1, "FPS": 2}`:       `"FPS" is given twice`,
	`{"seconds": "4"}`:           `"seconds" is "4", want a number from 0.001 to 3600`,
	`{"seconds": null}`:          `"seconds" is null`,
	`{"seconds": 1e999}`:         `"seconds" is 1e999`,
	`{"fps": 0}`:                 `"fps" is 0, want a number from 1 to 4000`,
	`{"loss": 5}`:                `"loss" is 5, want a number from 0 to 1`,
	`{"seed": 1.5}`:              `"seed" is 1.5, want a whole number`,
	`{"combining": 0}`:           `"combining" is 0, want true or false`,
	`{"level": ""}`:              `"level" is "", want the path`,
	`{"spawn": [1, 2]}`:          `"spawn" is [1, 2], want [x, y, z]`,
	`{"spawn": [1, 2, 3, 4]}`:    `"spawn" is [1, 2, 3, 4]`,
	`{"spawn": [1, null, 3]}`:    `"spawn" is [1, null, 3]`,
	`{"wind": 1, "version": 2}`:  `"version" is 2, but this arena reads version 1`,
	`{"version": "1"}`:           `"version" is "1", want 1`,
	`{"seconds":1,"steps":{}}`:   `"steps" is {}, want a list`,
	`{"seconds":1,"steps":[7]}`:  "step 1 is 7, want an object",
	`{"seconds":600,"fps":2000}`: `"seconds" times "fps" is 1200000 lines, over the limit of 1000000`,

	`{"platforms": [{"from": [0,0,0]}]}`:                                             `platform 1 needs "size"`,
	`{"platforms": [{"size": [1,0,1]}]}`:                                             `platform 1: "size" is [1,0,1]`,
	`{"platforms": [{"size": [1,1,1], "from": [0,0,0], "to": [9,0,0]}]}`:             `platform 1 moves, so it needs a "period"`,
	`{"platforms": [{"size":[1,1,1], "from":[0,0,0], "to":[9,0,0], "period":0.01}]}`: `"period" is 0.01, which makes 1800 m/s`,

	withStep(`"jump": true`):                                               `step 2 needs "at"`,
	withStep(`"at": -1`):                                                   `step 2: "at" is -1`,
	withStep(`"at": 1, "lookrate": 1`):                                     `step 2: "lookrate" is an unknown key; did you mean "look_rate"?`,
	withStep(`"at": 1, "move": [1, 1]`):                                    `step 2: "move" is [1, 1], of length 1.414, want at most 1`,
	withStep(`"at": 1, "move": [0, 0, 1]`):                                 `"move" is [0, 0, 1], want [x, z]`,
	withStep(`"at": 1, "sprint": 3`):                                       `"sprint" is 3, want a whole number from 0 to 2`,
	withStep(`"at": 1, "effect": "freeze"`):                                `"effect" is "freeze", want one of snare, root,`,
	withStep(`"at": 1, "effect": "root"`):                                  `"effect" is "root", which needs "for"`,
	withStep(`"at": 1, "effect": "knockback"`):                             `which needs "velocity"`,
	withStep(`"at": 1, "effect": "knockback", "for": 1`):                   "a knockback does not",
	withStep(`"at": 1, "effect": "root", "for": 1, "velocity": [1, 0, 0]`): `which needs "effect": "knockback"`,
	withStep(`"at": 1, "for": 2`):                                          `step 2: "for" is 2, which needs an "effect"`,
	withStep(`"at": 1, "scale": 0.5`):                                      `"scale" is 0.5, which needs an "effect"`,
	withStep(`"at": 1, "effect": "snare", "for": 1, "scale": -1`):          `"scale" is -1, want a number from 0 to 1000`,
	withStep(`"at": 1, "effect": "knockback", "scale": 2`):                 `"scale" is 2, which needs an effect that lasts`,
	withStep(`"at": 1, "delivery": "authority"`):                           `which needs an "effect"`,
	withStep(`"at": 1, "set_stamina": 4`):                                  `"set_stamina" is 4, which needs "stamina": true`,
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range badScenarios {
		_, err := readScenario(strings.NewReader(text))
		assert.ErrorContains(t, err, want, text)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestAnEndlessFileIsRefused(t *testing.T) {
	_, err := readScenario(endless{})
	assert.ErrorContains(t, err, "over the limit of 4 MiB")
}

func TestDefaults(t *testing.T) {
	assert.Equal(t, &scenario{seconds: 2, fps: 60, seed: 1, combining: true}, parse(t, `{"seconds": 2, "version": 1}`))
}

func TestStepsAreSortedAndKeepTheirNumbers(t *testing.T) {
	s := parse(t, `{"steps": [{"at": 2, "set_stamina": 0}, {"at": 1, "move": [0.71, 0.71]}, {"at": 1, "sprint": 2.0}],
		"seconds": 3, "stamina": true, "seed": 18446744073709551615}`)
	assert.Equal(t, []step{
		{number: 2, at: 1, move: &mgl64.Vec2{0.71, 0.71}},
		{number: 3, at: 1, sprint: new(uint8(2))},
		{number: 1, at: 2, setStamina: new(0.0)},
	}, s.steps)
	assert.Equal(t, uint64(1<<64-1), s.seed)
}

func TestAFileReadsAsPeopleSaveIt(t *testing.T) {
	const clean = "{\"seconds\": 1, \"level\": \"Höhle.obj\",\n\"steps\": [{\"at\": 0, \"effect\": \"root\", \"for\": 0.1}]}\n"
	want := parse(t, clean)
	require.Equal(t, []step{{number: 1, effect: "root", lasts: 100 * time.Millisecond}}, want.steps)
	files := []string{
		"\ufeff" + clean, clean + "\x1a", strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.NewReplacer("seconds", "Seconds", "effect", "EFFECT", "root", "Root").Replace(clean),
	}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		for _, mark := range []unicode.BOMPolicy{unicode.UseBOM, unicode.IgnoreBOM} {
			wide, err := unicode.UTF16(order, mark).NewEncoder().String(clean)
			require.NoError(t, err)
			files = append(files, wide)
		}
	}
	for _, file := range files {
		assert.Equal(t, want, parse(t, file), "%q", file)
	}
}

// FuzzScenario plays the start of whatever can be read.
func FuzzScenario(f *testing.F) {
	samples, err := filepath.Glob("testdata/*.json")
	require.NoError(f, err)
	for _, path := range samples {
		text, err := os.ReadFile(path)
		require.NoError(f, err)
		f.Add(string(text))
	}
	for text := range badScenarios {
		f.Add(text)
	}
	f.Add(everyKey)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := readScenario(strings.NewReader(text))
		if err != nil {
			require.Equal(t, strictjson.Printable(err.Error()), err.Error())
			return
		}
		s.level, s.fps, s.seconds = "", min(s.fps, 240), min(s.seconds, 1)
		m, err := newMatch(s, "")
		require.NoError(t, err)
		p := newPlot(s, text)
		require.NoError(t, m.play(p.add))
		wellFormed(t, p)
	})
}
