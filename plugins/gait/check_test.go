package gait_test

import (
	"testing"

	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
)

func TestItPassesTheKit(t *testing.T) {
	plugintest.Check(t, gait.Plugin{}, plugintest.With(duel.Hazards), plugintest.OnServer(duel.Harass))
}
