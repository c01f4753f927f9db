package scenery_test

import (
	"fmt"
	"log"
	"math"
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
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

type vec = mgl64.Vec3

const ms = time.Millisecond

var (
	north = mgl64.Vec2{0, -1}
	rough = duel.Rough(144, 200*ms)
)

func build(t testing.TB, app *ecs.App, size, position vec) ecs.Entity {
	e, err := scenery.Build(app, scenery.Body{Size: size, Position: position})
	require.NoError(t, err)
	return e
}

func Example() {
	app, err := ecs.New(scenery.Plugin{}, &systems.Server{})
	if err != nil {
		log.Fatal(err)
	}
	lift, _ := scenery.Build(app, scenery.Body{Size: mgl64.Vec3{4, 0.2, 4}})
	rider, _ := systems.ServerOf(app).Spawn(mgl64.Vec3{0, 0.1, 0}, 0)
	_ = scenery.Drive(app, lift, mgl64.Vec3{0, 3, 0}, time.Second)
	for range 90 {
		_ = app.Update(time.Second / 60)
	}
	fmt.Printf("%.1f m up\n", ecs.Get[components.Movement](app, rider).Position[1])
	// Output: 3.1 m up
}

func TestAWallBlocksFromWhenItIsDrawn(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, scenery.Plugin{})
		d.Input().Stick = north
		wall := build(t, d.App, vec{10, 3, 0.5}, vec{0, 1.5, -5})
		d.Play(2)
		assert.InDelta(t, -4.75+d.Body().Capsule.Radius, d.Body().Position[2], 0.001)
		for _, level := range []collision.Moment{d.Server.Level(), d.Owner.Client.Level(), d.Watch().Client.Level()} {
			d.Play(0.5)
			hit, met := level.Ray(vec{2, 1, 0}, vec{0, 0, -9})
			require.True(t, met)
			assert.Equal(t, systems.IDOf(d.App, wall), hit.Body.ID)
		}
		stood := d.Server.Time()
		require.NoError(t, d.Server.Despawn(wall))
		d.Play(1.5)
		assert.Less(t, d.Body().Position[2], -7.0)
		assert.True(t, d.Observer.Sees(wall).IsZero())
		_, now := d.Server.Level().Ray(vec{2, 1, 0}, vec{0, 0, -9})
		_, then := d.Server.LevelAt(stood).Ray(vec{2, 1, 0}, vec{0, 0, -9})
		assert.Equal(t, [2]bool{false, true}, [2]bool{now, then})
		d.Agrees(0)
	})
}

func TestWhateverTheServerDoesCostsNoCorrection(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		ramp, err := collision.NewMesh(collision.Must(collision.Ramp(vec{0, 0, 2}, vec{0, 1, -2}, 3)))
		require.NoError(t, err)
		d := duel.New(t, link, scenery.Plugin{Meshes: []*collision.Mesh{ramp}, Materials: []string{"ice"}})
		random := rand.New(rand.NewPCG(1, 1))
		about := func(reach float64) vec {
			return vec{reach * random.NormFloat64(), 0, reach * random.NormFloat64()}
		}
		var all []ecs.Entity
		rode := 0
		for range 300 {
			way := exact.Forward(360 * random.Float64())
			d.Input().Stick, d.Input().Jump = mgl64.Vec2{way[0], way[2]}, random.IntN(5) == 0
			near := d.ServerBody().Position.Add(about(2))
			near[1] = 0
			var e ecs.Entity
			switch roll := random.IntN(8); {
			case roll == 0:
				e, err = scenery.Build(d.App, scenery.Body{Mesh: ramp, Position: near, Yaw: 360 * random.Float64()})
			case roll == 1:
				e, err = scenery.Mark(d.App, collision.Zone{Size: vec{3, 4, 3}, Position: near, Water: true})
			case roll < 4 || len(all) == 0:
				e, err = scenery.Build(d.App, scenery.Body{Size: vec{4, 0.1 + 3*random.Float64()*random.Float64(), 3}, Position: near, Material: "ICE"})
			case roll == 4:
				err = scenery.Place(d.App, all[random.IntN(len(all))], near, 0)
			default:
				err = scenery.Steer(d.App, all[random.IntN(len(all))], about(2), 40*random.NormFloat64())
			}
			require.NoError(t, err)
			if !e.IsZero() {
				all = append(all, e)
			}
			if len(all) > 30 {
				require.NoError(t, d.Server.Despawn(all[0]))
				all = all[1:]
			}
			d.Play(0.1)
			rode += int(min(d.Body().Deck, 1))
		}
		assert.Greater(t, rode, 30)
		for _, e := range all {
			require.NoError(t, d.Server.Despawn(e))
		}
		d.Play(2)
		d.Agrees(0)
	})
}

func TestABoxMadeRoundACharacterPutsItOut(t *testing.T) {
	d := duel.New(t, rough, scenery.Plugin{})
	build(t, d.App, vec{1.5, 6, 9}, vec{0.2, 2, 0})
	d.Agrees(0)
	assert.InDelta(t, -0.55-d.Body().Capsule.Radius, d.Body().Position[0], 0.05)
}

func TestAJumperLandsWhereItLeftASteadyShip(t *testing.T) {
	d := duel.New(t, rough, scenery.Plugin{})
	ship := build(t, d.App, vec{6, 0.2, 6}, vec{0, 0.1, 0})
	d.Play(1)
	require.NoError(t, scenery.Steer(d.App, ship, vec{8, 0, 0}, 0))
	d.Play(2.5)
	for _, p := range []*harness.Player{d.Owner, d.Observer} {
		p.AfterFrame = func(time.Duration) {
			deck, _ := scenery.PoseOf(p.App, p.Sees(ship))
			require.InDelta(t, deck.Position[0], harness.Seen[components.Shown](p, d.Owner.OnServer()).Position[0], 0.1)
		}
	}
	d.Input().Jump = true
	d.Until(func() bool { return d.Body().Position[1] > 0.8 })
	d.Play(2)
	assert.NotZero(t, d.Body().Deck)
	assert.Empty(t, d.Owner.Corrections)
}

func TestAClientThatHearsNothingGainsOnlyTheBound(t *testing.T) {
	d := duel.New(t, duel.Lag(60, 100*ms), scenery.Plugin{})
	d.Input().Stick = north
	d.Play(1)
	// It goes on sending moves that name its last set.
	require.NoError(t, d.Owner.App.AddSystem(ecs.Receive, "deaf", func(time.Duration) error {
		for _, more := d.Owner.Link.Receive(); more; _, more = d.Owner.Link.Receive() {
		}
		return nil
	}, ecs.Before(systems.ClientReceive)))
	z := d.ServerBody().Position[2] - 5*(world.MaxStale+1500*ms).Seconds() // its patience, overdrawn
	build(t, d.App, vec{10, 3, 0.5}, vec{0, 1.5, z})
	d.Play(3.5)
	assert.Less(t, d.Body().Position[2], z-2)
	assert.Greater(t, d.ServerBody().Position[2], z)
}

func TestSceneryFollowsInterestAndComesWithItsRider(t *testing.T) {
	server := &systems.Server{Interest: systems.Interest{Radius: 20}}
	match, err := harness.New(harness.Config{Server: server, Seed: 1, Plugins: func() []ecs.Plugin { return []ecs.Plugin{scenery.Plugin{}} }})
	require.NoError(t, err)
	far, long := build(t, match.App, vec{1, 1, 1}, vec{200, 0, 0}), build(t, match.App, vec{4, 0.2, 200}, vec{10, 2, -95})
	rider, err := server.Spawn(vec{10, 2.2, 0}, 0)
	require.NoError(t, err)
	p, err := match.Join(harness.PlayerConfig{Link: simlink.Conditions{RTT: 100 * ms}})
	require.NoError(t, err)
	require.NoError(t, match.Run(time.Second))
	assert.True(t, p.Sees(far).IsZero())
	assert.False(t, p.Sees(long).IsZero())
	assert.InDelta(t, 0, exact.Distance(vec{10, 2.1, 0}, harness.Seen[components.Shown](p, rider).Position), 0.01)
	require.NoError(t, scenery.Drive(match.App, far, vec{5, 0, 0}, 4*time.Second))
	require.NoError(t, match.Run(5*time.Second))
	pose, _ := scenery.PoseOf(p.App, p.Sees(far))
	assert.InDelta(t, 5, pose.Position[0], 0.01)
}

func TestWaterAndLaddersCanBeZones(t *testing.T) {
	const ladderTag = 7
	d := duel.New(t, rough, scenery.Plugin{}, ladder.Plugin{ZoneTag: ladderTag})
	water, err := scenery.Mark(d.App, collision.Zone{Size: vec{4, 6, 4}, Water: true})
	require.NoError(t, err)
	d.Until(func() bool { return d.Body().Mode == components.Swimming })
	require.NoError(t, d.Server.Despawn(water))
	d.Until(d.Body().Grounded)

	build(t, d.App, vec{4, 4, 30}, vec{0, 2, -18})
	_, err = scenery.Mark(d.App, collision.Zone{Tag: ladderTag, Size: vec{1, 4, 0.5}, Position: vec{0, 2, -2.75}})
	require.NoError(t, err)
	d.Input().Stick = north
	d.Until(func() bool { return duel.Own[ladder.State](d).Climbing() })
	d.Until(func() bool { return d.Body().Grounded() && d.Body().Position[1] > 3.99 })
	d.Agrees(0)
}

func TestBadInputChangesNothing(t *testing.T) {
	d := duel.New(t, rough, scenery.Plugin{})
	stranger, err := collision.NewMesh(collision.Box(vec{}, vec{1, 1, 1}))
	require.NoError(t, err)
	good := build(t, d.App, vec{1, 1, 1}, vec{5, 0, 0})
	before, unit := *ecs.Get[components.Scenery](d.App, good), vec{1, 1, 1}
	failure := func(_ ecs.Entity, err error) error { return err }
	for text, err := range map[string]error{
		"its Size is [0 1 1]":      failure(scenery.Build(d.App, scenery.Body{Size: vec{0, 1, 1}})),
		"want 0.001 to 10000 m":    failure(scenery.Build(d.App, scenery.Body{Size: vec{1, 1e5, 1}})),
		"its Size is [1 NaN 1]":    failure(scenery.Build(d.App, scenery.Body{Size: vec{1, math.NaN(), 1}})),
		"not among scenery.Plugin": failure(scenery.Build(d.App, scenery.Body{Mesh: stranger})),
		`Material "mud"`:           failure(scenery.Build(d.App, scenery.Body{Size: unit, Material: "mud"})),
		"its yaw is +Inf":          failure(scenery.Build(d.App, scenery.Body{Size: unit, Yaw: math.Inf(1)})),
		"only the server":          failure(scenery.Build(d.Owner.App, scenery.Body{Size: unit})),
		"its Shape is 9":           failure(scenery.Mark(d.App, collision.Zone{Size: unit, Shape: 9})),
		"must be a box":            failure(scenery.Mark(d.App, collision.Zone{Size: unit, Shape: components.SphereShape, Water: true})),
		"its velocity is [NaN":     scenery.Steer(d.App, good, vec{math.NaN()}, 0),
		"its spin is 1e+09":        scenery.Steer(d.App, good, vec{}, 1e9),
		"its position is [+Inf":    scenery.Place(d.App, good, vec{math.Inf(1)}, 0),
		"the time is 0s":           scenery.Drive(d.App, good, unit, 0),
		"is no body or zone":       scenery.Steer(d.App, d.Owner.OnServer(), unit, 0),
	} {
		assert.ErrorContains(t, err, text)
	}
	count := 0
	ecs.Each(d.App, func(_ ecs.Entity, c *components.Scenery) {
		count++
		assert.Equal(t, before, *c)
	})
	assert.Equal(t, 1, count)
}

func TestTheLimitIsAnErrorAndNumbersComeBack(t *testing.T) {
	app, err := ecs.New(scenery.Plugin{}, &systems.Server{})
	require.NoError(t, err)
	mark := func() (ecs.Entity, error) { return scenery.Mark(app, collision.Zone{Size: vec{1, 1, 1}}) }
	var last ecs.Entity
	for range scenery.MaxPieces {
		last, err = mark()
		require.NoError(t, err)
	}
	_, err = mark()
	require.ErrorContains(t, err, "60000 bodies and zones")
	require.NoError(t, systems.ServerOf(app).Despawn(last))
	require.NoError(t, app.Update(10*ms))
	_, err = mark()
	assert.NoError(t, err)
}

func TestBothEndsMustListTheSameMeshes(t *testing.T) {
	size := 0.0
	match, err := harness.New(harness.Config{Plugins: func() []ecs.Plugin {
		size++
		mesh, err := collision.NewMesh(collision.Box(vec{}, vec{size, 1, 1}))
		require.NoError(t, err)
		return []ecs.Plugin{scenery.Plugin{Meshes: []*collision.Mesh{mesh}}}
	}})
	require.NoError(t, err)
	_, err = match.Join(harness.PlayerConfig{})
	assert.ErrorIs(t, err, systems.ErrMismatch)
}
