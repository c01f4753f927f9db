package animator_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/animator"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

type vec = mgl64.Vec3

const (
	ms     = time.Millisecond
	second = time.Second
)

var (
	rough = simlink.Conditions{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.03}
	// A glide goes at 1 m/s, so where a character is drawn says what its time should be.
	clips = forced.Plugin{Curves: map[string]forced.Curve{
		"glide": {{Time: 3 * second, Offset: vec{0, 0, -3}}},
		"jab":   {{Time: 310 * ms}},
		"dance": {{Time: time.Minute}},
	}}
)

type stage struct {
	*harness.Test
	t     *testing.T
	actor *harness.Player
}

func newStage(t *testing.T, seed uint64, plugins ...ecs.Plugin) *stage {
	match := harness.Start(t, harness.Config{
		Seed: seed, Server: &systems.Server{Hosted: true}, Plugins: func() []ecs.Plugin { return append(plugins, clips) },
	})
	s := &stage{Test: match, t: t}
	s.actor = s.join()
	return s
}

func (s *stage) join() *harness.Player {
	return s.Enter(harness.PlayerConfig{Link: rough})
}

func (s *stage) play(names ...string) {
	var legs []forced.Leg
	for _, name := range names {
		legs = append(legs, forced.Along(name, 0))
	}
	require.NoError(s.t, forced.Apply(s.App, s.actor.OnServer(), systems.Acknowledged(), forced.Options{}, legs...))
}

// drawing is the actor in one frame.
type drawing struct {
	animator.View
	position vec
	frame    time.Duration
}

// film records the actor in each of a player's frames.
func (s *stage) film(viewer *harness.Player) *[]drawing {
	var film []drawing
	viewer.AfterFrame = func(dt time.Duration) {
		if view := harness.Seen[animator.View](viewer, s.actor.OnServer()); view != nil {
			film = append(film, drawing{*view, harness.Seen[components.Shown](viewer, s.actor.OnServer()).Position, dt})
		}
	}
	return &film
}

// filmHost records the actor in each of the server's ticks.
func (s *stage) filmHost() *[]drawing {
	var film []drawing
	require.NoError(s.t, s.App.AddSystem(ecs.Send, "film", func(dt time.Duration) error {
		film = append(film, drawing{*harness.OnServer[animator.View](s.actor), harness.OnServer[components.Shown](s.actor).Position, dt})
		return nil
	}, ecs.After("animator.show")))
	return &film
}

// offStep checks that a glide's time ran smoothly, and returns how far it strayed from the drawn position.
func offStep(t *testing.T, film []drawing) (worst time.Duration) {
	film = slices.DeleteFunc(slices.Clone(film), func(d drawing) bool { return d.Clip != "glide" || d.Time == 3*second })
	require.Greater(t, len(film), 60)
	for i, d := range film[1:] {
		require.InEpsilon(t, d.frame, d.Time-film[i].Time, 0.15, "at %v", d.Time)
		// A proxy's position is a straight line between snapshots, which blurs a start and an end.
		if d.Time > 150*ms && d.Time < 2850*ms {
			worst = max(worst, (d.Time + time.Duration(d.position[2]*float64(second))).Abs())
		}
	}
	return worst
}

func TestAClipsTimeIsSmoothAndInStepWithTheDrawnPosition(t *testing.T) {
	worst := map[string]time.Duration{}
	for seed := range uint64(8) {
		s := newStage(t, seed, animator.Plugin{})
		films := map[string]*[]drawing{"owner": s.film(s.actor), "proxy": s.film(s.join()), "host": s.filmHost()}
		s.Play(3 * second)
		s.play("glide")
		s.Play(second)
		films["late joiner"] = s.film(s.join())
		s.Play(3 * second)
		for who, film := range films {
			worst[who] = max(worst[who], offStep(t, *film))
			assert.Empty(t, (*film)[len(*film)-1].Clip, who)
		}
		assert.Empty(t, s.actor.Corrections)
	}
	t.Log(worst)
	for who, limit := range map[string]time.Duration{"owner": ms, "proxy": 20 * ms, "host": 50 * ms, "late joiner": 50 * ms} {
		assert.Less(t, worst[who], limit, who)
	}
}

func TestEachClipOfAChainPlaysFromItsStart(t *testing.T) {
	s := newStage(t, 1, animator.Plugin{})
	films := []*[]drawing{s.film(s.actor), s.film(s.join()), s.filmHost()}
	s.Play(second)
	s.play("jab", "jab", "dance")
	s.Play(2 * second)
	require.NoError(t, forced.StopAll(s.App, s.actor.OnServer(), systems.Acknowledged()))
	s.Play(second)
	for _, film := range films {
		var played []string
		var last drawing
		for _, d := range *film {
			if d.Clip != last.Clip || d.Time < last.Time {
				played = append(played, d.Clip)
				assert.Less(t, d.Time, 2*d.frame)
			}
			last = d
		}
		assert.Equal(t, []string{"jab", "jab", "dance", ""}, played)
	}
}

func TestEveryoneHasTheWishAndTheFloor(t *testing.T) {
	slope, err := collision.NewMesh(collision.Must(collision.Ramp(vec{-40, -20, 0}, vec{40, 20, 0}, 80)))
	require.NoError(t, err)
	s := newStage(t, 1, animator.Plugin{}, systems.Movement{Level: &collision.Level{Solid: slope}})
	films := []*[]drawing{s.film(s.actor), s.film(s.join()), s.filmHost()}
	all := func(wish, floor vec) {
		t.Helper()
		for _, film := range films {
			last := (*film)[len(*film)-1]
			assert.InDeltaSlice(t, wish[:], last.Wish[:], 0.025)
			assert.InDeltaSlice(t, floor[:], last.Floor[:], 1e-6)
		}
	}
	harness.Own[components.Input](s.actor).Stick = mgl64.Vec2{0.33, -0.71}
	s.Play(second)
	all(vec{0.33, 0, -0.71}, exact.Normalize(vec{-1, 2, 0}))
	for _, turnsWithView := range []bool{true, false} {
		input := harness.Own[components.Input](s.actor)
		stick := vec{input.Stick[0], 0, input.Stick[1]}
		for range 30 {
			if input.Yaw += 4; turnsWithView {
				stick = exact.RotateY(stick, 4)
			}
			input.Stick = mgl64.Vec2{stick[0], stick[2]}
			s.Play(20 * ms)
		}
		s.Play(second / 2)
		all(stick, exact.Normalize(vec{-1, 2, 0}))
	}
	*harness.Own[components.Input](s.actor) = components.Input{Jump: true, Rise: 1}
	s.Play(500 * ms)
	all(vec{0, 1, 0}, vec{})
	assert.Empty(t, s.actor.Corrections)
}

// bytesFor returns what a viewer receives in ten seconds of a scene.
func bytesFor(t *testing.T, begin func(*stage), plugins ...ecs.Plugin) int {
	s := newStage(t, 1, plugins...)
	viewer := s.join()
	s.Play(2 * second)
	begin(s)
	before := viewer.Client.Stats().BytesIn
	s.Play(10 * second)
	return int(viewer.Client.Stats().BytesIn - before)
}

func TestBytes(t *testing.T) {
	steer := func(degreesASecond float64) func(*stage) {
		return func(s *stage) {
			s.actor.BeforeFrame = func(time.Duration) {
				sin, cos := math.Sincos(mgl64.DegToRad(degreesASecond * s.Now().Seconds()))
				harness.Own[components.Input](s.actor).Stick = mgl64.Vec2{sin, cos}
			}
		}
	}
	look := func(begin func(*stage)) func(*stage) {
		return func(s *stage) {
			begin(s)
			steer := s.actor.BeforeFrame
			s.actor.BeforeFrame = func(dt time.Duration) {
				steer(dt)
				harness.Own[components.Input](s.actor).Yaw = exact.WrapAngle(90 * s.Now().Seconds())
			}
		}
	}
	for _, scene := range []struct {
		name  string
		begin func(*stage)
		most  int
	}{
		{"at rest", func(*stage) {}, 0},
		{"a clip that moves", func(s *stage) { s.play("glide") }, 80},
		{"a long clip on the spot", func(s *stage) { s.play("dance") }, 80},
		{"running straight", steer(0), 60},
		{"running in circles", steer(90), 700},
		{"running straight while the view turns", look(steer(0)), 60},
		{"running in circles with the view", look(steer(90)), 60},
	} {
		extra := bytesFor(t, scene.begin, animator.Plugin{}) - bytesFor(t, scene.begin)
		t.Logf("%s: %d more bytes in 200 snapshots", scene.name, extra)
		assert.LessOrEqual(t, extra, scene.most, scene.name)
	}
}

func TestItNeedsNoForcedMoves(t *testing.T) {
	server := &systems.Server{}
	app, err := ecs.New(server, animator.Plugin{})
	require.NoError(t, err)
	e, err := server.Spawn(vec{}, 0)
	require.NoError(t, err)
	require.NoError(t, app.Update(10*ms))
	assert.Nil(t, ecs.Get[forced.State](app, e))
	assert.Equal(t, animator.View{Floor: vec{0, 1, 0}}, *ecs.Get[animator.View](app, e))
}

type jabInput struct {
	Jab bool `net:"press"`
}

func TestCheck(t *testing.T) {
	jab := ecs.Func("jab", func(app *ecs.App) error {
		input, mover := systems.Input[jabInput](app), forced.Use(app)
		return systems.OnMove(app, systems.Abilities, "jab", func(m *systems.Move) {
			if input.Of(m).Jab {
				_ = mover.Start(m, forced.Options{}, forced.Along("jab", 0), forced.Along("jab", 0))
			}
		})
	})
	plugintest.Check(t, animator.Plugin{}, plugintest.With(clips, jab))
}
