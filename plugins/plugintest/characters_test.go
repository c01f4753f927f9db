package plugintest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/systems"
)

// drifting desyncs only where its Drift is set, as a kind's own parameter can make it.
type drifting struct{ Drift float64 }

func (d drifting) Build(app *ecs.App) error {
	config, onServer := systems.Config(app, d, nil), systems.ServerOf(app) != nil
	return systems.OnMove(app, systems.Abilities, "drifting", func(m *systems.Move) {
		if onServer {
			m.Scale.Speed += config.Of(m).Drift
		}
	})
}

// failures keeps what Check reports.
type failures struct {
	testing.TB
	text string
}

func (f *failures) Errorf(format string, args ...any) { f.text += fmt.Sprintf(format, args...) }

func TestCheckPlaysEachKindOfCharacter(t *testing.T) {
	short := plugintest.Length(time.Second)
	hero := systems.Kind{Name: "hero", Plugins: []ecs.Plugin{sprint.Plugin{}, stamina.Plugin{Max: 20}, modifier.Slow}}
	assert.True(t, plugintest.Check(t, hero, plugintest.With(stamina.Plugin{}, systems.Kind{Name: "monster"}), short))

	found := &failures{TB: t}
	broken := systems.Kind{Name: "broken", Plugins: []ecs.Plugin{drifting{Drift: 0.1}}}
	assert.False(t, plugintest.Check(found, drifting{}, plugintest.With(broken), short))
	assert.Regexp(t, `(?s)as kind "broken".*"drifting"`, found.text)
}
