package softpush

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/systems"
)

// StepName names the plugin's step in phase Motion, for ecs.Before and ecs.After.
const StepName = "softpush"

const (
	// slop is an overlap, in metres, that is left alone, so that a crowd comes to rest.
	slop = 0.01
	// sameSpot is the distance, in metres, within which positions are too coarse to give a direction.
	sameSpot = 0.01
)

// body is what other characters' moves need to know. A Weight of zero pushes nobody.
type body struct {
	Weight float32 `net:"proxy,discrete" save:"-"`
}

type pusher struct {
	config systems.ConfigHandle[Plugin]
	body   systems.StateHandle[body]
	ride   systems.OptionalHandle[attach.State]
	sense  systems.SenseHandle
	reach  float64
}

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	s := &pusher{config: systems.Config(app, p, (*Plugin).complete), ride: systems.Optional[attach.State](app)}
	s.body = systems.DefaultFrom(s.config, systems.Predicted[body](app), func(p *Plugin) body { return body{float32(p.Weight)} })
	app.AtStart(func() error {
		s.reach = reachOf(app, s.config.All())
		s.sense = systems.Sense(app, s.reach)
		return nil
	})
	// Others are sensed as at the end of the move, so this character must be there too.
	return systems.OnMove(app, systems.Motion, StepName, s.step, ecs.After(systems.MotorStep))
}

func (s *pusher) step(m *systems.Move) {
	p, own := s.config.Of(m), s.body.Of(m)
	if ride := s.ride.Of(m); ride != nil && ride.Carrier != 0 {
		own.Weight = 0
		return
	}
	own.Weight = float32(p.Weight)
	if *p.Speed == 0 || m.Rooted || m.Override.Seconds > 0 || m.State.Mode >= components.FirstCustomMode {
		return
	}
	var push mgl64.Vec3
	for _, other := range s.sense.Near(m, s.reach) {
		push = push.Add(s.pushFrom(m, p, &other))
	}
	if length := exact.Len(push); length > 0 {
		shift(m, exact.Scale(push, min(1, 2**p.Speed*m.Seconds/length)))
	}
}

// pushFrom returns how far another character pushes this character in the move.
func (s *pusher) pushFrom(m *systems.Move, p *Plugin, other *components.Other) mgl64.Vec3 {
	own, apart := m.State.Capsule, m.State.Position.Sub(other.Position)
	isLevel := apart[1] < other.Capsule.Height-slop && -apart[1] < own.Height-slop
	apart[1] = 0
	touching := own.Radius + other.Capsule.Radius
	depth := touching - exact.Len(apart)
	if !isLevel || depth <= slop || other.Layers&p.Ignores != 0 {
		return mgl64.Vec3{}
	}
	theirs, found := s.body.OfOther(m, other.ID)
	if !found || !(theirs.Weight > 0) {
		return mgl64.Vec3{}
	}
	// The overlap decays exponentially, which is the same for moves of any length.
	weight := float64(theirs.Weight)
	rate := 2 * weight / (weight + p.Weight) * *p.Speed / touching
	return exact.Scale(away(m, other.ID, apart), exact.Mul(depth, 1-exact.Exp(-exact.Mul(rate, m.Seconds))))
}

// away returns the direction from another character. Two on the same spot get opposite directions.
func away(m *systems.Move, other components.NetID, apart mgl64.Vec3) mgl64.Vec3 {
	sideOn := m.Settings.Plane == components.SideScrolling
	switch {
	case sideOn && math.Abs(apart[0]) <= sameSpot:
		return mgl64.Vec3{math.Copysign(1, float64(m.ID)-float64(other))}
	case exact.Len(apart) <= sameSpot:
		apart = headingOf(m.ID).Sub(headingOf(other))
	}
	return exact.Normalize(apart)
}

// headingOf gives each ID a direction. The golden angle spreads any run of IDs evenly.
func headingOf(id components.NetID) mgl64.Vec3 {
	const goldenAngle = 137.50776405
	return exact.Forward(exact.Mul(float64(id), goldenAngle))
}

// shift moves the character, unless it keeps to ledges and would be pushed over one.
func shift(m *systems.Move, by mgl64.Vec3) {
	before := *m.State
	if m.Shift(by); m.KeepToLedge && before.Grounded() && !m.State.Grounded() {
		*m.State = before
	}
}
