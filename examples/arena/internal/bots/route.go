package bots

import (
	"errors"
	"math"
	"sync"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/nav"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	arrivedWithin = 0.7
	// legLimit and wayLimit end an errand that gets somewhere, but never there.
	legLimit, wayLimit = 12 * time.Second, 25 * time.Second
)

// navigation returns the plugin that steers a bot. Its meshes are baked once, for all bots.
var navigation = sync.OnceValues(func() (plugin navigate.Plugin, err error) {
	plugin.Options.Costs = []nav.Cost{{Material: game.MaterialIce, Factor: 3}, {Material: game.MaterialMud, Factor: 3}}
	server := &systems.Server{}
	app, err := ecs.New(append(game.Plugins(), server, plugin)...)
	if err != nil {
		return plugin, err
	}
	for _, kind := range []string{game.Runner, game.Heavy} {
		e, spawning := server.SpawnKind(kind, vec{}, 0)
		mesh, baking := navigate.MeshOf(app, e)
		plugin.Meshes, err = append(plugin.Meshes, mesh), errors.Join(err, spawning, baking)
	}
	return plugin, err
})

// route is how far a bot has come with its errand.
type route struct {
	errand *errand
	// leg indexes the errand's legs, and is -1 on the way to its start.
	leg int
	// begun says that the leg's order has been given.
	begun, owesDash bool
	// hurry is the sprint level for the way to the start.
	hurry uint8
	// spent is the time on this leg, and looking that left to stand after it.
	spent, looking time.Duration
	gaze           float64
	// ahead is the rest of the bot's path.
	ahead []nav.Corner
}

func (m *mind) pickErrand() {
	all := errands()
	next := &all[m.random.IntN(len(all))]
	for next == m.errand {
		next = &all[m.random.IntN(len(all))]
	}
	m.route = route{errand: next, leg: -1, hurry: uint8(m.random.IntN(3)), ahead: m.ahead}
}

func (m *mind) travel(want *intent, dt time.Duration) error {
	m.spent += dt
	if m.ahead = navigate.PathOf(m.ahead[:0], m.app, m.self); len(m.ahead) > 0 {
		want.yaw = exact.YawOf(m.ahead[0].Position.Sub(m.state.Position))
	}
	status := navigate.StatusOf(m.app, m.self)
	switch {
	case m.looking > 0:
		if m.looking -= dt; m.onceIn(time.Second, dt) {
			m.gaze = 360 * m.random.Float64()
		}
		want.yaw = m.gaze
	case m.leg == len(m.errand.legs), m.spent > wayLimit, m.leg >= 0 && m.spent > legLimit,
		m.begun && (status == navigate.Stuck || status == navigate.Stranded):
		m.pickErrand()
	case m.begun && status == navigate.AtGoal:
		if m.leg >= 0 {
			m.looking, m.gaze = m.errand.legs[m.leg].look, want.yaw+120
		}
		m.leg, m.begun, m.spent = m.leg+1, false, 0
	case m.leg < 0:
		return m.approach(want, dt)
	default:
		return m.follow(want, &m.errand.legs[m.leg])
	}
	return nil
}

// approach takes the bot to the start of its errand. On a long straight it sprints, and now and then jumps or dashes.
func (m *mind) approach(want *intent, dt time.Duration) error {
	if len(m.ahead) > 0 {
		straight := flat(m.ahead[0].Position.Sub(m.state.Position)).Len()
		if straight > 3 {
			want.sprint = m.hurry
		}
		want.jump = straight > 10 && m.onceIn(3*time.Second, dt)
		want.dash = straight > 8 && m.faces(want.yaw) && m.onceIn(5*time.Second, dt)
	}
	return m.goBy(navigate.To(m.errand.start))
}

func (m *mind) follow(want *intent, leg *leg) error {
	if !m.begun {
		want.yaw = exact.YawOf(leg.to.Sub(m.state.Position))
		if leg.when != nil && !leg.when(game.Arena().Level.Pose(game.Lift, m.client.Time()).Position[1]) {
			return nil
		}
		want.jump, m.owesDash = leg.jump, leg.dash
	}
	if m.owesDash && m.faces(want.yaw) {
		want.dash, m.owesDash = true, false
	}
	want.gait.Gait = leg.gait
	want.sprint = leg.sprint
	want.stance = leg.stance
	want.dive = leg.dive && m.state.Mode == components.Swimming
	if leg.straight {
		return m.goBy(navigate.Straight(leg.to))
	}
	return m.goBy(navigate.To(leg.to))
}

// faces reports whether a dash would go about one way.
func (m *mind) faces(yaw float64) bool { return math.Abs(exact.Turn(m.state.Yaw, yaw)) < 15 }

func (m *mind) goBy(order navigate.Order) error {
	m.begun = true
	return navigate.Go(m.app, m.self, order.Within(arrivedWithin).KeepingView())
}

func flat(v vec) vec { return vec{v[0], 0, v[2]} }
