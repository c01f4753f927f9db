package gait

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Events for the owner, the server and proxies. They need Plugin.Events.
type (
	// Changed is a new gait.
	Changed struct {
		From Gait `net:"subject"`
		To   Gait `net:"discrete"`
	}
	// AimStarted is the start of aiming.
	AimStarted struct{}
	// AimStopped is the end of aiming.
	AimStopped struct{}
)

type events struct {
	changed    systems.EventHandle[Changed]
	aimStarted systems.EventHandle[AimStarted]
	aimStopped systems.EventHandle[AimStopped]
}

func declareEvents(app *ecs.App) *events {
	return &events{
		changed:    systems.Event[Changed](app).ForProxies(),
		aimStarted: systems.Event[AimStarted](app).ForProxies(),
		aimStopped: systems.Event[AimStopped](app).ForProxies(),
	}
}

func (e *events) emit(m *systems.Move, before, after State) {
	if after.Gait != before.Gait {
		e.changed.Emit(m, Changed{before.Gait, after.Gait})
	}
	switch {
	case after.Aiming && !before.Aiming:
		e.aimStarted.Emit(m, AimStarted{})
	case before.Aiming && !after.Aiming:
		e.aimStopped.Emit(m, AimStopped{})
	}
}
