package gait

import (
	"cmp"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/valid"
)

// Plugin adds gaits and aiming. A gait left zero has its default.
type Plugin struct {
	Stroll, Walk, Strafe components.Gait
	// StrollFriction, WalkFriction and StrafeFriction default to the character's own.
	StrollFriction, WalkFriction, StrafeFriction components.Friction
	// AimSpeed, AimAcceleration and AimBraking scale the motor's parameters while a
	// character aims. Defaults 0.333, 0.666 and 0.75.
	AimSpeed, AimAcceleration, AimBraking *float64
	// SprintWhileAiming lets an aiming character sprint, with the same scales.
	SprintWhileAiming bool
	// Events turns on Changed, AimStarted and AimStopped, which cost bytes to proxies.
	Events bool
}

// complete fills in the defaults, and reports a bad value.
func (p *Plugin) complete() error {
	return cmp.Or(
		fillGait("Stroll", &p.Stroll, components.Gait{Speed: 1.2, Acceleration: 5.12, Braking: 5.12}),
		fillGait("Walk", &p.Walk, components.Gait{Speed: 2.6, Acceleration: 13, Braking: 5.12}),
		fillGait("Strafe", &p.Strafe, components.Gait{Speed: 4, Acceleration: 10.24, Braking: 5.12}),
		valid.In("StrollFriction", p.StrollFriction.Validate()),
		valid.In("WalkFriction", p.WalkFriction.Validate()),
		valid.In("StrafeFriction", p.StrafeFriction.Validate()),
		valid.Default("AimSpeed", &p.AimSpeed, 0.333, 0, 100),
		valid.Default("AimAcceleration", &p.AimAcceleration, 0.666, 0, 100),
		valid.Default("AimBraking", &p.AimBraking, 0.75, 0, 100),
	)
}

// inherit fills in the parameters that default to the character's own.
func (p *Plugin) inherit(own *components.Settings) {
	p.StrollFriction, p.WalkFriction, p.StrafeFriction = p.StrollFriction.Or(own), p.WalkFriction.Or(own), p.StrafeFriction.Or(own)
}

func fillGait(name string, gait *components.Gait, usual components.Gait) error {
	*gait = cmp.Or(*gait, usual)
	return valid.In(name, gait.Validate())
}
