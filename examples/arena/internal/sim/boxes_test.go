package sim

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const buildBox = `{"at": 0, "build": {"name": "Box", "size": [2, 1, 2], "at": [0, 1, -5]}}`

func TestABoxIsBuiltSteeredAndDemolished(t *testing.T) {
	lines := trace(t, `{"seconds": 4, "fps": 50, "steps": [%s,
		{"at": 1, "steer": {"name": "box", "velocity": [2, 0, 0], "spin": 10}}, {"at": 3, "demolish": "BOX"}]}`, buildBox)
	assert.Equal(t, drawnBox{Pos: [3]float64{0, 1, -5}}, lines[45].Proxy.Boxes["Box"])
	assert.InDelta(t, 3, lines[125].Owner.Boxes["Box"].Pos[0], 0.2)
	assert.InDelta(t, 15, lines[125].Owner.Boxes["Box"].Yaw, 1)
	assert.Empty(t, lines[200].Owner.Boxes)
}

func TestABoxThatIsNamedWronglyIsAFault(t *testing.T) {
	for step, want := range map[string]string{
		buildBox:                              `step 2: build: there is a box named "Box" already`,
		`{"at": 1, "demolish": "bax"}`:        `step 2: demolish: there is no box named "bax"`,
		`{"at": 1, "demolish": 3}`:            "want a name",
		`{"at": 1, "steer": {"name": "box"}}`: `needs "velocity"`,
		`{"at": 1, "steer": {"name": "b", "velocity": [0, 0, 0]}}`:              `step 2: steer: there is no box named "b"`,
		`{"at": 1, "build": {"name": "b", "size": [1, 0, 1], "at": [0, 0, 0]}}`: "0.001 to 10000",
	} {
		_, err := readScenario(strings.NewReader(`{"seconds": 2, "steps": [` + buildBox + "," + step + `]}`))
		assert.ErrorContains(t, err, want)
	}
}
