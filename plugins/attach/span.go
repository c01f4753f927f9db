package attach

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// pairEvents has the framework emit Mounted and Dismounted where the steps cannot, as at a respawn.
func (r *rules) pairEvents(app *ecs.App) error {
	return systems.Pair(app, systems.Span[Mounted, Dismounted]{
		Start: r.mounted, End: r.dismounted,
		EndOf: func(start Mounted) Dismounted { return Dismounted(start) },
		Ongoing: func(e ecs.Entity, report func(Mounted)) {
			if s := ecs.Get[State](app, e); s != nil && s.Carrier != 0 {
				report(Mounted{s.Carrier})
			}
		},
	})
}
