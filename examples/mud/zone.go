package mud

import (
	"errors"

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
	wade := func(m *systems.Move) {
		for _, zone := range p.Zones {
			if m.Touched(zone) {
				mud.Hold(m, 1)
			}
		}
	}
	cross := func(m *systems.Move) {
		for _, zone := range p.Zones {
			if m.Touched(zone) && !zone.Contains(m.Start) && !zone.Contains(m.State.Position) {
				mud.Hold(m, 1)
			}
		}
	}
	return errors.Join(
		systems.OnMove(app, systems.Prepare, "mud", wade),
		systems.OnMove(app, systems.Finish, "mud.cross", cross),
	)
}
