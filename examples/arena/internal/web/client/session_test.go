package client

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
)

func TestTheStickGoesByTheView(t *testing.T) {
	r := joined(t, rigConfig{})
	r.run(time.Second, Input{Stick: mgl64.Vec2{0, 1}, Look: mgl64.Vec2{90, 0}})
	assert.InDeltaSlice(t, []float32{5, 0, 0}, new(r.own().Velocity)[:], 0.01, "a turn to the right faces east")
	r.run(time.Second, Input{Stick: mgl64.Vec2{-1, 1}, Look: mgl64.Vec2{45, 0}})
	assert.InDeltaSlice(t, []float32{5, 0, 0}, new(r.own().Velocity)[:], 0.01, "two keys are no faster than one")
	assert.Zero(t, r.client.Stats().Corrections)
}

func TestButtonsShowInTheFrame(t *testing.T) {
	for name, c := range map[string]struct {
		input Input
		shows func(Figure, View) bool
	}{
		"jump":   {Input{Pressed: Jump}, func(f Figure, _ View) bool { return f.Airborne == 1 }},
		"crouch": {Input{Pressed: Crouch}, func(f Figure, _ View) bool { return f.Crouching == 1 }},
		"prone":  {Input{Pressed: Prone}, func(f Figure, _ View) bool { return f.Prone == 1 }},
		"sprint": {Input{Stick: forward.Stick, Held: Sprint}, func(f Figure, v View) bool { return f.Sprinting == 1 && v.Stamina < 0.9 }},
		"walk":   {Input{Stick: forward.Stick, Held: Walk}, func(f Figure, _ View) bool { return math.Abs(float64(f.Velocity[2])+2.6) < 0.01 }},
		"dash":   {Input{Pressed: Dash}, func(f Figure, v View) bool { return f.Position[2] < 18.1 && v.DashCooldown > 0.4 }},
		"turn":   {Input{Look: mgl64.Vec2{90, 0}}, func(f Figure, _ View) bool { return f.Turning == 1 && f.Yaw > -90 }},
		"stun":   {Input{Pressed: Weapon1<<game.Stun | Fire}, func(_ Figure, v View) bool { return v.Weapon == 2 && v.Cooldown > 0.7 }},
	} {
		t.Run(name, func(t *testing.T) {
			r := joined(t, rigConfig{})
			require.False(t, c.shows(r.own(), r.Frame.View))
			r.run(400*time.Millisecond, c.input)
			assert.True(t, c.shows(r.own(), r.Frame.View), "%+v\n%+v", r.own(), r.Frame.View)
		})
	}
}

func TestPlacesShowInTheFrame(t *testing.T) {
	r, arena := joined(t, rigConfig{}), game.Arena()
	middle := func(v collision.Volume) mgl64.Vec3 { return v.Min.Add(v.Max).Mul(0.5) }
	r.put(middle(arena.Mud[0]), 0)
	assert.EqualValues(t, 1, r.own().Muddy)

	r.put(middle(arena.Level.Water[0]).Sub(mgl64.Vec3{3, 0.5, 0}), 0)
	r.run(time.Second, Input{Held: Jump})
	afloat := r.own()
	r.run(time.Second, Input{Held: Crouch, Pressed: Crouch})
	assert.EqualValues(t, 1, r.own().Swimming)
	assert.Zero(t, r.own().Crouching, "in water the key dives")
	assert.Less(t, r.own().Position[1], afloat.Position[1]-0.3)

	r.put(arena.Ladders[0].Foot.Add(mgl64.Vec3{0, 0, 1}), 0)
	r.run(time.Second, forward)
	assert.EqualValues(t, 1, r.own().Climbing)
}

func TestARiderDoesNotWalk(t *testing.T) {
	r := joined(t, rigConfig{})
	r.spawn("Rider", game.Arena().Level.Pose(game.Turntable, 0).Position.Add(mgl64.Vec3{0, 0.1, 3.5}))
	r.run(2*time.Second, Input{})
	isRider := func(f Figure) bool { return f.Own+f.Ghost == 0 }
	before := r.find(isRider).Position
	r.run(time.Second, Input{})
	assert.Greater(t, r.find(isRider).Position.Sub(before).Len(), float32(1))
	assert.Less(t, r.find(isRider).Velocity.Len(), float32(0.1))
}

func TestTheVictimHearsOfItsKnockout(t *testing.T) {
	r := joined(t, rigConfig{})
	require.NoError(t, r.server.Teleport(r.onServer(), mgl64.Vec3{40, 0, 0}))
	r.run(3*time.Second, Input{})
	var knockouts []Knockout
	for _, news := range r.heard {
		knockouts = append(knockouts, news.Knockouts...)
	}
	assert.Equal(t, []Knockout{{Victim: "Ada", Fell: true, Own: true}}, knockouts)
}

func TestTheCameraStaysOutOfWalls(t *testing.T) {
	r := joined(t, rigConfig{})
	for _, place := range []mgl64.Vec3{{-24.6, 0, 24.6}, {-19.5, 0, -16.5}, {-4, 0, 18.5}} {
		r.put(place, -90)
		r.run(300*time.Millisecond, Input{Pressed: Crouch})
		r.run(time.Second, forward) // from the last place, into the tunnel
		for i := range 300 {
			r.frame(Input{Look: mgl64.Vec2{7, 4 * math.Sin(float64(i)/15)}})
			lens, body := wide(r.Frame.View.Eye), wide(r.own().Position).Add(mgl64.Vec3{0, 0.9, 0})
			_, inWall := r.client.Level().Overlap(collision.Capsule{Position: lens.Sub(mgl64.Vec3{0, 0.18, 0}), Radius: 0.18})
			_, behindWall := r.client.Level().Ray(body, lens.Sub(body))
			require.False(t, inWall || behindWall, "camera at %v for a character at %v", lens, body)
		}
	}
}

func TestAShotHitsWhatIsUnderTheCrosshair(t *testing.T) {
	for _, distance := range []float64{2, 8, 25} {
		r := joined(t, rigConfig{})
		r.run(100*time.Millisecond, Input{Look: mgl64.Vec2{0, -startPitch - 5/distance*4}})
		require.Zero(t, r.Frame.View.OnTarget)
		// The camera is to the right of the character, so a shot along the view would pass this target by.
		target := r.spawn("Target", mgl64.Vec3{float64(r.Frame.View.Eye[0]), 0, 22 - distance})
		r.run(time.Second, Input{})
		require.EqualValues(t, 1, r.Frame.View.OnTarget, "at %v m", distance)
		r.run(300*time.Millisecond, Input{Pressed: Fire})
		assert.Less(t, ecs.Get[game.Player](r.world, target).Health, uint8(game.MaxHealth), "at %v m", distance)
		assert.Zero(t, r.own().ViewYaw, "the view is as it was")
	}
}

func TestTheRosterIsSentOnlyAsItChanges(t *testing.T) {
	r := joined(t, rigConfig{})
	other := r.spawn("<b>Bo</b>", mgl64.Vec3{-20, 0, 22})
	r.run(time.Second, Input{})
	require.Len(t, r.heard, 1)
	require.Len(t, r.heard[0].Roster, 2)
	assert.ElementsMatch(t, []string{"Ada", "<b>Bo</b>"}, []string{r.heard[0].Roster[0].Name, r.heard[0].Roster[1].Name})
	require.NoError(t, r.server.Despawn(other))
	r.run(time.Second, Input{})
	require.Len(t, r.heard, 2)
	require.Len(t, r.heard[1].Roster, 1)
	assert.True(t, r.heard[1].Roster[0].Own)
}

// BenchmarkFrameWith32Characters times all that the arena's own Go code does in a frame of the page,
// for a running player among 31 others who run, jump and shoot.
func BenchmarkFrameWith32Characters(b *testing.B) {
	r := joined(b, rigConfig{})
	require.NoError(b, r.SetLab(LabSettings{Latency: 100, Loss: 0.02, Delivery: "immediate"}))
	var others []ecs.Entity
	for i := range 31 {
		others = append(others, r.spawn("Runner", mgl64.Vec3{float64(i) - 15, 0, 14}))
	}
	r.put(mgl64.Vec3{0, 0, 13}, 0)
	var spent time.Duration
	for frame := 0; b.Loop(); frame++ {
		for i, e := range others {
			input, angle := ecs.Get[components.Input](r.world, e), float64(frame)/60+float64(i)
			input.Stick, input.Yaw = mgl64.Vec2{math.Sin(angle), math.Cos(angle)}, math.Mod(angle*57, 360)-180
			input.Jump = (frame+i*7)%200 == 0
			ecs.Get[game.AttackInput](r.world, e).Fire = (frame+i*5)%150 == 0
		}
		r.tickServer()

		began := time.Now()
		_, err := r.Advance(displayFrame, Input{Stick: forward.Stick, Look: mgl64.Vec2{1, 0}})
		r.TakeNews()
		spent += time.Since(began)
		require.NoError(b, err)
	}
	require.Len(b, r.Frame.Figures, 33, "32 characters and the ghost")
	b.ReportMetric(0, "ns/op") // it would count the server too
	b.ReportMetric(spent.Seconds()*1000/float64(b.N), "ms/frame")
}
