package navigate_test

import (
	"bytes"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/record"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// masonry is a player's input: build the wall of the fort with this number, or remove the wall in the north.
type masonry struct {
	Wall   uint8
	Build  bool `net:"press"`
	Breach bool `net:"press"`
}

// fort is 10 m square round the origin. Its gate in the west is 1.2 m wide.
var fort = []scenery.Body{
	{Size: vec{10, 3, 0.5}, Position: vec{0, 1.5, -5}},
	{Size: vec{10, 3, 0.5}, Position: vec{0, 1.5, 5}},
	{Size: vec{0.5, 3, 10}, Position: vec{5, 1.5, 0}},
	{Size: vec{0.5, 3, 4.4}, Position: vec{-5, 1.5, -2.8}},
	{Size: vec{0.5, 3, 4.4}, Position: vec{-5, 1.5, 2.8}},
}

var mason = ecs.Func("mason", func(app *ecs.App) error {
	input, editor := systems.Input[masonry](app), scenery.Edit(app)
	return systems.OnMove(app, systems.Abilities, "mason", func(m *systems.Move) {
		if in := input.Of(m); in.Build {
			_, _ = editor.Build(m, fort[in.Wall])
		} else if hit, found := m.Level().Ray(m.Start.Add(vec{0, 1, 0}), vec{0, 0, -9}); in.Breach && found && hit.Body != nil {
			_ = editor.Remove(m, hit.Body.ID)
		}
	})
})

func siegePlugins(level *collision.Level) []ecs.Plugin {
	ogre := blocking()
	ogre.Capsule = components.Capsule{Radius: 0.8, Height: 2.6}
	return []ecs.Plugin{systems.Movement{Level: level, Settings: blocking()}, mason, systems.Kind{Name: "ogre", Settings: ogre}}
}

// siege is a server whose monsters, every other one an ogre, chase the player from its third second on.
type siege struct {
	app      *ecs.App
	player   ecs.Entity
	monsters []ecs.Entity
}

func newSiege(t *testing.T, level *collision.Level, listener net.Listener, workers int) *siege {
	s, server := &siege{}, &systems.Server{Listener: listener, Workers: workers}
	var err error
	s.app, err = ecs.New(append(siegePlugins(level), navigate.Plugin{}, server)...)
	require.NoError(t, err)
	t.Cleanup(func() { server.Close("done") })
	ecs.On(s.app, func(player ecs.Entity, _ systems.Joined) { s.player = player })
	require.NoError(t, s.app.AddSystem(ecs.Logic, "lairs", func(time.Duration) error {
		for i := len(s.monsters); i < 6 && server.Time() > 3*time.Second; i++ {
			e, err := server.SpawnKind([]string{"", "ogre"}[i%2], vec{12, 0, float64(2*i - 5)}, 0)
			require.NoError(t, err)
			require.NoError(t, navigate.Go(s.app, e, navigate.Chase(s.player)))
			s.monsters = append(s.monsters, e)
		}
		return nil
	}))
	return s
}

func (s *siege) digest() (sum uint64) {
	ecs.Each(s.app, func(_ ecs.Entity, m *components.Movement) {
		sum = sum*31 + math.Float64bits(m.Position[0]) + 7*math.Float64bits(m.Position[2])
	})
	return sum
}

func (s *siege) inside() (inside []bool) {
	for _, e := range s.monsters {
		at := ecs.Get[components.Movement](s.app, e).Position
		inside = append(inside, max(math.Abs(at[0]), math.Abs(at[2])) < 5)
	}
	return inside
}

func TestMonstersOfTwoSizesBesiegeAPlayersFortAndTheRecordingReplays(t *testing.T) {
	const frame = 10 * time.Millisecond
	level, network, key := levelOf(t, floor(25, 25)), simlink.New(1), bytes.Repeat([]byte{1}, 16)
	var file bytes.Buffer
	recorder, err := record.NewRecorder(network, &file, record.Config{Key: key})
	require.NoError(t, err)
	s := newSiege(t, level, recorder, 1)
	link, err := network.Dial(simlink.Conditions{RTT: 150 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05})
	require.NoError(t, err)
	client := &systems.Client{Conn: link}
	app, err := ecs.New(append(siegePlugins(level), client)...)
	require.NoError(t, err)
	play := func(d time.Duration, input masonry) {
		if own, playing := client.Character(); playing {
			*ecs.Get[masonry](app, own) = input
		}
		for range d / (2 * frame) {
			for range 2 {
				network.Advance(frame)
				require.NoError(t, app.Update(frame))
			}
			require.NoError(t, recorder.Tick(2*frame, func(dt time.Duration) error {
				defer func() { recorder.State(s.digest()) }()
				return s.app.Update(dt)
			}))
		}
	}
	play(1500*time.Millisecond, masonry{})
	for wall := range fort {
		play(200*time.Millisecond, masonry{Wall: uint8(wall), Build: true})
	}
	play(13*time.Second, masonry{})
	assert.Equal(t, []bool{true, false, true, false, true, false}, s.inside(), "the gate is too narrow for an ogre")
	play(9*time.Second, masonry{Breach: true})
	assert.NotContains(t, s.inside(), false)
	require.NoError(t, recorder.Close())

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5)) // the bake shares its tiles among other workers
	player, err := record.NewPlayer(&file, key)
	require.NoError(t, err)
	again := newSiege(t, level, player, 3)
	require.NoError(t, player.Play(func(dt time.Duration) error {
		defer func() { player.State(again.digest()) }()
		return again.app.Update(dt)
	}))
}
