package components_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
)

func TestAGaitThatCannotMoveIsNamed(t *testing.T) {
	require.NoError(t, components.Gait{Speed: 5, Acceleration: 16}.Validate())
	require.ErrorContains(t, components.Gait{Speed: math.NaN(), Acceleration: 16}.Validate(), "Speed is NaN")
	require.ErrorContains(t, components.Gait{Speed: 5}.Validate(), "Acceleration is 0")
	require.ErrorContains(t, components.Gait{Speed: 5, Acceleration: 16, Braking: -1}.Validate(), "Braking is -1")
}
