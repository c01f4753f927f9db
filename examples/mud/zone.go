package mud

import (
	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// Plugin makes mud of some zones.
type Plugin struct{ Zones []collision.Volume }

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	mud := modifier.Use(app, Kind)
	return systems.OnMove(app, systems.Prepare, "mud", func(m *systems.Move) {
		for _, zone := range p.Zones {
			if zone.Contains(m.State.Position) {
				mud.Hold(m, 1)
			}
		}
	})
}
