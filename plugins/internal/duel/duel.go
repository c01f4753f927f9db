// Package duel is the stage for plugins' tests: a server, one owner and an
// observer on the harness, whose errors fail the test.
package duel

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// Sticks, at yaw 0.
var (
	Forward = mgl64.Vec2{0, -1}
	East    = mgl64.Vec2{1, 0}
	Still   = mgl64.Vec2{}
)

// Link is an owner's frame rate and connection. The zero value is 144 fps with no lag.
type Link struct {
	FPS float64
	simlink.Conditions
}

// Lag returns a link that loses nothing.
func Lag(fps float64, rtt time.Duration) Link { return Link{fps, simlink.Conditions{RTT: rtt}} }

// Rough returns a link that reorders, loses and repeats packets.
func Rough(fps float64, rtt time.Duration) Link {
	return Link{fps, simlink.Conditions{RTT: rtt, Jitter: 30 * time.Millisecond, Loss: 0.05, Duplicates: 0.02}}
}

// Everywhere runs a test from 20 to 500 fps, over good links and bad.
func Everywhere(t *testing.T, test func(t *testing.T, link Link)) {
	const rtt = 150 * time.Millisecond
	for _, link := range []Link{Lag(20, 0), Rough(30, rtt), Lag(60, rtt), Rough(144, rtt), Rough(500, rtt)} {
		t.Run(fmt.Sprintf("%v fps, loss %v", link.FPS, link.Loss), func(t *testing.T) { test(t, link) })
	}
}

// Duel is a match whose owner has joined and settled.
type Duel struct {
	*harness.Test
	Owner, Observer *harness.Player

	t    testing.TB
	link Link
}

// New starts a duel.
func New(t testing.TB, link Link, plugins ...ecs.Plugin) *Duel {
	t.Helper()
	server := &systems.Server{Admit: func(a systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Spectator: a.Token == "watch"}, nil
	}}
	match := harness.Start(t, harness.Config{Server: server, Seed: 1, Plugins: func() []ecs.Plugin { return plugins }})
	d := &Duel{Test: match, t: t, link: link}
	d.Owner = d.Enter(harness.PlayerConfig{Link: link.Conditions, FPS: link.FPS})
	d.Observer = d.Watch()
	d.Play(0.5)
	return d
}

// Watch adds a spectator, and returns as soon as it sees the character.
func (d *Duel) Watch() *harness.Player {
	d.t.Helper()
	p := d.Enter(harness.PlayerConfig{Link: d.link.Conditions, FPS: d.link.FPS, Spectator: true, Client: &systems.Client{Token: "watch"}})
	d.Until(func() bool { return !p.Sees(d.Owner.OnServer()).IsZero() })
	return p
}

// Play runs the match for so many seconds.
func (d *Duel) Play(seconds float64) {
	d.t.Helper()
	d.Test.Play(time.Duration(math.Round(seconds * float64(time.Second))))
}

// Until plays until done, for 5 s at most, and returns how many seconds that took.
func (d *Duel) Until(done func() bool) float64 {
	d.t.Helper()
	start := d.Now()
	d.Test.Until(done)
	return (d.Now() - start).Seconds()
}

// EachTick calls watch after the moves of every server tick.
func (d *Duel) EachTick(watch func()) {
	require.NoError(d.t, d.App.AddSystem(ecs.Logic, "watch", func(time.Duration) error {
		watch()
		return nil
	}))
}

// Own returns a component of the character on its owner.
func Own[T any](d *Duel) *T { return ecs.Get[T](d.Owner.App, d.Owner.Character()) }

// OnServer returns it on the server.
func OnServer[T any](d *Duel) *T { return ecs.Get[T](d.App, d.Owner.OnServer()) }

// OnProxy returns it on the observer.
func OnProxy[T any](d *Duel) *T {
	return ecs.Get[T](d.Observer.App, d.Observer.Sees(d.Owner.OnServer()))
}

// Input is the owner's.
func (d *Duel) Input() *components.Input { return Own[components.Input](d) }

// Body is the character's movement on its owner.
func (d *Duel) Body() *components.Movement { return Own[components.Movement](d) }

// ServerBody is its movement on the server.
func (d *Duel) ServerBody() *components.Movement { return OnServer[components.Movement](d) }

// Speed is the owner's horizontal speed.
func (d *Duel) Speed() float64 { return math.Hypot(d.Body().Velocity[0], d.Body().Velocity[2]) }

// Apply has the server apply an effect to the character.
func Apply[T any](d *Duel, effect T, delivery systems.Delivery) {
	d.t.Helper()
	require.NoError(d.t, systems.Apply(d.App, d.Owner.OnServer(), effect, delivery))
}

// Agrees lets go of the stick, and requires owner and server to come to rest with the same bits.
func (d *Duel) Agrees(maxCorrections int) {
	d.t.Helper()
	d.Owner.BeforeFrame, d.Input().Stick = nil, Still
	d.Play(3)
	require.Equal(d.t, *d.ServerBody(), *d.Body())
	require.LessOrEqual(d.t, len(d.Owner.Corrections), maxCorrections, "%v", d.Owner.Corrections)
}

// Heard is the events of one type that each game has been given.
type Heard[T any] struct{ Owner, Server, Proxy []T }

// Listen collects events from now on.
func Listen[T any](d *Duel) *Heard[T] {
	h := &Heard[T]{}
	ecs.On(d.Owner.App, func(_ ecs.Entity, event T) { h.Owner = append(h.Owner, event) })
	ecs.On(d.App, func(_ ecs.Entity, event T) { h.Server = append(h.Server, event) })
	ecs.On(d.Observer.App, func(_ ecs.Entity, event T) { h.Proxy = append(h.Proxy, event) })
	return h
}

// AllWere requires that all three heard just these events.
func (h *Heard[T]) AllWere(t testing.TB, events ...T) {
	t.Helper()
	require.Equal(t, Heard[T]{events, events, events}, *h)
}

// Level returns the movement plugin for a level of these pieces.
func Level(t testing.TB, pieces ...collision.Geometry) systems.Movement {
	t.Helper()
	var all collision.Geometry
	for _, piece := range pieces {
		all = append(all, piece...)
	}
	mesh, err := collision.NewMesh(all)
	require.NoError(t, err)
	return systems.Movement{Level: &collision.Level{Solid: mesh}}
}

// Floor is a slab with its top at y = 0, which ends at x = east.
func Floor(east float64) collision.Geometry {
	return collision.Box(mgl64.Vec3{-100, -1, -100}, mgl64.Vec3{east, 0, 100})
}

// Refuses requires that a plugin fails to build, with this in the error.
func Refuses(t testing.TB, plugin ecs.Plugin, text string) {
	t.Helper()
	_, err := ecs.New(plugin, &systems.Server{})
	require.ErrorContains(t, err, text)
}
