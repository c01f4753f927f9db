package kindfile_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/modifier/kindfile"
	"github.com/surefoot-go/surefoot/systems"
)

const sample = "testdata/kinds.json"

var sampleKinds = modifier.Kinds{
	{Name: "chill", Tags: []string{"slow", "cold"}, Resolve: modifier.Multiply, Limit: 3, Levels: []modifier.Level{{Speed: new(0.8)}}},
	{Name: "unstoppable", Immune: []string{"slow"}, Priority: 10, Levels: []modifier.Level{{}}},
	{Name: "lévitation", OnlySprinting: true, Levels: []modifier.Level{
		{Acceleration: new(0.5), Braking: new(2.0), Friction: new(3.0), BrakingFriction: new(4.0), AirControl: new(0.0), Gravity: new(-0.25)},
		{GravityCurve: []modifier.GravityPoint{{Scale: 1}, {FallSpeed: 3}}, StopVertical: modifier.IfFalling},
		{ScalesForced: true, Root: true, NoJump: true, NoTurn: true, NoAbilities: true},
	}},
}

func TestEveryKeyIsReadHoweverTheFileWasSaved(t *testing.T) {
	data, err := os.ReadFile(sample)
	require.NoError(t, err)
	text := string(data)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	for name, file := range map[string]string{
		"clean":      text,
		"Notepad":    "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"PowerShell": wide,
		"capitals":   strings.NewReplacer(`"name"`, `"Name"`, `"levels"`, `"Levels"`, "multiply", "MULTIPLY").Replace(text),
	} {
		kinds, err := kindfile.Read(strings.NewReader(file))
		require.NoError(t, err, name)
		assert.Equal(t, sampleKinds, kinds, name)
	}
}

func withKind(keys string) string {
	return `{"kinds": [{"name": "a"},` + "\n" + `{` + keys + `, "name": "b"}]}`
}

var badFiles = map[string]string{
	``:                          "the file is empty",
	`[]`:                        "the file is [], want an object",
	`{}`:                        `the file needs "kinds"`,
	`{"auras":1,"version":2}`:   `"version" is 2, want 1`,
	`{"kinds": [{}]}`:           `kind 1 needs "name"`,
	`{"kinds": [{"name": 7}]}`:  `kind 1: "name" is 7, want a name`,
	`{"kinds": [{"name": "a"},`: "the file ends in the middle",

	"{\"kinds\": [{\"name\": \"l\xe9\"}]}":                      "printable UTF-8",
	`{"kinds": [{"name": "a"}, {"name": "a"}]}`:                 `kind 2 ("a") has the name of kind 1`,
	withKind(`"levels": [{}, {"speed": -1}]`):                   `line 2, column 27: kind 2 ("b"): level 2: "speed" is -1, want a number from 0 to 1000`,
	withKind(`"levels": [{"sped": 1}]`):                         `level 1: "sped" is an unknown key; did you mean "speed"?`,
	withKind(`"levels": [{"speed": "23%"}]`):                    `"speed" is "23%", want a number`,
	withKind(`"levels": []`):                                    `kind 2 ("b"): "levels" is [], want 1 to 31 levels`,
	withKind(`"resolve": "strongest"`):                          `kind 2 ("b"): "resolve" is "strongest", want one of max,`,
	withKind(`"tags": "slow"`):                                  `"tags" is "slow", want a list`,
	withKind(`"immune": ["slow", ""]`):                          `"immune": tag 2 is "", want a name`,
	withKind(`"period": 0`):                                     `"period" is 0, want a number of seconds from 0.01 to 86400`,
	withKind(`"limit": 1.5`):                                    `"limit" is 1.5, want a whole number from 1 to 48`,
	withKind(`"limit": 1, "limit": 2`):                          `"limit" is given twice`,
	withKind(`"levels": [{"gravity_curve": [{}]}]`):             `"gravity_curve": point 1 needs "fall_speed" and "scale"`,
	withKind(`"levels": [{}` + strings.Repeat(",{}", 31) + `]`): "level 32 is over the limit of 31",

	withKind(`"levels": [{"gravity_curve": [{"fall_speed": 1, "scale": 1}, {"fall_speed": 1, "scale": 1}]}]`): `point 2: "fall_speed" is 1, want more`,
}

func TestAPeriodIsInSeconds(t *testing.T) {
	kinds, err := kindfile.Read(strings.NewReader(withKind(`"period": 0.3`)))
	require.NoError(t, err)
	assert.Equal(t, "300ms", kinds[len(kinds)-1].Period.String())
}

func TestAFaultIsNamedByEntryAndField(t *testing.T) {
	for file, want := range badFiles {
		_, err := kindfile.Read(strings.NewReader(file))
		assert.ErrorContains(t, err, want, file)
	}
}

func TestLoadNamesTheFile(t *testing.T) {
	kinds, err := kindfile.Load(sample)
	require.NoError(t, err)
	assert.Equal(t, sampleKinds, kinds)
	_, err = kindfile.Load("kindfile.go")
	assert.ErrorContains(t, err, "kindfile.go: line 1")
	_, err = kindfile.Load("missing.json")
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestTheLimitsAreThoseOfAnApp(t *testing.T) {
	const builtIn = 7
	levels := strings.Repeat(`{},`, 30) + `{"speed": 1000, "gravity_curve": [{"fall_speed": 1e4, "scale": -1000}]}`
	entries := []string{`{"name": "most", "limit": 48, "levels": [` + levels + `]}`}
	for i := 1; i < 2049; i++ {
		entries = append(entries, fmt.Sprintf(`{"name": "kind %d"}`, i))
	}
	read := func(entries []string) (modifier.Kinds, error) {
		return kindfile.Read(strings.NewReader(`{"kinds": [` + strings.Join(entries, ",") + `]}`))
	}
	_, err := read(entries)
	assert.ErrorContains(t, err, `kind 2049 ("kind 2048") is over the limit of 2048`)
	kinds, err := read(entries[:2048-builtIn])
	require.NoError(t, err)
	_, err = ecs.New(&systems.Server{}, kinds)
	assert.NoError(t, err)
}

func FuzzRead(f *testing.F) {
	for file := range badFiles {
		f.Add(file)
	}
	f.Add(withKind(`"levels": [{"speed": 0.5}], "tags": ["slow"]`))
	f.Fuzz(func(t *testing.T, file string) {
		kinds, err := kindfile.Read(strings.NewReader(file))
		if err != nil {
			return
		}
		for _, kind := range kinds {
			kind.Tags, kind.Immune = nil, nil // their limit is the app's, not a file's
			_, err = ecs.New(&systems.Server{}, kind)
			require.NoError(t, err)
		}
	})
}
