package attach_test

import (
	"fmt"
	"log"
	"math/rand/v2"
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
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

type vec = mgl64.Vec3

const ms = time.Millisecond

var pillion = vec{0, 0.5, 0.7}

// trip has a driver, a passenger and an onlooker who all block, south of a wall at z = -30.
type trip struct {
	*harness.Test
	t                           *testing.T
	driver, passenger, onlooker *harness.Player
}

func newTrip(t *testing.T) *trip {
	solid, err := collision.NewMesh(append(collision.Box(vec{-500, -1, -500}, vec{500, 0, 500}), collision.Box(vec{-500, 0, -30.1}, vec{500, 9, -30})...))
	require.NoError(t, err)
	settings := components.DefaultSettings()
	settings.Blocks = true
	server := &systems.Server{Admit: func(a systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Position: vec{0, 0, 2 * float64(a.Client-1)}}, nil
	}}
	match := harness.Start(t, harness.Config{Server: server, Seed: 1, Plugins: func() []ecs.Plugin {
		return []ecs.Plugin{systems.Movement{Level: &collision.Level{Solid: solid}, Settings: &settings}, attach.Plugin{}, modifier.Plugin{}}
	}})
	join := func(roundTrip time.Duration, fps float64) *harness.Player {
		return match.Enter(harness.PlayerConfig{Link: simlink.Conditions{RTT: roundTrip, Jitter: 15 * ms, Loss: 0.03}, FPS: fps})
	}
	tr := &trip{match, t, join(100*ms, 144), join(200*ms, 75), join(50*ms, 50)}
	tr.Play(time.Second)
	return tr
}

func (tr *trip) mount() {
	require.NoError(tr.t, attach.Mount(tr.App, tr.passenger.OnServer(), tr.driver.OnServer(), pillion, systems.Acknowledged()))
	tr.Play(time.Second)
}

func (tr *trip) everyone() []*harness.Player {
	return []*harness.Player{tr.driver, tr.passenger, tr.onlooker}
}

func (tr *trip) rides() bool { return harness.OnServer[attach.State](tr.passenger).Carrier != 0 }

func (tr *trip) position(p *harness.Player) vec {
	return harness.OnServer[components.Movement](p).Position
}

func TestAPassengerIsFixedOnEveryScreenAndIsNeverCorrected(t *testing.T) {
	tr := newTrip(t)
	tr.mount()
	tr.driver.BeforeFrame = func(dt time.Duration) {
		input := harness.Own[components.Input](tr.driver)
		input.Yaw += 100 * dt.Seconds() * float64(tr.Now()/(1300*ms)%3-1)
		way := exact.Forward(input.Yaw)
		input.Stick, input.Jump = mgl64.Vec2{way[0], way[2]}, tr.Now()%(2*time.Second) < 10*ms
	}
	harness.Own[components.Input](tr.passenger).Yaw = 77
	harness.Own[components.Input](tr.passenger).Stick = mgl64.Vec2{1, 0}
	for _, viewer := range tr.everyone() {
		viewer.AfterFrame = func(time.Duration) {
			by, on := harness.Seen[components.Shown](viewer, tr.driver.OnServer()), harness.Seen[components.Shown](viewer, tr.passenger.OnServer())
			require.Less(t, exact.Distance(on.Position, by.Position.Add(exact.RotateY(pillion, by.Yaw))), 1e-3)
		}
	}
	for range 50 {
		tr.Play(100 * ms)
		require.Less(t, exact.Distance(tr.position(tr.passenger), tr.position(tr.driver)), 2.5)
	}
	assert.Greater(t, exact.Len(tr.position(tr.driver)), 8.0)
	assert.InDelta(t, 77, harness.Seen[components.Movement](tr.onlooker, tr.passenger.OnServer()).ViewYaw, 0.01, "it can look about")
	assert.Empty(t, append(tr.driver.Corrections, tr.passenger.Corrections...))
}

func TestGettingOnAndOffIsSmoothOnEveryScreen(t *testing.T) {
	tr := newTrip(t)
	for _, viewer := range tr.everyone() {
		last := harness.Seen[components.Shown](viewer, tr.passenger.OnServer()).Position
		viewer.AfterFrame = func(dt time.Duration) {
			at := harness.Seen[components.Shown](viewer, tr.passenger.OnServer()).Position
			require.Less(t, exact.Distance(at, last)/dt.Seconds(), 16.0)
			last = at
		}
	}
	dismounts := harness.Listen[attach.Dismounted](tr.onlooker.App)
	tr.mount()
	harness.Own[components.Input](tr.driver).Stick = mgl64.Vec2{1, 0}
	tr.Play(2 * time.Second)
	require.NoError(t, attach.Dismount(tr.App, tr.passenger.OnServer(), systems.Acknowledged()))
	tr.Play(2 * time.Second)
	assert.False(t, tr.rides())
	assert.True(t, harness.OnServer[components.Movement](tr.passenger).Grounded())
	assert.Len(t, dismounts.Events, 1)
	assert.Empty(t, append(tr.driver.Corrections, tr.passenger.Corrections...))
}

func TestNobodyIsCarriedThroughAWall(t *testing.T) {
	tr := newTrip(t)
	require.NoError(t, attach.Mount(tr.App, tr.passenger.OnServer(), tr.driver.OnServer(), vec{0, 0, -1.5}, systems.Acknowledged()))
	harness.Own[components.Input](tr.driver).Stick = mgl64.Vec2{0, -1}
	for range 90 {
		tr.Play(100 * ms)
		require.Greater(t, tr.position(tr.passenger)[2], -30.0)
	}
	assert.Less(t, tr.position(tr.driver)[2], -29.0)
	assert.True(t, tr.rides())
}

func TestAPassengerGoesWithATeleportAndFallsWhenTheRideEnds(t *testing.T) {
	for name, end := range map[string]func(tr *trip) error{
		"its carrier is despawned": func(tr *trip) error { return tr.Server.Despawn(tr.driver.OnServer()) },
		"it is knocked off": func(tr *trip) error {
			return modifier.Knockback(tr.App, tr.passenger.OnServer(), vec{3, 3, 0}, systems.Acknowledged())
		},
		"it is teleported": func(tr *trip) error { return tr.Server.Teleport(tr.passenger.OnServer(), vec{5, 0, 5}) },
		"it respawns":      func(tr *trip) error { return tr.Server.Respawn(tr.passenger.OnServer(), vec{5, 0, 5}, 0) },
	} {
		tr := newTrip(t)
		tr.mount()
		require.NoError(t, tr.Server.Teleport(tr.driver.OnServer(), vec{200, 0, -100}))
		tr.Play(time.Second)
		require.Less(t, exact.Distance(tr.position(tr.passenger), vec{200, 0, -100}.Add(pillion)), 0.01)
		require.Empty(t, tr.passenger.Corrections)

		require.NoError(t, end(tr), name)
		tr.Play(2 * time.Second)
		assert.False(t, tr.rides(), name)
		assert.True(t, harness.OnServer[components.Movement](tr.passenger).Grounded(), name)
	}
}

func TestABadMountNamesItsCause(t *testing.T) {
	tr := newTrip(t)
	tr.mount()
	driver, passenger := tr.driver.OnServer(), tr.passenger.OnServer()
	require.ErrorContains(t, attach.Mount(tr.App, driver, passenger, vec{}, systems.Immediate()), "would carry itself")
	require.ErrorContains(t, attach.Mount(tr.App, driver, ecs.Entity{}, vec{}, systems.Immediate()), "is not a character")
	require.ErrorContains(t, attach.Mount(tr.App, passenger, driver, vec{99}, systems.Immediate()), "within 20 m")
}

func TestItPassesTheKit(t *testing.T) {
	hitch := ecs.Func("hitch", func(app *ecs.App) error {
		rider, sense := attach.Use(app), systems.Sense(app, 4)
		return systems.OnMove(app, systems.Abilities, "hitch", func(m *systems.Move) {
			if near := sense.Near(m, 4); m.Input.Jump && rider.Of(m).Carrier == 0 && len(near) > 0 {
				rider.Mount(m, near[0].ID, pillion)
			}
		})
	})
	plugintest.Check(t, attach.Plugin{}, plugintest.With(hitch), plugintest.Among(3), plugintest.OnServer(func(app *ecs.App, e ecs.Entity, _ *rand.Rand) error {
		return attach.Dismount(app, e, systems.Acknowledged())
	}))
}

func Example() {
	server := &systems.Server{}
	app, err := ecs.New(server, attach.Plugin{})
	if err != nil {
		log.Fatal(err)
	}
	horse, _ := server.Spawn(vec{}, 0)
	knight, _ := server.Spawn(vec{1, 0, 0}, 0)
	if err := attach.Mount(app, knight, horse, vec{0, 1, 0}, systems.Acknowledged()); err != nil {
		log.Fatal(err)
	}
	ecs.Get[components.Input](app, horse).Stick = mgl64.Vec2{0, -1}
	for range 120 {
		if err := app.Update(time.Second / 60); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%.1f\n", ecs.Get[components.Shown](app, knight).Position.Sub(ecs.Get[components.Shown](app, horse).Position))
	// Output: [0.0 1.0 0.0]
}
