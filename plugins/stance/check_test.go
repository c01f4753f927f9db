package stance_test

import (
	"testing"

	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/stance"
)

func TestItPassesTheKit(t *testing.T) {
	plugintest.Check(t, stance.Plugin{}, plugintest.With(duel.Hazards), plugintest.OnServer(duel.Harass))
}
