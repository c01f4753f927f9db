package clientauth_test

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

const ms = time.Millisecond

var (
	lagged = duel.Lag(60, 100*ms)
	root   = duel.Hold{For: time.Second, Root: true}
)

func grant(t *testing.T, d *duel.Duel, source clientauth.Source) {
	t.Helper()
	require.NoError(t, clientauth.Grant(d.App, d.Owner.OnServer(), source))
}

func status(t *testing.T, d *duel.Duel) clientauth.Status {
	t.Helper()
	s, err := clientauth.StatusOf(d.App, d.Owner.OnServer())
	require.NoError(t, err)
	return s
}

// drift makes the owner move its own position at a velocity.
func drift(d *duel.Duel, velocity mgl64.Vec3) {
	d.Owner.BeforeFrame = func(dt time.Duration) {
		d.Body().Position = d.Body().Position.Add(velocity.Mul(dt.Seconds()))
	}
}

// pullBack watches how far an owner that only goes one way is dragged back.
func pullBack(d *duel.Duel, way mgl64.Vec2) *float64 {
	furthest, worst := 0.0, 0.0
	d.Input().Stick = way
	d.Owner.AfterFrame = func(time.Duration) {
		along := way.Dot(mgl64.Vec2{d.Body().Position[0], d.Body().Position[2]})
		furthest = max(furthest, along)
		worst = max(worst, furthest-along)
	}
	return &worst
}

// largestHop watches how far the server's character goes in one tick.
func largestHop(d *duel.Duel) *float64 {
	last, largest := d.ServerBody().Position, 0.0
	d.EachTick(func() {
		largest, last = max(largest, d.ServerBody().Position.Sub(last).Len()), d.ServerBody().Position
	})
	return &largest
}

func TestAuthorityRemovesTheRubberBand(t *testing.T) {
	rooted := func(t *testing.T, link duel.Link, delivery systems.Delivery) float64 {
		d := duel.New(t, link, clientauth.Plugin{}, duel.Hazards)
		pulled, rejected := pullBack(d, duel.Forward), duel.Listen[clientauth.Rejected](d)
		d.Play(1)
		duel.Apply(d, root, delivery)
		d.Play(0.6)
		require.Zero(t, d.Speed(), "the owner is rooted all the same")
		d.Play(1)
		d.Agrees(6)
		rejected.AllWere(t)
		for _, correction := range d.Owner.Corrections {
			require.NotZero(t, correction.Causes, "%v", correction)
		}
		return *pulled
	}
	require.InDelta(t, 1, rooted(t, duel.Lag(60, 200*ms), systems.Immediate()), 0.2)
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		require.Less(t, rooted(t, link, clientauth.Delivery(clientauth.Snare)), 0.02)
	})
}

func TestItWorksOnStairs(t *testing.T) {
	stairs := collision.Must(collision.Stairs(mgl64.Vec3{1, 0, 0}, mgl64.Vec3{1 + 30*0.28, 30 * 0.18, 0}, 10, 30))
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, clientauth.Plugin{}, duel.Hazards, duel.Level(t, duel.Floor(100), stairs))
		pulled := pullBack(d, duel.East)
		d.Play(0.8)
		duel.Apply(d, root, clientauth.Delivery(clientauth.Default))
		d.Play(0.6)
		d.Agrees(8)
		require.Less(t, *pulled, 0.05)
		require.Greater(t, d.ServerBody().Position[1], 1.0)
	})
}

func TestItAcceptsNearLimitsFarAndRejectsAbsurd(t *testing.T) {
	shoved := func(metres, grantAge float64) (x, hop float64, rejected []clientauth.Rejected) {
		d := duel.New(t, duel.Lag(30, 110*ms), clientauth.Plugin{})
		largest, heard := largestHop(d), duel.Listen[clientauth.Rejected](d)
		if grantAge > 0 {
			grant(t, d, clientauth.Default)
			d.Play(grantAge)
		}
		d.Body().Position[0] += metres
		d.Agrees(10)
		require.Empty(t, heard.Owner)
		return d.ServerBody().Position[0], *largest, heard.Server
	}
	x, _, _ := shoved(0.2, 0.2)
	require.InDelta(t, 0.2, x, 0.001)
	_, hop, rejected := shoved(2, 0.2)
	require.InDelta(t, 0.35, hop, 1e-9)
	require.Empty(t, rejected)

	x, _, rejected = shoved(5.001, 0.2)
	require.Zero(t, x)
	require.Len(t, rejected, 1)
	require.InDelta(t, 5.001, rejected[0].Distance, 0.001)

	for name, c := range map[string][2]float64{
		"no grant": {0.2, 0}, "an expired grant": {0.2, 1.2}, "under 2 mm": {0.0012, 0.2}, "far, with no grant": {6, 0},
	} {
		x, _, rejected = shoved(c[0], c[1])
		require.Zero(t, x, name)
		require.Empty(t, rejected, name)
	}
}

func TestTheOwnerKeepsTheAcceptedShare(t *testing.T) {
	d := duel.New(t, lagged, clientauth.Plugin{})
	grant(t, d, clientauth.Default)
	d.Body().Position[0] = 1.4
	d.Until(func() bool { return len(d.Owner.Corrections) > 0 })
	require.InDelta(t, 0.35+(1.4-0.35)*0.35/1.4, d.Owner.Corrections[0].To[0], 0.001)
}

func TestAPositionThatIsNotFiniteCountsForNothing(t *testing.T) {
	for _, x := range []float64{math.NaN(), math.Inf(1)} {
		d := duel.New(t, lagged, clientauth.Plugin{})
		require.NoError(t, d.Server.Teleport(d.Owner.OnServer(), mgl64.Vec3{1, 0, 0}))
		d.Play(0.5)
		grant(t, d, clientauth.Default)
		d.Body().Position[0] = x
		require.ErrorContains(t, d.Owner.NextFrame(), "was reset")
		d.Agrees(3)
		require.Equal(t, 1.0, d.ServerBody().Position[0])
	}
}

func TestATeleportIsOneCleanCut(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		for _, x := range []float64{2, 90} {
			d := duel.New(t, link, clientauth.Plugin{})
			rejected := duel.Listen[clientauth.Rejected](d)
			d.Input().Stick = duel.Forward
			d.Play(0.3)
			grant(t, d, clientauth.Default)
			require.NoError(t, d.Server.Teleport(d.Owner.OnServer(), mgl64.Vec3{x, 0, 0}))
			d.Play(1)
			d.Agrees(1)
			require.Equal(t, x, d.ServerBody().Position[0])
			rejected.AllWere(t)
		}
	})
}

func TestAnEffectsCorrectionPullsBackNoSprinter(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, clientauth.Plugin{}, duel.Hazards, sprint.Plugin{})
		duel.Own[sprint.Input](d).Level = 2
		d.Input().Stick = duel.Forward
		for range 3 {
			d.Play(3.01)
			earlier := len(d.Owner.Corrections)
			duel.Apply(d, root, clientauth.Delivery(clientauth.Default))
			d.Play(1)
			first := d.Owner.Corrections[earlier]
			require.Less(t, first.To.Sub(first.From).Len(), 0.001)
		}
		d.Agrees(12)
	})
}
