package game_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/slide"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/wallrun"
)

func TestTraversalNeedsNoButtonOfItsOwn(t *testing.T) {
	match := harness.Start(t, harness.Config{Plugins: game.Plugins})
	run := func(from mgl64.Vec3, yaw float64) ecs.Entity {
		e, way := match.Spawn(from), exact.Forward(yaw)
		*ecs.Get[components.Input](match.App, e) = components.Input{Stick: mgl64.Vec2{way[0], way[2]}, Yaw: yaw}
		return e
	}
	atTunnel, atBoundary := run(mgl64.Vec3{2, 0, 13}, 180), run(mgl64.Vec3{-22, 0, 8}, 90)
	atRunway, sprinter := run(mgl64.Vec3{24.2, 0, -4}, 0), run(mgl64.Vec3{-8, 0, 22}, 0)
	ecs.Get[sprint.Input](match.App, sprinter).Level = 1
	match.Play(time.Second)
	for _, e := range []ecs.Entity{atTunnel, atBoundary, atRunway} {
		ecs.Get[components.Input](match.App, e).Jump = true
	}
	ecs.Get[stance.Input](match.App, sprinter).Stance = stance.Crouch
	match.Play(time.Second)

	assert.InDelta(t, 1.65, ecs.Get[components.Movement](match.App, atTunnel).Position[1], 1e-6)
	assert.InDelta(t, 0, ecs.Get[components.Movement](match.App, atBoundary).Position[1], 1e-6)
	assert.Equal(t, wallrun.Right, ecs.Get[wallrun.State](match.App, atRunway).Side)
	assert.True(t, ecs.Get[slide.State](match.App, sprinter).Sliding)
}
