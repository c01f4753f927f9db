package systems_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/systems"
)

// duel is an owner who runs in circles and its server, stepped by hand so that
// each can be timed. Each frame is one move.
type duel struct {
	player
	frames int
}

func newDuel(t testing.TB) *duel {
	d := &duel{player: newGame(t, nil, gears).join(simlink.Conditions{RTT: 100 * ms}, 60)}
	ecs.On(d.App, func(ecs.Entity, systems.Jumped) {})
	ecs.On(d.game.App, func(ecs.Entity, systems.Jumped) {})
	for range 1000 {
		d.frame()
	}
	return d
}

func (d *duel) frame() (owner, server time.Duration) {
	const dt = second / 60
	d.frames++
	yaw := float64(d.frames)
	direction := exact.Forward(yaw)
	*d.input() = components.Input{Stick: mgl64.Vec2{direction[0], direction[2]}, Yaw: yaw, Jump: d.frames%120 == 0}
	d.game.Network.Advance(dt)
	start := time.Now()
	ownerErr := d.App.Update(dt)
	middle := time.Now()
	if serverErr := d.game.App.Update(dt); ownerErr != nil || serverErr != nil {
		d.game.t.Fatal(ownerErr, serverErr)
	}
	return middle.Sub(start), time.Since(middle)
}

// BenchmarkMove times each end's whole frame, the simulated link included.
func BenchmarkMove(b *testing.B) {
	d := newDuel(b)
	b.ReportAllocs()
	var owner, server time.Duration
	for b.Loop() {
		o, s := d.frame()
		owner, server = owner+o, server+s
	}
	b.ReportMetric(float64(owner)/float64(b.N), "owner-ns/move")
	b.ReportMetric(float64(server)/float64(b.N), "server-ns/move")
	require.Empty(b, d.Corrections)
}

func TestASteadyMoveAllocatesNothing(t *testing.T) {
	d := newDuel(t)
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		for range 120 {
			d.frame()
		}
	}))
}
