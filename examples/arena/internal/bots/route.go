package bots

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
)

const (
	arrivedWithin = 0.7
	// A bot that has gone nowhere for hopAfter tries a jump, and after giveUpAfter another errand.
	hopAfter, giveUpAfter = 600 * time.Millisecond, 2500 * time.Millisecond
	// legLimit and wayLimit end an errand that gets somewhere, but never there.
	legLimit, wayLimit = 12 * time.Second, 25 * time.Second
)

// route is how far a bot has come with its errand.
type route struct {
	errand *errand
	// leg indexes the errand's, and is -1 on the way to its start.
	leg   int
	begun bool
	// hurry is the sprint level for the way to the start.
	hurry uint8
	// spent is the time on this leg, and looking that left to stand after it.
	spent, looking time.Duration
	gaze           float64

	// still is how long the bot has been near anchor while it wanted to move.
	still  time.Duration
	anchor vec
}

func (m *mind) pickErrand() {
	all := errands()
	next := &all[m.random.IntN(len(all))]
	for next == m.errand {
		next = &all[m.random.IntN(len(all))]
	}
	m.route = route{errand: next, leg: -1, hurry: uint8(m.random.IntN(3))}
}

func (m *mind) travel(want *intent, dt time.Duration) {
	m.spent += dt
	switch {
	case m.looking > 0:
		if m.looking -= dt; m.onceIn(time.Second, dt) {
			m.gaze = 360 * m.random.Float64()
		}
		want.yaw = m.gaze
	case m.leg == len(m.errand.legs), m.still > giveUpAfter, m.spent > wayLimit, m.leg >= 0 && m.spent > legLimit:
		m.pickErrand()
	case m.leg < 0:
		m.approach(want, dt)
	default:
		m.follow(want, &m.errand.legs[m.leg], dt)
	}
}

// approach takes the bot to the start of its errand.
func (m *mind) approach(want *intent, dt time.Duration) {
	distance := flat(m.errand.start.Sub(m.state.Position)).Len()
	switch {
	case distance < arrivedWithin:
		m.nextLeg()
	case distance < 2:
		m.steer(want, m.errand.start, dt)
	default:
		m.steer(want, m.errand.way.ahead(m.state.Position), dt)
		want.sprint = m.hurry
		want.jump = want.jump || distance > 6 && m.onceIn(5*time.Second, dt)
		want.dash = distance > 8 && m.onceIn(8*time.Second, dt)
	}
}

func (m *mind) follow(want *intent, leg *leg, dt time.Duration) {
	offset := leg.to.Sub(m.state.Position)
	if !m.begun {
		want.yaw = exact.YawOf(offset)
		if leg.when != nil && !leg.when(game.Arena().Level.Pose(game.Lift, m.client.Time()).Position[1]) {
			return
		}
		// A dash goes the way that the body faces.
		if m.begun = !leg.dash || math.Abs(exact.Turn(m.state.Yaw, want.yaw)) < 15; m.begun {
			want.jump, want.dash = leg.jump, leg.dash
		}
	}
	m.steer(want, leg.to, dt)
	want.gait.Gait = leg.gait
	want.sprint = leg.sprint
	want.stance = leg.stance
	if leg.dive {
		want.rise = -0.4
	}
	if flat(offset).Len() < arrivedWithin {
		m.nextLeg()
		m.looking, m.gaze = leg.look, want.yaw+120
	}
}

func (m *mind) nextLeg() { m.leg, m.begun, m.spent, m.still = m.leg+1, false, 0, 0 }

// steer heads straight for a point, and jumps at gaps and at whatever is in the way.
func (m *mind) steer(want *intent, to vec, dt time.Duration) {
	position := m.state.Position
	way := exact.Normalize(flat(to.Sub(position)))
	want.stick, want.yaw = mgl64.Vec2{way[0], way[2]}, exact.YawOf(way)

	if m.still += dt; position.Sub(m.anchor).Len() > 0.5 {
		m.still, m.anchor = 0, position
	}
	if m.still > hopAfter {
		want.jump = want.jump || m.onceIn(300*time.Millisecond, dt)
	}
	switch m.state.Mode {
	case components.Swimming:
		want.rise = 1
	case components.Walking:
		_, floorAhead := m.client.Level().Ray(position.Add(way.Mul(0.4)).Add(vec{0, 1, 0}), vec{0, -10, 0})
		want.jump = want.jump || !floorAhead
	}
}

func flat(v vec) vec { return vec{v[0], 0, v[2]} }
