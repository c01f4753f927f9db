package game_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/examples/arena/game"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
)

func TestPluginsPlay(t *testing.T) {
	match, err := harness.New(harness.Config{Plugins: game.Plugins})
	require.NoError(t, err)
	_, err = match.Join(harness.PlayerConfig{})
	require.NoError(t, err)
	require.NoError(t, match.Run(time.Second))
}
