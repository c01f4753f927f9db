package soak

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

var mixes = flag.Int("mixes", 2, "how many random matches TestEveryStartHasItsEnd plays")

var (
	mixKinds     = []string{"hero", "hero", "wolf", "sheep", ""}
	mixModifiers = []modifier.Kind{modifier.Boost, modifier.Snare, modifier.Stun, modifier.Root}
)

// mix is a match in which the server does everything that it can to characters, at random.
type mix struct {
	*harness.Match
	t       *testing.T
	random  *rand.Rand
	players []*harness.Player
	// cast are the characters that things happen to. The rest of the world is a flock that gives the workers work.
	cast   []ecs.Entity
	saves  [][]byte
	audits []*audit
	starts map[string]int
}

// field is flat. Its west half is one zone, and its north half another.
func field(name string) (*collision.Level, error) {
	floor, err := collision.NewMesh(collision.Box(mgl64.Vec3{-900, -1, -900}, mgl64.Vec3{900, 0, 900}))
	size := mgl64.Vec3{1000, 100, 1000}
	return &collision.Level{Solid: floor, Zones: []collision.Zone{
		{Name: "west", Tag: 1, Size: size, Position: mgl64.Vec3{-500, 0, 0}},
		{Name: "north " + name, Tag: 2, Size: size, Position: mgl64.Vec3{0, 0, -500}},
	}}, err
}

func newMix(t *testing.T, seed uint64, starts map[string]int) *mix {
	m := &mix{t: t, random: rand.New(rand.NewPCG(seed, 7)), starts: starts}
	level, err := field("")
	require.NoError(t, err)
	watch := ecs.Func("watch", func(app *ecs.App) error {
		scenery.Watch(app)
		return nil
	})
	server := &systems.Server{Workers: 1 + int(seed%2)*2, Interest: systems.Interest{Radius: 25}, Admit: func(systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Kind: "hero", Position: m.somewhere()}, nil
	}}
	m.Match, err = harness.New(harness.Config{Seed: seed, Server: server, Plugins: func() []ecs.Plugin {
		return []ecs.Plugin{
			systems.Movement{Level: level}, systems.Kind{Name: "sheep"},
			systems.Kind{Name: "wolf", Plugins: []ecs.Plugin{modifier.Plugin{}, sprint.Plugin{}, attach.Plugin{}}},
			systems.Kind{Name: "hero", Plugins: []ecs.Plugin{
				modifier.Plugin{}, sprint.Plugin{}, stamina.Plugin{Max: 12}, stance.Plugin{}, gait.Plugin{Events: true}, turninplace.Plugin{},
				forced.Plugin{}, attach.Plugin{}, systems.Tunable{}, watch,
			}},
		}
	}})
	require.NoError(t, err)
	m.audits = []*audit{newAudit(t, "the server", m.App, starts)}
	ecs.On(m.App, func(e ecs.Entity, _ systems.Despawned) {
		m.cast = slices.DeleteFunc(m.cast, func(other ecs.Entity) bool { return other == e })
	})
	ecs.On(m.App, func(e ecs.Entity, _ systems.Joined) { m.cast = append(m.cast, e) })
	for i := range (server.Workers - 1) * 20 {
		_, err := server.SpawnKind("sheep", mgl64.Vec3{500, 0, float64(i)}, 0)
		require.NoError(t, err)
	}
	return m
}

func pick[T any](m *mix, list []T) T { return list[m.random.IntN(len(list))] }

func (m *mix) somewhere() mgl64.Vec3 {
	return mgl64.Vec3{30*m.random.Float64() - 15, 0, 30*m.random.Float64() - 15}
}

func (m *mix) run(d time.Duration) {
	for ; d > 0; d -= 50 * ms {
		require.NoError(m.t, m.Run(min(d, 50*ms)))
		for _, a := range m.audits {
			a.checkPairs()
		}
	}
}

func (m *mix) dial() {
	link := simlink.Conditions{RTT: time.Duration(30+m.random.IntN(200)) * ms, Jitter: 15 * ms, Loss: 0.03}
	p, err := m.Dial(harness.PlayerConfig{Client: &systems.Client{LoadLevel: field}, FPS: float64(35 + m.random.IntN(60)), Link: link})
	require.NoError(m.t, err)
	m.players = append(m.players, p)
	m.audits = append(m.audits, newAudit(m.t, fmt.Sprint("client ", len(m.audits)), p.App, m.starts))
}

func set[T any](app *ecs.App, e ecs.Entity, value T) {
	if input := ecs.Get[T](app, e); input != nil {
		*input = value
	}
}

// eachDriven visits every character of the cast, in the app that controls it.
func (m *mix) eachDriven(visit func(app *ecs.App, e ecs.Entity)) {
	for _, p := range m.players {
		if e, ok := p.Client.Character(); ok {
			visit(p.App, e)
		}
	}
	for _, e := range m.cast {
		if ecs.Get[components.Owner](m.App, e).Client == 0 {
			visit(m.App, e)
		}
	}
}

func (m *mix) press(app *ecs.App, e ecs.Entity) {
	r := m.random
	if r.IntN(3) > 0 {
		return
	}
	set(app, e, pick(m, []components.Input{{Stick: mgl64.Vec2{0, -1}}, {Stick: mgl64.Vec2{0, 1}, Yaw: 180}, {Yaw: 100}, {Yaw: -80, Jump: true}}))
	set(app, e, sprint.Input{Level: uint8(r.IntN(3))})
	set(app, e, stance.Input{Stance: pick(m, []stance.Stance{stance.Stand, stance.Stand, stance.Stand, stance.Crouch, stance.Prone})})
	set(app, e, gait.Input{Gait: gait.Gait(r.IntN(4)), Aim: r.IntN(4) == 0})
}

// meddle does one thing to one character.
func (m *mix) meddle() (err error) {
	if len(m.cast) < 6 {
		e, err := m.Server.SpawnKind(pick(m, mixKinds), m.somewhere(), 0)
		m.cast = append(m.cast, e)
		return err
	}
	e, other, p := pick(m, m.cast), pick(m, m.cast), pick(m, m.players)
	kind, delivery := systems.KindOf(m.App, e), pick(m, []systems.Delivery{systems.Immediate(), systems.Acknowledged()})
	isHero := kind == "hero" || kind == ""
	_, joined := p.ServerStats()
	switch act := m.random.IntN(40); {
	case act < 8 && kind != "sheep":
		_, err = pick(m, mixModifiers).Apply(m.App, e, 1, pick(m, []time.Duration{100 * ms, time.Second, time.Hour}), delivery)
	case act < 10 && kind != "sheep":
		err = modifier.Cleanse(m.App, e, delivery, "debuff")
	case act < 13 && isHero:
		options := forced.Options{Tag: forced.Tag(1 + m.random.IntN(2)), Additive: m.random.IntN(2) == 0}
		err = forced.Apply(m.App, e, delivery, options, forced.Constant(mgl64.Vec3{2, 0, 0}, time.Second))
	case act < 15 && isHero:
		err = systems.Tune(m.App, e, delivery, func(s *stamina.Plugin) { s.Max = 5 + 10*m.random.Float64() })
	case act < 18 && kind != "sheep":
		_ = attach.Mount(m.App, e, other, mgl64.Vec3{0, 1, 0}, delivery) // the two may be one, or ride each other
	case act < 21:
		err = m.Server.Respawn(e, m.somewhere(), 0)
	case act < 25:
		err = m.Server.SetKind(e, pick(m, mixKinds))
	case act < 27:
		var data []byte
		data, err = save.Character(m.App, e)
		m.saves = append(m.saves, data)
	case act < 30 && len(m.saves) > 0:
		saved, err := save.Open(m.App, pick(m, m.saves))
		require.NoError(m.t, err)
		return saved.Restore(e)
	case act < 32:
		err = m.Server.Teleport(e, m.somewhere().Mul(pick(m, []float64{1, 5})))
	case act < 35 && joined:
		err = m.Server.Possess(p.ID(), e)
	case act == 35:
		err = m.Server.Release(e)
	case act == 36:
		err = m.Server.Despawn(e)
	case act == 37:
		p.Link.Outage(pick(m, []time.Duration{300 * ms, 2500 * ms}))
	case act == 38 && m.random.IntN(3) == 0:
		name := pick(m, []string{"spring", "winter"})
		level, _ := field(name)
		err = m.Server.ChangeLevel(name, level)
	case act == 39 && m.random.IntN(2) == 0:
		p.Leave()
		require.NoError(m.t, p.App.Update(ms))
		m.players = slices.DeleteFunc(m.players, func(other *harness.Player) bool { return other == p })
		m.dial()
	}
	return err
}

// truth reads what is going on from the server's components, and from no event.
func (m *mix) truth(id components.NetID, withZones bool) (string, map[string]int) {
	e, found := systems.Find(m.App, id)
	require.True(m.t, found, "character %d is gone", id)
	open := map[string]int{}
	note := func(on bool, name string) {
		if on {
			open[name] = 1
		}
	}
	for _, kind := range mixModifiers {
		note(kind.Level(m.App, e) > 0, kind.Name)
	}
	if s := ecs.Get[attach.State](m.App, e); s != nil {
		note(s.Carrier != 0, fmt.Sprint("ride ", s.Carrier))
	}
	if s := ecs.Get[stance.State](m.App, e); s != nil {
		g, body := ecs.Get[gait.State](m.App, e), ecs.Get[components.Movement](m.App, e)
		note(s.Stance != stance.Stand, s.Stance.String())
		note(g.Gait != gait.Run, g.Gait.String())
		note(g.Aiming, "aim")
		note(ecs.Get[stamina.State](m.App, e).Drained, "drained")
		note(withZones && body.Position[0] <= body.Capsule.Radius, "zone 1")
		note(withZones && body.Position[2] <= body.Capsule.Radius, "zone 2")
	}
	return systems.KindOf(m.App, e), open
}

// rest lets every stick go, and compares what each app believes with the server's state.
func (m *mix) rest() {
	for range 10 {
		m.eachDriven(func(app *ecs.App, e ecs.Entity) { ecs.Get[components.Input](app, e).Stick = mgl64.Vec2{} })
		m.run(600 * ms)
	}
	for _, a := range m.audits {
		a.checkAgainst(m.truth)
	}
}

func TestEveryStartHasItsEnd(t *testing.T) {
	starts := map[string]int{}
	for seed := range uint64(*mixes) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := newMix(t, seed, starts)
			for range 3 {
				m.dial()
			}
			for beat := range 240 {
				m.eachDriven(m.press)
				for range 1 + m.random.IntN(3) {
					require.NoError(t, m.meddle())
				}
				if m.run(time.Duration(m.random.IntN(200)) * ms); beat%80 == 79 {
					m.rest()
				}
			}
			for _, p := range m.players {
				for _, c := range p.Corrections {
					assert.NotZero(t, c.Causes, "a desync: %v", c)
				}
				p.Leave()
				require.NoError(t, p.App.Update(ms))
			}
			for _, e := range slices.Clone(m.cast) {
				require.NoError(t, m.Server.Despawn(e))
			}
			m.run(100 * ms)
			for _, a := range m.audits {
				assert.Empty(t, a.open, a.name)
			}
		})
	}
	t.Log(starts)
	assert.Len(t, starts, 11, "every sort of start has been heard")
}
