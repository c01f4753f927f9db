package stance_test

import (
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/systems"
)

const ms = time.Millisecond

func want(d *duel.Duel, s stance.Stance) { duel.Own[stance.Input](d).Stance = s }
func has(d *duel.Duel) stance.Stance     { return duel.Own[stance.State](d).Stance }

func TestEveryChangeIsDirect(t *testing.T) {
	speeds := []float64{stance.Stand: 5, stance.Crouch: 3, stance.Prone: 1.68}
	capsules := []components.Capsule{{Radius: 0.34, Height: 1.76}, {Radius: 0.34, Height: 1.2}, {Radius: 0.4, Height: 0.8}}
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, stance.Plugin{})
		changed := duel.Listen[stance.Changed](d)
		var changes []stance.Changed
		var seen []stance.Stance
		d.Observer.AfterFrame = func(time.Duration) { seen = append(seen, duel.OnProxy[stance.State](d).Stance) }
		d.Input().Stick = duel.Forward
		tour := []stance.Stance{stance.Stand, stance.Prone, stance.Crouch, stance.Stand, stance.Crouch, stance.Prone, stance.Stand}
		for i, next := range tour[1:] {
			changes = append(changes, stance.Changed{From: tour[i], To: next})
			want(d, next)
			d.Play(1.5)
			require.InDelta(t, speeds[next], d.Speed(), 0.001)
			require.Equal(t, capsules[next], d.ServerBody().Capsule)
			require.InDelta(t, capsules[next].Height, duel.OnProxy[components.Movement](d).Capsule.Height, 0.001)
		}
		d.Agrees(0)
		changed.AllWere(t, changes...)
		require.Equal(t, tour, slices.Compact(seen))
	})
}

func TestGoingProneLocksTheStance(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, stance.Plugin{})
		want(d, stance.Prone)
		d.Until(func() bool { return has(d) == stance.Prone })
		want(d, stance.Stand)
		require.InDelta(t, 1, d.Until(func() bool { return has(d) == stance.Stand }), 1/link.FPS+0.017)

		changed := duel.Listen[stance.Changed](d)
		d.Input().Stick = duel.Forward
		for i := range 100 {
			want(d, []stance.Stance{stance.Prone, stance.Stand}[i%2])
			d.Play(0.08)
		}
		d.Agrees(0)
		require.InDelta(t, 12, len(changed.Owner), 4)
	})
}

func TestNobodyStandsUpInATunnel(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		roof := collision.Box(mgl64.Vec3{2, 1.3, -3}, mgl64.Vec3{6, 2, 3})
		d := duel.New(t, link, stance.Plugin{}, sprint.Plugin{MaxAngle: 180}, duel.Level(t, duel.Floor(100), roof))
		d.Input().Stick, duel.Own[sprint.Input](d).Level = duel.East, 1
		want(d, stance.Crouch)
		d.Play(1.3)
		want(d, stance.Stand)
		d.Until(func() bool { return d.Body().Position[0] > 5.5 })
		require.Equal(t, stance.Crouch, has(d))
		require.InDelta(t, 3, d.Speed(), 0.001)
		d.Play(1)
		require.Equal(t, stance.Stand, has(d))
		require.InDelta(t, 8.6, d.Speed(), 0.001)
		d.Agrees(0)
	})
}

func TestNobodyLiesDownInACrack(t *testing.T) {
	wall := func(x float64) collision.Geometry {
		return collision.Box(mgl64.Vec3{x, 0, -3}, mgl64.Vec3{3 * x, 3, 3})
	}
	d := duel.New(t, duel.Lag(144, 100*ms), stance.Plugin{}, duel.Level(t, duel.Floor(100), wall(0.37), wall(-0.37)))
	want(d, stance.Prone)
	d.Play(1)
	require.Equal(t, stance.Stand, has(d))
	d.Input().Stick = duel.Forward
	d.Until(func() bool { return has(d) == stance.Prone })
	require.Less(t, d.Body().Position[2], -2.5)
	d.Agrees(0)
}

func TestProneNeitherJumpsNorLeavesALedge(t *testing.T) {
	for _, c := range []struct {
		plugin stance.Plugin
		stance stance.Stance
		free   bool
	}{
		{stance.Plugin{}, stance.Prone, false},
		{stance.Plugin{}, stance.Crouch, true},
		{stance.Plugin{Prone: stance.Posture{CanJump: new(true), KeepToLedge: new(false)}}, stance.Prone, true},
		{stance.Plugin{Crouch: stance.Posture{CanJump: new(false), KeepToLedge: new(true)}}, stance.Crouch, false},
	} {
		d := duel.New(t, duel.Lag(144, 100*ms), c.plugin, duel.Level(t, duel.Floor(2)))
		want(d, c.stance)
		d.Input().Jump = true
		d.Play(0.3)
		require.Equal(t, c.free, !d.ServerBody().Grounded())
		d.Input().Stick = duel.East
		d.Play(4)
		require.Equal(t, c.free, d.ServerBody().Position[1] < -1)
		require.Empty(t, d.Owner.Corrections)
	}
}

func TestAStunStandsNobodyUp(t *testing.T) {
	d := duel.New(t, duel.Rough(144, 100*ms), stance.Plugin{}, duel.Hazards)
	changed := duel.Listen[stance.Changed](d)
	want(d, stance.Crouch)
	d.Play(0.5)
	duel.Apply(d, duel.Hold{For: time.Second, Stun: true}, systems.Acknowledged())
	d.Agrees(0)
	changed.AllWere(t, stance.Changed{To: stance.Crouch})
}

func TestCapsulesFollowTheCharactersOwn(t *testing.T) {
	for own, crouched := range map[components.Capsule]components.Capsule{
		{Radius: 0.2, Height: 1}:   {Radius: 0.2, Height: 1},
		{Radius: 0.5, Height: 2.5}: {Radius: 0.5, Height: 1.2},
		{Radius: 0.9, Height: 4}:   {Radius: 0.6, Height: 1.2},
	} {
		d := duel.New(t, duel.Lag(144, 100*ms), stance.Plugin{})
		duel.OnServer[components.Settings](d).Capsule = own
		want(d, stance.Crouch)
		d.Play(0.5)
		require.Equal(t, crouched, d.Body().Capsule)
		want(d, stance.Stand)
		d.Agrees(1)
		require.Equal(t, own, d.Body().Capsule)
	}
}

func TestCrouchingHurriesNoStroller(t *testing.T) {
	for g, speed := range map[gait.Gait]float64{gait.Stroll: 1.2, gait.Strafe: 3} {
		d := duel.New(t, duel.Link{}, stance.Plugin{}, gait.Plugin{})
		d.Input().Stick, duel.Own[gait.Input](d).Gait = duel.Forward, g
		want(d, stance.Crouch)
		d.Play(1)
		require.InDelta(t, speed, d.Speed(), 0.001)
	}
}

func TestABadValueIsNamed(t *testing.T) {
	duel.Refuses(t, stance.Plugin{Crouch: stance.Posture{Height: -1}}, "Crouch.Height is -1")
	duel.Refuses(t, stance.Plugin{Prone: stance.Posture{Radius: 0.5}}, "Prone.Radius is 0.5")
	duel.Refuses(t, stance.Plugin{Prone: stance.Posture{Gait: components.Gait{Speed: 1}}}, "Prone.Gait.Acceleration is 0")
	duel.Refuses(t, stance.Plugin{ProneLock: new(-time.Second)}, "ProneLock is -1s")
}

func TestNoStanceHurriesASlowCharacter(t *testing.T) {
	settings := components.DefaultSettings()
	settings.Gait.Speed = 1
	d := duel.New(t, duel.Lag(60, 0), stance.Plugin{}, systems.Movement{Settings: &settings})
	d.Input().Stick = duel.Forward
	for _, s := range []stance.Stance{stance.Crouch, stance.Prone} {
		duel.Own[stance.Input](d).Stance = s
		d.Play(1)
		require.InDelta(t, 1, d.Speed(), 0.001)
	}
	d.Agrees(0)
}
