package sim

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// line is one frame of a trace.
type line struct {
	T      float64   `json:"t"`
	Owner  simulated `json:"owner"`
	Server simulated `json:"server"`
	Proxy  proxy     `json:"proxy"`
	Totals totals    `json:"totals"`
	// Correction is there if the owner was corrected in this frame.
	Correction *correction `json:"correction,omitempty"`
}

// pose is what all three worlds know of the character.
type pose struct {
	Yaw        float64 `json:"yaw"`
	TurnOffset float64 `json:"turn_offset"`
	Sprint     uint8   `json:"sprint"`
	Stance     string  `json:"stance"`
}

// simulated is the character in a world that runs its moves.
type simulated struct {
	Pos      mgl64.Vec3  `json:"pos"`
	Shown    *mgl64.Vec3 `json:"shown,omitempty"`
	Vel      mgl64.Vec3  `json:"vel"`
	Grounded bool        `json:"grounded"`
	pose
	Stamina float64  `json:"stamina"`
	Events  []string `json:"events"`
	// Boxes are there on the owner, if the scenario builds any.
	Boxes map[string]drawnBox `json:"boxes,omitzero"`
}

type proxy struct {
	Shown mgl64.Vec3 `json:"shown"`
	pose
	Boxes map[string]drawnBox `json:"boxes,omitzero"`
}

type totals struct {
	Corrections       uint64 `json:"corrections"`
	Moves             uint64 `json:"moves"`
	PacketsUp         uint64 `json:"packets_up"`
	BytesUp           uint64 `json:"bytes_up"`
	ObserverBytesDown uint64 `json:"observer_bytes_down"`
}

func (t totals) since(start totals) totals {
	return totals{
		t.Corrections - start.Corrections, t.Moves - start.Moves, t.PacketsUp - start.PacketsUp,
		t.BytesUp - start.BytesUp, t.ObserverBytesDown - start.ObserverBytesDown,
	}
}

// correction says why the owner was corrected, and names the first field that differed.
type correction struct {
	Cause    string  `json:"cause"`
	Move     int64   `json:"move"`
	Distance float64 `json:"distance"`
	Field    string  `json:"field,omitempty"`
	Owner    string  `json:"owner,omitempty"`
	Server   string  `json:"server,omitempty"`
}

func describe(c systems.Corrected) *correction {
	report := &correction{Cause: c.Causes.String(), Move: c.Move, Distance: exact.Distance(c.From, c.To)}
	if len(c.Differences) > 0 {
		first := c.Differences[0]
		report.Field = first.Field
		report.Owner = first.Owner
		report.Server = first.Server
	}
	return report
}

// read takes the character's state from a world. It keeps the last if the world has lost it.
func (s *simulated) read(app *ecs.App, e ecs.Entity) {
	state := ecs.Get[components.Movement](app, e)
	if state == nil {
		return
	}
	s.Pos = unsignedZeros(state.Position)
	s.Vel = unsignedZeros(state.Velocity)
	s.Grounded = state.Grounded()
	s.pose, s.Stamina = poseOf(app, e), unsignedZero(staminaOf(app, e))
	if s.Shown != nil {
		*s.Shown = unsignedZeros(ecs.Get[components.Shown](app, e).Position)
	}
}

func (p *proxy) read(app *ecs.App, e ecs.Entity) {
	if shown := ecs.Get[components.Shown](app, e); shown != nil {
		p.Shown, p.pose = unsignedZeros(shown.Position), poseOf(app, e)
		p.Yaw = unsignedZero(shown.Yaw)
	}
}

// unsignedZero turns -0 into 0.
func unsignedZero(x float64) float64 {
	if x == 0 {
		return 0
	}
	return x
}

func unsignedZeros(v mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{unsignedZero(v[0]), unsignedZero(v[1]), unsignedZero(v[2])}
}
