package changing

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// JumpPads throws whoever enters a zone of PadTag, at the velocity in its Data.
var JumpPads = ecs.Func("changing.pads", func(app *ecs.App) error {
	zones := scenery.Watch(app)
	return systems.OnMove(app, systems.Finish, "changing.pads", func(m *systems.Move) {
		for zone := range zones.Entered(m) {
			if zone.Tag == PadTag {
				m.Throw(mgl64.Vec3{float64(zone.Data[0]), float64(zone.Data[1]), float64(zone.Data[2])})
			}
		}
	}, ecs.After(scenery.WatchStep))
})
