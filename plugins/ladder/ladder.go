package ladder

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/valid"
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
	// Ladders are added to the level's own ladders.
	Ladders []Ladder
	// ZoneTag, unless it is zero, is a second tag for ladders, beside collision.LadderTag.
	ZoneTag uint16
	// Speed is the climbing speed. Default 2.5 m/s.
	Speed float64
	// JumpOff is a jump's speed away from the ladder. Default 3 m/s.
	JumpOff *float64
	// LookDown is how far down the view must be for a push towards the ladder to
	// descend. Default 45°; at 90° the view never matters.
	LookDown float64
	// Regrab is how long a character that jumped or was thrown off grabs nothing. Default 0.4 s.
	Regrab *time.Duration

	frames []frame
}

// State is a character's hold on a ladder.
type State struct {
	// velocity is as the last climb left it. Any other velocity is a knockback.
	velocity mgl64.Vec3
	regrab   time.Duration
	grip     grip `save:"-"`
	// Ladder is zero unless the character climbs. It is then an index in Plugin.Ladders plus one, or 65535 for a zone.
	Ladder uint16 `net:"proxy,discrete"`
}

// Climbing reports whether the character is on a ladder.
func (s *State) Climbing() bool { return s.Ladder != 0 }

// saved is in some stored saves. Nothing needs it, since a climber's position says which ladder it is on.
type saved struct {
	Level string
	Foot  mgl64.Vec3
}

// Names for ecs.Before and ecs.After.
const (
	// GrabStep takes hold of a ladder that is in reach, in phase Motion before ClimbStep.
	GrabStep = "ladder.grab"
	// ClimbStep moves a climber, in phase Motion.
	ClimbStep = "mode." + modeName
	// CatchStep takes hold of a ladder that the motor's move has reached, in phase Motion.
	CatchStep = "ladder.catch"

	modeName = "ladder"
)

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	c := &climber{config: systems.Config(app, p, (*Plugin).complete), state: systems.Predicted[State](app), jumped: systems.Event[systems.Jumped](app)}
	save.Part(app, "ladder", func(*save.Copy) (part saved, ok bool) { return part, false }, func(*save.Copy, saved) {})
	c.mode = systems.Mode(app, modeName, c.climb)
	return errors.Join(
		systems.OnMove(app, systems.Motion, GrabStep, c.grab, ecs.Before(ClimbStep)),
		systems.OnMove(app, systems.Motion, CatchStep, c.catch, ecs.After(systems.MotorStep)),
	)
}

// complete fills in the defaults, and reports a bad value.
func (p *Plugin) complete() error {
	p.Speed, p.LookDown = cmp.Or(p.Speed, 2.5), cmp.Or(p.LookDown, 45)
	err := errors.Join(
		valid.Range("Speed", p.Speed, 0.01, 100),
		valid.Default("JumpOff", &p.JumpOff, 3, 0, 100),
		valid.Range("LookDown", p.LookDown, 0, 90),
		valid.Default("Regrab", &p.Regrab, 400*time.Millisecond, 0, time.Minute),
		valid.Range("the number of Ladders", len(p.Ladders), 0, math.MaxUint16-1),
	)
	p.frames = nil
	for i := 0; i < len(p.Ladders) && err == nil; i++ {
		l, name := &p.Ladders[i], fmt.Sprintf("Ladders[%d].", i)
		l.Width = cmp.Or(l.Width, 1)
		p.frames = append(p.frames, frameOf(l.zone(), 0, uint16(i+1)))
		err = errors.Join(
			valid.Range("the distance from the origin of "+name+"Foot", exact.Len(l.Foot), 0, 1e7),
			valid.Range(name+"Height", l.Height, 0.1, 1e4),
			valid.Range(name+"Width", l.Width, 0.1, 1e4),
			valid.Range(name+"Yaw", l.Yaw, -360, 360),
		)
	}
	return err
}
