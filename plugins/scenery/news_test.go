package scenery_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// An owner hears of a change of course a round trip late, by when a thin piece may have gone right past it.

func TestAThinWallThatSetsOffPushesWhoeverItHasPassedUnheard(t *testing.T) {
	h := newHarbour(t)
	wall, p := build(t, h.App, vec{0.05, 3, 6}, vec{-0.5, 1.5, 0}), h.join(300*ms)
	h.Play(time.Second)
	require.NoError(t, scenery.Drive(h.App, wall, vec{11.5, 1.5, 0}, time.Second))
	h.Play(2 * time.Second)
	assert.InDelta(t, 11.525+0.34, harness.OnServer[components.Movement](p).Position[0], 0.01)
	assert.Empty(t, p.Corrections)
}

func TestAOneWayLiftThatSetsOffCatchesAJumper(t *testing.T) {
	for wait := time.Duration(0); wait < time.Second; wait += 110 * ms {
		h := newHarbour(t)
		lift, err := scenery.Build(h.App, scenery.Body{Size: vec{3, 0.1, 3}, Position: vec{0, 4.95, 0}, OneWay: true})
		require.NoError(t, err)
		h.spawn = func() vec { return vec{0.3, 5, 0} }
		p := h.join(250 * ms)
		harness.Own[components.Input](p).Jump = true
		h.Play(wait)
		require.NoError(t, scenery.Steer(h.App, lift, vec{0, 5, 0}, 0))
		h.Play(2 * time.Second)
		deck, _ := scenery.DeckOf(h.App, p.OnServer())
		assert.Equal(t, lift, deck, "after %v", wait)
		assert.Empty(t, p.Corrections)
	}
}

func TestNobodyStaysInsideAPressThatHasStopped(t *testing.T) {
	h := newHarbour(t)
	press, p := build(t, h.App, vec{9, 4, 9}, vec{0, 5, 0}), h.join(100*ms)
	squeezed := harness.Listen[systems.Squeezed](h.App)
	require.NoError(t, scenery.Drive(h.App, press, vec{0, 2, 0}, time.Second))
	h.Play(3 * time.Second)
	state := harness.OnServer[components.Movement](p)
	assert.Len(t, squeezed.Events, 1)
	assert.Zero(t, state.Crusher)
	assert.True(t, max(math.Abs(state.Position[0]), math.Abs(state.Position[2])) > 4.8 || state.Position[1] > 3.99, "it is at %v", state.Position)
	assert.Empty(t, p.Corrections)
}

// planks builds a ship of so many planks a side, with its top at a height.
func (h *harbour) planks(side int, top float64) (all []ecs.Entity) {
	for i := range side * side {
		all = append(all, build(h.t, h.App, vec{1, 0.2, 1}, vec{float64(i%side - side/2), top - 0.1, float64(i/side - side/2)}))
	}
	return all
}

func TestTheCrewNeverWaitsThoughMoreIsSteeredThanSnapshotsHold(t *testing.T) {
	for name, c := range map[string]struct {
		side, bandwidth int
		outage          time.Duration
	}{"a large ship": {side: 16}, "a narrow link": {side: 5, bandwidth: 8000}, "a stall": {side: 5, outage: 900 * ms}} {
		server := &systems.Server{Limits: systems.Limits{Bandwidth: c.bandwidth}, Admit: func(systems.Applicant) (systems.Admission, error) {
			return systems.Admission{Position: vec{0, 9, 0}}, nil
		}}
		match := harness.Start(t, harness.Config{Seed: 1, Server: server, Plugins: func() []ecs.Plugin { return []ecs.Plugin{scenery.Plugin{}, rangefinder} }})
		h := &harbour{Test: match, t: t}
		ship := h.planks(c.side, 9)
		p := h.join(150 * ms)
		h.Play(time.Second)
		p.AfterFrame = func(time.Duration) { require.False(t, isWaiting(p), "%s at %v", name, h.Now()) }
		for tick := range 360 {
			h.steerAll(ship, exact.Scale(exact.Forward(float64(tick)/4), min(float64(tick)/30, 8)))
			if h.Play(time.Second / 60); tick == 60 {
				p.Link.Outage(c.outage)
			}
		}
		_, aboard := scenery.DeckOf(h.App, p.OnServer())
		assert.True(t, aboard, name)
		assert.Empty(t, p.Corrections, name)
	}
}

func TestARiderWhosePlankGoesDropsIntoTheHold(t *testing.T) {
	h := newHarbour(t)
	hatch, hold := build(t, h.App, vec{2, 0.2, 2}, vec{0, 11.9, 0}), build(t, h.App, vec{2, 0.2, 2}, vec{0, 8.9, 0})
	h.spawn = func() vec { return vec{0, 12, 0} }
	p := h.join(150 * ms)
	h.steerAll([]ecs.Entity{hatch, hold}, vec{15, 0, 0})
	h.Play(time.Second)
	require.NoError(t, h.Server.Despawn(hatch))
	h.Play(2 * time.Second)
	deck, _ := scenery.DeckOf(h.App, p.OnServer())
	assert.Equal(t, hold, deck)
	assert.Empty(t, p.Corrections)
}

func TestAnArcLandsOnAShipThatSetsOffUnderIt(t *testing.T) {
	h := newHarbour(t, forced.Plugin{})
	ship := build(t, h.App, vec{8, 0.2, 8}, vec{0, 8.9, 0})
	e, err := h.Server.Spawn(vec{0, 9, 0}, 0)
	require.NoError(t, err)
	require.NoError(t, forced.Apply(h.App, e, systems.Immediate(), forced.Options{}, forced.ArcTo(vec{2, 9, 0}, 1, time.Second), forced.MoveTo(vec{2, 9, 3}, time.Second)))
	h.Play(200 * ms)
	require.NoError(t, scenery.Steer(h.App, ship, vec{0, 0, 15}, 0))
	h.Play(3 * time.Second)
	assert.InDelta(t, 0, exact.Distance(h.topOf(ship).Add(vec{2, 0, 3}), ecs.Get[components.Movement](h.App, e).Position), 0.01)
}

func TestAJumperIsNotDrawnDownWithTheTileThatItLeft(t *testing.T) {
	for _, placed := range []bool{false, true} {
		h := newHarbour(t)
		tile := build(t, h.App, vec{1, 0.2, 1}, vec{0, 19.9, 0})
		build(t, h.App, vec{9, 0.2, 9}, vec{0, 19.85, 0})
		e, err := h.Server.Spawn(vec{0, 20, 0}, 0)
		require.NoError(t, err)
		h.spawn = func() vec { return vec{3, 20, 3} }
		p := h.join(150 * ms)
		h.Play(time.Second)
		p.AfterFrame = func(time.Duration) { require.Greater(t, harness.Seen[components.Shown](p, e).Position[1], 19.9) }
		ecs.Get[components.Input](h.App, e).Jump = true
		h.Play(400 * ms)
		if require.NoError(t, scenery.Steer(h.App, tile, vec{0, -20, 0}, 0)); placed {
			require.NoError(t, scenery.Place(h.App, tile, vec{0, 10, 0}, 0))
		}
		h.Play(2 * time.Second)
	}
}

func TestAJumperStaysWithinTheWallsOfAShipThatHasChangedCourseUnheard(t *testing.T) {
	for _, outage := range []time.Duration{0, time.Second} {
		east := vec{10, 0, 0}
		for _, courses := range [][2]vec{{east, {}}, {east, {-10, 0, 0}}, {east, {0, 0, 10}}, {{}, east}} {
			h := newHarbour(t)
			ship := h.pen(vec{0, 9, 0})
			h.spawn = func() vec { return vec{0, 9, 0} }
			p := h.join(300 * ms)
			h.steerAll(ship, courses[0])
			h.Play(2 * time.Second)
			p.Link.Outage(outage)
			h.steerAll(ship, courses[1])
			h.Play(max(outage-200*ms, 0))
			harness.Own[components.Input](p).Jump = true
			h.Play(2 * time.Second)
			deck, _ := scenery.DeckOf(h.App, p.OnServer())
			assert.Equal(t, ship[0], deck, "on courses %v, with an outage of %v", courses, outage)
			assert.Empty(t, p.Corrections)
		}
	}
}
