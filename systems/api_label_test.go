package systems_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

type belt struct {
	Weight uint8
	Slots  [11]struct{ Count uint8 }
}

func TestALabelledFieldIsReportedFirstAndByName(t *testing.T) {
	g := newGame(t, nil, declares(func(a *ecs.App) { systems.Predicted[belt](a).Label("Slots[1]", "arrows") }))
	p := g.join(lagged, 144)
	state := harness.OnServer[belt](p.Player)
	state.Weight, state.Slots[1].Count, state.Slots[10].Count = 1, 2, 3
	g.run(second)
	require.Len(t, p.Corrections, 1)
	assert.Equal(t, []systems.Difference{
		{Field: "arrows.Count", Owner: "0", Server: "2"},
		{Field: "systems_test.belt.Weight", Owner: "0", Server: "1"},
		{Field: "systems_test.belt.Slots[10].Count", Owner: "0", Server: "3"},
	}, p.Corrections[0].Differences)
}

func TestALabelNeedsItsField(t *testing.T) {
	_, err := ecs.New(&systems.Server{}, declares(func(a *ecs.App) { systems.Predicted[belt](a).Label("Slot", "arrows") }))
	assert.EqualError(t, err, `plugin faulty: systems_test.belt has no field "Slot" to label`)
}
