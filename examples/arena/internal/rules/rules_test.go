package rules_test

import (
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/arenatest"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/arena/internal/rules"
	"github.com/surefoot-go/surefoot/examples/curses"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

const lag = 200 * time.Millisecond

// duel has a shooter, and its victim 8 m to the north, with the pit behind it.
type duel struct {
	*arenatest.Match
	shooter, victim *harness.Player
}

func newDuel(t *testing.T) duel {
	match := arenatest.New(t, false)
	d := duel{match, match.Enter(game.Token("Ada"), lag), match.Enter(game.Token("Bo"), lag)}
	d.Place(d.shooter, mgl64.Vec3{10.6, 0, 5})
	d.Place(d.victim, mgl64.Vec3{10.6, 0, -3})
	return d
}

// shoot fires at the victim where the shooter sees it.
func (d duel) shoot(weapon game.Weapon, thenWait time.Duration) {
	seen := ecs.Get[components.Shown](d.shooter.App, d.shooter.Sees(d.victim.OnServer())).Position
	arenatest.Own[components.Input](d.shooter).Yaw = exact.YawOf(seen.Sub(arenatest.Own[components.Shown](d.shooter).Position))
	*arenatest.Own[game.AttackInput](d.shooter) = game.AttackInput{Fire: true, Weapon: weapon}
	d.Play(thenWait)
}

func TestEachWeaponTakesEffectWithNoCorrection(t *testing.T) {
	for weapon, kind := range map[game.Weapon]modifier.Kind{game.Snare: modifier.Snare, game.Root: modifier.Root, game.Stun: modifier.Stun, game.Knockback: {}, game.Fear: curses.Fear} {
		t.Run(weapon.String(), func(t *testing.T) {
			d := newDuel(t)
			felt, seen := arenatest.Heard[game.Hit](d.victim.App), arenatest.Heard[game.Hit](d.shooter.App)
			confirmed := arenatest.Heard[systems.Received[game.HitConfirmed]](d.shooter.App)
			d.shoot(weapon, 700*time.Millisecond)

			if weapon == game.Fear {
				assert.InDelta(t, -5, arenatest.Own[components.Movement](d.victim).Velocity[2], 0.01, "it runs from the shooter")
			}
			if weapon == game.Knockback {
				assert.Less(t, arenatest.Own[components.Movement](d.victim).Position[2], -6.0)
			} else {
				assert.Equal(t, 1, kind.Level(d.victim.App, d.victim.Character()))
			}
			assert.Less(t, arenatest.Own[game.Player](d.victim).Health, uint8(game.MaxHealth))
			require.Len(t, *felt, 1)
			assert.Equal(t, weapon, (*felt)[0].Weapon)
			assert.Equal(t, *felt, *seen)
			assert.Len(t, *confirmed, 1)
			assert.EqualValues(t, 1, d.Rules.Effects())
			assert.Empty(t, d.victim.Corrections)
		})
	}
}

func TestAShotHitsARunnerWhereTheShooterSawIt(t *testing.T) {
	d := newDuel(t)
	arenatest.Own[components.Input](d.victim).Stick = mgl64.Vec2{1, 0}
	d.Play(900 * time.Millisecond)
	seen := ecs.Get[components.Shown](d.shooter.App, d.shooter.Sees(d.victim.OnServer())).Position
	require.Greater(t, exact.Distance(seen, ecs.Get[components.Movement](d.App, d.victim.OnServer()).Position), 0.7)
	d.shoot(game.Snare, time.Second)
	assert.EqualValues(t, 1, d.Rules.Effects())
}

func TestAWallStopsAShot(t *testing.T) {
	d := newDuel(t)
	d.Place(d.shooter, mgl64.Vec3{14, 0, 4})
	d.Place(d.victim, mgl64.Vec3{14, 0, -4})
	d.shoot(game.Snare, time.Second)
	assert.Zero(t, d.Rules.Effects())
}

func TestLosingAllHealthScoresAndRespawns(t *testing.T) {
	d := newDuel(t)
	news := arenatest.Heard[systems.Received[game.Knockout]](d.victim.App)
	for range 3 {
		d.shoot(game.Stun, 2*time.Second)
	}
	require.Len(t, *news, 1)
	assert.Equal(t, game.Knockout{
		Victim: systems.IDOf(d.App, d.victim.OnServer()), Victor: systems.IDOf(d.App, d.shooter.OnServer()), VictimName: "Bo", VictorName: "Ada",
	}, (*news)[0].Message)
	assert.EqualValues(t, 1, arenatest.Own[game.Player](d.shooter).Score)
	assert.EqualValues(t, game.MaxHealth, arenatest.Own[game.Player](d.victim).Health)
	assert.InDelta(t, 0, exact.Distance(game.Arena().Spawns[2].Position, arenatest.Own[components.Movement](d.victim).Position), 0.05)
}

func TestAFallScoresOnlyForWhoeverCausedIt(t *testing.T) {
	d := newDuel(t)
	news := arenatest.Heard[systems.Received[game.Knockout]](d.victim.App)
	d.shoot(game.Knockback, 4*time.Second)
	require.Len(t, *news, 1)
	assert.True(t, (*news)[0].Message.Fell)
	assert.Equal(t, "Ada", (*news)[0].Message.VictorName)

	d.Place(d.victim, mgl64.Vec3{10.6, -1, -10.6})
	require.Len(t, *news, 2)
	assert.Zero(t, (*news)[1].Message.Victor)
	assert.EqualValues(t, 1, arenatest.Own[game.Player](d.shooter).Score)
	assert.Greater(t, arenatest.Own[components.Movement](d.victim).Position[1], -0.1)
}

func TestANewcomerCannotBeHitAtOnce(t *testing.T) {
	d := newDuel(t)
	d.Place(d.shooter, mgl64.Vec3{-15, 0, 6})
	d.victim = d.Enter("Cy", 0)
	d.Play(500 * time.Millisecond)
	d.shoot(game.Snare, 1500*time.Millisecond)
	assert.Zero(t, d.Rules.Effects())
	d.shoot(game.Snare, time.Second)
	assert.EqualValues(t, 1, d.Rules.Effects())
}

func TestAPickupBoostsOnceAndComesBack(t *testing.T) {
	match := arenatest.New(t, false)
	player := match.Enter("", lag)
	ready := func() (count int) {
		ecs.Each(player.App, func(_ ecs.Entity, pickup *game.Pickup) {
			if pickup.Ready {
				count++
			}
		})
		return count
	}
	match.Place(player, game.Arena().Pickups[0])
	assert.Equal(t, 1, modifier.Boost.Level(player.App, player.Character()))
	assert.Equal(t, 3, ready())
	match.Place(player, game.Arena().Spawns[0].Position)
	match.Play(7 * time.Second)
	assert.Equal(t, 4, ready())
	assert.EqualValues(t, 1, match.Rules.Effects())
}

func TestJoining(t *testing.T) {
	match := arenatest.New(t, false)
	guest := match.Enter("", 0)
	var deliveries []game.Delivery
	for _, token := range []string{game.BotToken("a"), game.BotToken("b"), game.Token("c"), game.BotToken("d")} {
		player := match.Enter(token, 0)
		deliveries = append(deliveries, ecs.Get[rules.Fighter](match.App, player.OnServer()).Delivery)
	}
	assert.Equal(t, []game.Delivery{game.Acknowledged, game.Immediate, game.Acknowledged, game.Authority}, deliveries)
	match.Play(time.Second)
	assert.Equal(t, "Guest 1", arenatest.Own[game.Player](guest).Name.String())

	_, err := match.Join(harness.PlayerConfig{Client: &systems.Client{Token: game.Token("a\x1b[2J")}})
	assert.ErrorContains(t, err, "the name has an invisible character")
}

func TestATakenNameGetsANumber(t *testing.T) {
	match := arenatest.New(t, false)
	enter := func(name string) (*harness.Player, string) {
		player := match.Enter(game.Token(name), 0)
		return player, ecs.Get[game.Player](match.App, player.OnServer()).Name.String()
	}
	first, _ := enter("Zoë B")
	goats := strings.Repeat("🐐", 12)
	for _, c := range [][2]string{
		{"Zoë B", "Zoë B 2"}, {"ZOË  b", "ZOË  b 3"}, {"Zoe\u0308 B", "Zoe\u0308 B 4"}, {"Ｚo\u200dë\u00a0B", "Ｚo\u200dë\u00a0B 5"},
		{"Zoe B", "Zoe B"}, {"Guest 8", "Guest 8"}, {"", "Guest 8 2"},
		{"abcdefghijklmnop", "abcdefghijklmnop"}, {"abcdefghijklmnop", "abcdefghijklmn 2"},
		{goats, goats}, {goats, strings.Repeat("🐐", 11) + " 2"},
	} {
		_, got := enter(c[0])
		assert.Equal(t, c[1], got)
	}
	first.Client.Close("leaving")
	match.Play(time.Second)
	_, got := enter("Zoë B")
	assert.Equal(t, "Zoë B", got, "a name is free once its player has left")
}
