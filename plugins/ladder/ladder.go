package ladder

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

// Ladder is an upright rectangle that can be climbed from one side.
type Ladder struct {
	// Foot is the middle of its lower edge, on the wall.
	Foot mgl64.Vec3
	// Height is from Foot to the floor at its top.
	Height float64
	// Yaw is the way that a climber faces. At 0 the climber is on the +Z side.
	Yaw float64
	// Width is in metres. Default 1.
	Width float64
	// Level is the name that Server.ChangeLevel gives the level that it stands in.
	// The default is the level that the app starts with.
	Level string
}

// Plugin adds ladders.
type Plugin struct {
	Ladders []Ladder
	// ZoneTag, unless it is zero, makes a ladder of each box zone that has it. The
	// ladder is the zone's -Z face, climbed from inside. One that moves does not carry a climber.
	ZoneTag uint16
	// Speed is that of climbing. Default 2.5 m/s.
	Speed float64
	// JumpOff is the speed away from the ladder of a jump. Default 3 m/s.
	JumpOff *float64
	// LookDown is how far down the view must be for a push towards the ladder to
	// descend. Default 45°; at 90° the view never matters.
	LookDown float64
	// Regrab is how long a character that jumped or was thrown off grabs nothing. Default 0.4 s.
	Regrab *time.Duration
}

// State is a character's hold on a ladder.
type State struct {
	// velocity is as the last climb left it. Any other is a knockback.
	velocity mgl64.Vec3
	regrab   time.Duration
	// Ladder is the one that it is on, as an index in Plugin.Ladders plus one, or zero. A zone is 65535.
	Ladder uint16 `net:"proxy,discrete"`
}

// Climbing reports whether the character is on a ladder.
func (s *State) Climbing() bool { return s.Ladder != 0 }

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	p.Speed, p.LookDown = cmp.Or(p.Speed, 2.5), cmp.Or(p.LookDown, 45)
	p.JumpOff, p.Regrab = cmp.Or(p.JumpOff, new(3.0)), cmp.Or(p.Regrab, new(400*time.Millisecond))
	p.Ladders = slices.Clone(p.Ladders)
	c := &climber{state: systems.Predicted[State](app), jumped: systems.Event[systems.Jumped](app)}
	for i := range p.Ladders {
		l := &p.Ladders[i]
		l.Width = cmp.Or(l.Width, 1)
		c.frames = append(c.frames, newFrame(*l))
	}
	if err := p.validate(); err != nil {
		return err
	}
	systems.Tuning(app, p)
	save.Part(app, "ladder", c.save, c.restore)
	c.Plugin, c.mode = p, systems.Mode(app, modeName, c.climb)
	return errors.Join(
		systems.OnMove(app, systems.Motion, GrabStep, c.grab, ecs.Before(ClimbStep)),
		systems.OnMove(app, systems.Motion, CatchStep, c.catch, ecs.After("motor")),
	)
}

func (p *Plugin) validate() error {
	var err error
	check := func(name string, value, low, high float64) {
		if !(value >= low && value <= high) {
			err = errors.Join(err, fmt.Errorf("%s is %g, want %g to %g", name, value, low, high))
		}
	}
	check("Speed", p.Speed, 0.01, 100)
	check("JumpOff", *p.JumpOff, 0, 100)
	check("LookDown", p.LookDown, 0, 90)
	check("Regrab in seconds", p.Regrab.Seconds(), 0, 60)
	check("the number of Ladders", float64(len(p.Ladders)), 0, math.MaxUint16)
	for i := 0; i < len(p.Ladders) && err == nil; i++ {
		l, name := &p.Ladders[i], fmt.Sprintf("Ladders[%d].", i)
		check("the distance from the origin of "+name+"Foot", exact.Len(l.Foot), 0, 1e7)
		check(name+"Height", l.Height, 0.1, 1e4)
		check(name+"Width", l.Width, 0.1, 1e4)
		check(name+"Yaw", l.Yaw, -360, 360)
	}
	return err
}
