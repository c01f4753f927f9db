package systems_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/systems"
)

func TestCausesPrintTheirNames(t *testing.T) {
	for cause, want := range map[systems.Causes]string{
		0:                        "desync",
		systems.CauseEffect:      "effect",
		systems.CauseTeleport:    "teleport",
		systems.CauseClaim:       "claim",
		systems.CauseServerWrite: "server write",
		systems.CauseOwnerWrite:  "owner write",
		systems.CauseTiming:      "timing",
		systems.CauseCheck:       "check",
		systems.CauseWorld:       "world",

		systems.CauseWorld | systems.CauseEffect | systems.CauseTiming: "effect+timing+world",
	} {
		assert.Equal(t, want, cause.String())
		assert.Equal(t, want+" at move 7", systems.Corrected{Move: 7, Causes: cause}.String())
	}
}
