package main

import (
	"image"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
)

func TestThoseWhoWatchGetFreedSeatsInTurn(t *testing.T) {
	match, players := start(t, seats+3)
	isSeated := func(i int) bool {
		_, ok := players[i].Client.Character()
		return ok
	}
	require.False(t, isSeated(4) || isSeated(5) || isSeated(6))
	players[4].Leave()
	players[1].Leave()
	require.NoError(t, match.Run(time.Second))
	assert.Equal(t, []bool{true, false}, []bool{isSeated(5), isSeated(6)})
	assert.Equal(t, Player{Seat: 1}, *harness.Own[Player](players[5]))

	harness.Own[components.Input](players[5]).Jump = true
	require.NoError(t, match.RunUntil(time.Second, func() bool { return harness.OnServer[components.Movement](players[5]).Velocity[1] > 0 }))
	assert.Empty(t, players[5].Corrections)
	heroes := 0
	ecs.Each(match.App, func(ecs.Entity, *Player) { heroes++ })
	assert.Equal(t, seats, heroes)
}

func TestEachWinnerHasItsOwnTitle(t *testing.T) {
	assert.Equal(t, "blue bot", (&Player{Seat: 1, Bot: true}).title(false))
	assert.Equal(t, "purple bot", (&Player{Seat: 3, Bot: true}).title(false))
	assert.Equal(t, "red player", (&Player{}).title(false))
	assert.Equal(t, "you", (&Player{}).title(true))
}

func TestFingersWorkThePad(t *testing.T) {
	for _, screen := range []image.Point{{1024, 576}, {1024, 2200}} {
		p := padFor(screen)
		r := p.radius
		for offset, want := range map[image.Point]controls{
			{}: 0, {-r, 0}: goLeft, {2 * r, r}: goRight, {0, -r}: goUp, {0, r}: goDown, {r, -r - 1}: goRight | goUp,
		} {
			assert.Equal(t, want, p.under(p.stick.Add(offset)), offset)
		}
		assert.Equal(t, []controls{jump, dash}, []controls{p.under(p.jump), p.under(p.dash)})
	}
}
