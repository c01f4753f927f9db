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
	config, mud := systems.Config(app, p, nil), modifier.Use(app, Kind)
	wade := func(m *systems.Move) {
		for _, zone := range config.Of(m).Zones {
			if touched(m, zone) {
				mud.Hold(m, 1)
			}
		}
	}
	cross := func(m *systems.Move) {
		for _, zone := range config.Of(m).Zones {
			if touched(m, zone) && !zone.Contains(m.Start) && !zone.Contains(m.State.Position) {
				mud.Hold(m, 1)
			}
		}
	}
	return errors.Join(
		systems.OnMove(app, systems.Prepare, "mud", wade),
		systems.OnMove(app, systems.Finish, "mud.cross", cross),
	)
}

// touched tests the foot's whole way, so that no frame is long enough to jump over the zone.
func touched(m *systems.Move, zone collision.Volume) bool {
	for from, to := range m.Path() {
		if _, _, meets := zone.Clip(from, to); meets {
			return true
		}
	}
	return false
}
