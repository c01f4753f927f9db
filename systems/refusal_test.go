package systems_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// refusalsIn lists the refusals that an error wraps.
func refusalsIn(err error) (found []error) {
	for _, refusal := range []error{systems.ErrRefused, systems.ErrMismatch, systems.ErrServerFull} {
		if errors.Is(err, refusal) {
			found = append(found, refusal)
		}
	}
	return found
}

func TestEveryRefusalIsErrRefusedAndADisconnectIsNot(t *testing.T) {
	g := newGame(t, &systems.Server{Admit: func(systems.Applicant) (systems.Admission, error) {
		return systems.Admission{}, errors.New("bad ticket")
	}})
	_, err := g.Join(harness.PlayerConfig{Link: lagged})
	assert.Equal(t, []error{systems.ErrRefused}, refusalsIn(err))
	closed, ok := errors.AsType[*net.ClosedError](err)
	require.True(t, ok, "the connection's own error is kept")
	assert.Equal(t, "refused: bad ticket", closed.Reason)

	g = newGame(t, nil)
	_, err = g.Join(harness.PlayerConfig{Link: lagged, Plugins: []ecs.Plugin{gears}})
	assert.Equal(t, []error{systems.ErrRefused, systems.ErrMismatch}, refusalsIn(err))

	g = newGame(t, &systems.Server{Limits: systems.Limits{Clients: 1}})
	p := g.join(lagged, 60)
	_, err = g.Join(harness.PlayerConfig{Link: lagged})
	assert.Equal(t, []error{systems.ErrRefused, systems.ErrServerFull}, refusalsIn(err))

	require.NoError(t, g.Server.Disconnect(p.ID(), "refused: to play fair"))
	err = g.Run(second)
	require.ErrorContains(t, err, "to play fair")
	assert.Empty(t, refusalsIn(err))
}
