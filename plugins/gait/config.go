package gait

import (
	"cmp"
	"fmt"

	"github.com/surefoot-go/surefoot/components"
)

// Plugin adds gaits and aiming. A gait left zero has its default.
type Plugin struct {
	Stroll, Walk, Strafe components.Gait
	// StrollFriction, WalkFriction and StrafeFriction default to the character's own.
	StrollFriction, WalkFriction, StrafeFriction components.Friction
	// AimSpeed, AimAcceleration and AimBraking scale the motor's figures while a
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
		checkFriction("StrollFriction", p.StrollFriction),
		checkFriction("WalkFriction", p.WalkFriction),
		checkFriction("StrafeFriction", p.StrafeFriction),
		fillScale("AimSpeed", &p.AimSpeed, 0.333),
		fillScale("AimAcceleration", &p.AimAcceleration, 0.666),
		fillScale("AimBraking", &p.AimBraking, 0.75),
	)
}

func fillGait(name string, gait *components.Gait, usual components.Gait) error {
	*gait = cmp.Or(*gait, usual)
	if err := gait.Validate(); err != nil {
		return fmt.Errorf("%s.%w", name, err)
	}
	return nil
}

func checkFriction(name string, friction components.Friction) error {
	if err := friction.Validate(); err != nil {
		return fmt.Errorf("%s.%w", name, err)
	}
	return nil
}

func fillScale(name string, scale **float64, usual float64) error {
	if *scale = new(*cmp.Or(*scale, &usual)); !(**scale >= 0 && **scale <= 100) {
		return fmt.Errorf("%s is %g, want 0 to 100", name, **scale)
	}
	return nil
}
