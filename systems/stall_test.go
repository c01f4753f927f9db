package systems_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// gap is one way in which a connection can stall.
type gap struct{ up, down, held bool }

var everyGap = []gap{{true, true, false}, {true, true, true}, {true, false, false}, {true, false, true}, {false, true, false}, {false, true, true}}

// gappy is a client's connection that can stall in either direction.
type gappy struct {
	*simlink.Link
	now     func() time.Duration
	gap     gap
	until   time.Duration
	in, out []net.Packet
}

func (c *gappy) begin(g gap, d time.Duration) {
	switch {
	case g.up && g.down && g.held:
		c.Stall(d)
	case g.up && g.down:
		c.Outage(d)
	default:
		c.gap, c.until = g, c.now()+d
	}
}

func (c *gappy) SendDatagram(data []byte) error {
	if !c.gap.up || c.now() >= c.until {
		return c.Link.SendDatagram(data)
	}
	if c.gap.held {
		c.out = append(c.out, net.Packet{Data: slices.Clone(data)})
	}
	return nil
}

func (c *gappy) Receive() (packet net.Packet, ok bool) {
	if c.now() < c.until && c.gap.down {
		for packet, ok = c.Link.Receive(); ok; packet, ok = c.Link.Receive() {
			if c.gap.held || packet.Reliable {
				c.in = append(c.in, net.Packet{Data: slices.Clone(packet.Data), Reliable: packet.Reliable})
			}
		}
		return packet, false
	}
	for ; c.now() >= c.until && len(c.out) > 0; c.out = c.out[1:] {
		_ = c.Link.SendDatagram(c.out[0].Data)
	}
	if len(c.in) > 0 {
		packet, c.in = c.in[0], c.in[1:]
		return packet, true
	}
	return c.Link.Receive()
}

func (g game) joinGappy(config harness.PlayerConfig) (player, *gappy) {
	g.t.Helper()
	p, err := g.Dial(config)
	require.NoError(g.t, err)
	link, err := g.Network.Dial(config.Link)
	require.NoError(g.t, err)
	conn := &gappy{Link: link, now: g.Now}
	require.NoError(g.t, p.Client.Connect(conn))
	p.Link = link
	g.until(func() bool { stats, _ := p.ServerStats(); return stats.Moves > 0 })
	return player{p, g}, conn
}

// lostNothing requires that the server has run every move of the player's, and no others.
func (p player) lostNothing() {
	p.game.t.Helper()
	p.BeforeFrame, p.input().Stick = nil, still
	p.game.run(1200 * ms)
	assert.Empty(p.game.t, p.Corrections)
	assert.Zero(p.game.t, p.serverStats().SkippedMoves+p.serverStats().IdleMoves)
}

func TestAStallCostsNoMoveAndNoCorrection(t *testing.T) {
	for i, c := range []struct {
		fps         float64
		noCombining bool
		link        simlink.Conditions
	}{{10, false, lagged}, {60, false, poor(400 * ms)}, {240, false, rough}, {1000, true, poor(40 * ms)}} {
		for j, gap := range everyGap {
			t.Run(fmt.Sprintf("%v fps %+v", c.fps, gap), func(t *testing.T) {
				g := newGame(t, nil)
				abuse := heard[systems.ClockAbuse](g.App)
				p, conn := g.joinGappy(harness.PlayerConfig{Link: c.link, FPS: c.fps, Client: &systems.Client{NoCombining: c.noCombining}})
				mine, servers := heard[systems.Jumped](p.App), heard[systems.Jumped](g.App)
				p.brawl(uint64(10*i + j))
				g.run(600 * ms)
				conn.begin(gap, second)
				g.run(1800 * ms)
				p.lostNothing()
				assert.Equal(t, *mine, *servers)
				assert.Equal(t, p.state().Position, p.serverState().Position)
				assert.Empty(t, *abuse)
			})
		}
	}
}

func TestAStallAmongBlockersDecksAndSwitchesCostsNothing(t *testing.T) {
	for i, gap := range everyGap {
		t.Run(fmt.Sprintf("%+v", gap), func(t *testing.T) {
			settings := components.DefaultSettings()
			settings.Blocks = true
			level := &collision.Level{Solid: mesh(t, ground()), Bodies: []collision.Body{
				{Name: "deck", Mesh: mesh(t, collision.Box(vec{-30, 0, -30}, vec{30, 0.2, 30})), Path: collision.Shuttle{To: vec{40, 0, 0}, Period: 20 * second}},
				{Name: "gate", Mesh: mesh(t, collision.Box(vec{-50, 0, -1.2}, vec{50, 3, -1})), Off: true},
			}}
			g := newGame(t, &systems.Server{SnapshotRate: []int{20, 60, 10}[i%3]}, systems.Movement{Level: level, Settings: &settings})
			g.Server.Admit = func(systems.Applicant) (systems.Admission, error) {
				return systems.Admission{Position: vec{0, 0.3, 0}}, nil
			}
			p, conn := g.joinGappy(harness.PlayerConfig{Link: poor(200 * ms), FPS: 90})
			others := []ecs.Entity{g.spawn(vec{3, 0.3, 0}), g.spawn(vec{-2, 0.3, 1})}
			p.brawl(uint64(i))
			nearest := 10.0
			for beat := range 30 {
				if beat == 10 {
					conn.begin(gap, second)
				}
				for _, e := range others {
					way := p.serverState().Position.Sub(ecs.Get[components.Movement](g.App, e).Position)
					ecs.Get[components.Input](g.App, e).Stick = mgl64.Vec2{way[0], way[2]}
					if beat > 10 && beat < 20 {
						nearest = min(nearest, exact.Len(way))
					}
				}
				require.NoError(t, g.Server.Switch("gate", beat%2 == 0, 0))
				g.run(100 * ms)
			}
			assert.Less(t, nearest, 1.5)
			p.lostNothing()
		})
	}
}

// film records where a viewer draws a character, frame by frame.
func film(viewer player, e ecs.Entity) *[]mgl64.Vec3 {
	var frames []mgl64.Vec3
	viewer.AfterFrame = func(time.Duration) { frames = append(frames, seen[components.Shown](viewer, e).Position) }
	return &frames
}

// speeds returns the least and the greatest speed between the frames of a film at 60 fps.
func speeds(frames []mgl64.Vec3) (least, most float64) {
	var all []float64
	for i := 1; i < len(frames); i++ {
		all = append(all, 60*exact.Distance(frames[i-1], frames[i]))
	}
	return slices.Min(all), slices.Max(all)
}

func TestAViewerSeesAStalledRunnerGoOn(t *testing.T) {
	for _, d := range []time.Duration{150 * ms, 400 * ms, second} {
		for _, stall := range []func(*simlink.Link, time.Duration){(*simlink.Link).Outage, (*simlink.Link).Stall} {
			r := newRunner(t, lagged, 144)
			frames := film(r.viewer, r.OnServer())
			stall(r.Link, d)
			r.game.run(2 * second)
			least, most := speeds(*frames)
			assert.InDelta(t, 5, least, 0.35, "a gap of %v", d)
			assert.InDelta(t, 5, most, 0.35, "a gap of %v", d)
		}
	}
}

func TestAViewerIsEasedFromAWrongGuessOntoTheTruePath(t *testing.T) {
	r := newRunner(t, lagged, 144)
	frames, jumps := film(r.viewer, r.OnServer()), heard[systems.Jumped](r.game.App)
	r.Link.Outage(second)
	r.input().Stick = east
	r.game.run(700 * ms)
	r.input().Jump = true
	r.game.run(300 * ms)
	r.lostNothing()
	r.game.run(500 * ms)
	_, most := speeds(*frames)
	assert.Less(t, most, 16.0, "the guess was 7 m out")
	for _, at := range *frames {
		require.GreaterOrEqual(t, at[1], -0.002)
	}
	assert.Len(t, *jumps, 1)
	assert.InDelta(t, 0, exact.Distance((*frames)[len(*frames)-1], r.state().Position), 0.003)
}

func TestAStalledJumperLandsForViewersAndIsRewoundWhereItIsDrawn(t *testing.T) {
	r := newRunner(t, lagged, 144)
	landings := heard[systems.Landed](r.game.App)
	r.input().Jump = true
	r.game.run(200 * ms)
	r.Link.Stall(second)
	r.game.run(950 * ms)
	require.False(t, r.serverState().Grounded(), "the character itself waits for its moves")
	assert.Empty(t, *landings, "a guess has no events")
	drawn := seen[components.Shown](r.viewer, r.OnServer()).Position
	assert.InDelta(t, 0, drawn[1], 0.02)
	pose, _, ok := r.game.Server.RewindFor(r.viewer.ID(), r.OnServer(), r.viewer.Client.ProxyTime(), r.viewer.Client.Time())
	require.True(t, ok)
	assert.InDelta(t, 0, exact.Distance(drawn, pose.Position), 0.005)
	r.lostNothing()
	assert.Len(t, *landings, 1)
}

func TestALagSwitchRunsOutOfPatience(t *testing.T) {
	r := newRunner(t, lagged, 60)
	var excused []bool
	for _, pause := range []time.Duration{2 * second, 2 * second, 22 * second, 2 * second} {
		before := len(r.Corrections)
		r.Link.Stall(second)
		r.game.run(second + pause)
		excused = append(excused, len(r.Corrections) == before)
	}
	assert.Equal(t, []bool{true, false, false, true}, excused)
}

func TestARespawnDoesNotRefillPatience(t *testing.T) {
	r := newRunner(t, lagged, 60)
	r.Link.Stall(second)
	r.game.run(2 * second)
	require.NoError(t, r.game.Server.Respawn(r.OnServer(), vec{}, 0))
	r.game.run(second)
	r.Link.Stall(second)
	r.game.run(2 * second)
	assert.NotZero(t, r.serverStats().IdleMoves)
}

func TestPatienceCanBeSet(t *testing.T) {
	for _, c := range []struct {
		patience, gap time.Duration
		costs         bool
	}{{systems.NoPatience, 300 * ms, true}, {200 * ms, 350 * ms, false}, {200 * ms, 700 * ms, true}, {2 * second, 2 * second, false}} {
		g := newGame(t, &systems.Server{Limits: systems.Limits{Patience: c.patience}})
		p := g.join(lagged, 60)
		p.input().Stick = east
		g.run(500 * ms)
		p.Link.Outage(c.gap)
		g.run(c.gap + second)
		assert.Equal(t, c.costs, len(p.Corrections) > 0, "%+v", c)
	}
	for _, patience := range []time.Duration{-second, 500, 3 * second} {
		_, err := harness.New(harness.Config{Server: &systems.Server{Limits: systems.Limits{Patience: patience}}})
		assert.ErrorContains(t, err, "Limits.Patience")
	}
}

// If the effect went in at the start of the gap, the gap's moves would use it up.
func TestAStunDuringAStallIsServedInFull(t *testing.T) {
	for name, stun := range map[string]func(player){
		"immediate":    func(p player) { apply(p, freeze{second}, systems.Immediate()) },
		"acknowledged": func(p player) { apply(p, freeze{second}, systems.Acknowledged()) },
		"written":      func(p player) { onServer[gearState](p).Frozen = second; p.game.run(17 * ms) },
	} {
		g := newGame(t, nil, gears)
		p := g.join(simlink.Conditions{RTT: 60 * ms}, 60)
		g.run(500 * ms)
		p.Link.Stall(second)
		g.run(600 * ms)
		stun(p)
		g.run(700 * ms)
		assert.Greater(t, onServer[gearState](p).Frozen, 200*ms, name)
	}
}

func TestAHitchCostsNoCorrectionAndRunsNobodyOnUnseen(t *testing.T) {
	for _, d := range []time.Duration{300 * ms, 600 * ms, second} {
		r := newRunner(t, rough, 60)
		from := r.state().Position
		r.Freeze(d)
		r.nextFrame()
		assert.Less(t, exact.Distance(from, r.state().Position), 2.0)
		r.game.run(1500 * ms)
		assert.InDelta(t, 0, (onServer[components.Clock](r.player).World - r.game.Server.Time()).Seconds(), 0.1)
		r.lostNothing()
	}
}

func TestAServerHitchOfHalfASecondCostsNoCorrection(t *testing.T) {
	for _, fps := range []float64{30, 144} {
		r := newRunner(t, rough, fps)
		r.game.FreezeServer(550 * ms)
		r.game.run(12 * second)
		assert.InDelta(t, 0, (onServer[components.Clock](r.player).World - r.game.Server.Time()).Seconds(), 0.1)
		assert.Less(t, exact.Distance(seen[components.Shown](r.viewer, r.OnServer()).Position, r.serverState().Position), 1.5)
		assert.Empty(t, *r.abuse)
		r.lostNothing()
	}
}

func TestAStallAtARespawnCostsNothing(t *testing.T) {
	for _, gap := range everyGap {
		t.Run(fmt.Sprintf("%+v", gap), func(t *testing.T) {
			g := newGame(t, nil)
			p, conn := g.joinGappy(harness.PlayerConfig{Link: lagged, FPS: 60})
			p.brawl(1)
			g.run(500 * ms)
			require.NoError(t, g.Server.Respawn(p.OnServer(), vec{0, 3, 0}, 0))
			conn.begin(gap, second)
			g.run(3 * second)
			p.lostNothing()
		})
	}
}

func TestALongRoundTripCostsNoCorrectionAtTheStart(t *testing.T) {
	for _, roundTrip := range []time.Duration{1100 * ms, 1500 * ms, 2 * second} {
		g := newGame(t, nil)
		p := g.join(simlink.Conditions{RTT: roundTrip, Jitter: 20 * ms}, 60)
		p.brawl(1)
		g.run(40 * second)
		assert.Empty(t, p.Corrections, roundTrip)
		assert.InDelta(t, 0, (onServer[components.Clock](p).World - g.Server.Time()).Seconds(), 0.1, roundTrip)
	}
}

// A write that lands in the tick before the gap's moves must not be used up by them either.
func TestAStunThatIsWrittenAtAnyTimeInAStallIsServedInFull(t *testing.T) {
	for when := 850 * ms; when < 950*ms; when += 16 * ms {
		g := newGame(t, nil, gears)
		p := g.join(simlink.Conditions{RTT: 60 * ms}, 60)
		g.run(500 * ms)
		p.Link.Stall(900 * ms)
		g.run(when)
		onServer[gearState](p).Frozen = second
		g.run(500 * ms)
		assert.InDelta(t, 0.5, onServer[gearState](p).Frozen.Seconds(), 0.1, when)
	}
}

func TestARunnerThatIsStunnedInAStallStopsWhereItWasSeenButNotOverAnEdge(t *testing.T) {
	for edge, want := range map[float64]float64{-100: 4, -7: 0.4} {
		level := &collision.Level{Solid: mesh(t, collision.Box(mgl64.Vec3{-9, -1, edge}, mgl64.Vec3{9, 0, 9}))}
		g := newGame(t, nil, gears, systems.Movement{Level: level})
		p := g.join(simlink.Conditions{RTT: 60 * ms}, 60)
		p.input().Stick = forward
		g.run(second)
		from := p.serverState().Position
		p.Link.Stall(second)
		g.run(800 * ms)
		apply(p, freeze{second}, systems.Immediate())
		assert.InDelta(t, want, exact.Distance(from, p.serverState().Position), 0.2, edge)
	}
}

func TestAWrongGuessIsEasedRoundACornerAndNotThroughIt(t *testing.T) {
	// A corridor leads north, with a turning to the east at z = -9.
	walls := mesh(t, floor(), collision.Box(mgl64.Vec3{1, 0, -8}, mgl64.Vec3{99, 5, 9}), collision.Box(mgl64.Vec3{1, 0, -99}, mgl64.Vec3{99, 5, -11}))
	g := newGame(t, nil, systems.Movement{Level: &collision.Level{Solid: walls}})
	p, viewer := g.join(simlink.Conditions{RTT: 60 * ms}, 60), g.watch(lagged, 100)
	p.input().Stick = forward
	g.until(func() bool { return p.state().Position[2] < -8 })
	p.Link.Outage(second)
	g.run(200 * ms)
	p.input().Stick = east
	last := seen[components.Shown](viewer, p.OnServer()).Position
	viewer.AfterFrame = func(time.Duration) {
		at := seen[components.Shown](viewer, p.OnServer()).Position
		require.True(t, at[0] < 1 || at[2] > -11 && at[2] < -8, "drawn in a wall at %v", at)
		require.Less(t, exact.Distance(at, last), 0.3)
		last = at
	}
	g.run(2 * second)
	assert.Greater(t, last[0], 7.0)
	p.lostNothing()
}

func TestAGuessStopsAtACliffAndRunsDownAStep(t *testing.T) {
	for drop, want := range map[float64]float64{1: -1, 30: 0} {
		below := collision.Box(mgl64.Vec3{-99, -drop - 1, -99}, mgl64.Vec3{99, -drop, 99})
		level := &collision.Level{Solid: mesh(t, below, collision.Box(mgl64.Vec3{-9, -1, -6}, mgl64.Vec3{9, 0, 9}))}
		g := newGame(t, nil, systems.Movement{Level: level})
		p, viewer := g.join(simlink.Conditions{RTT: 60 * ms}, 60), g.watch(lagged, 60)
		p.input().Stick = forward
		g.run(second)
		p.Link.Outage(second)
		p.input().Stick = still
		lowest := 0.0
		viewer.AfterFrame = func(time.Duration) { lowest = min(lowest, seen[components.Shown](viewer, p.OnServer()).Position[1]) }
		g.run(2 * second)
		assert.InDelta(t, want, lowest, 0.15, drop)
		p.lostNothing()
	}
}

func TestAChangeOfKindInAStallLeavesARunnerWhereItWasSeen(t *testing.T) {
	g := newGame(t, nil, systems.Kind{Name: "sheep"})
	p := g.join(simlink.Conditions{RTT: 60 * ms}, 60)
	p.input().Stick = forward
	g.run(second)
	from := p.serverState().Position
	p.Link.Stall(second)
	g.run(800 * ms)
	require.NoError(t, g.Server.SetKind(p.OnServer(), "sheep"))
	assert.InDelta(t, 4, exact.Distance(from, p.serverState().Position), 0.2)
}

func TestAViewerWhoseSnapshotsStopDrawsNoJumperUnderTheFloor(t *testing.T) {
	for _, blocks := range []bool{false, true} {
		var lowest, highest float64
		for gapAt := 100 * ms; gapAt < 1600*ms; gapAt += 50 * ms {
			g := contactGame(t, nil, func(s *components.Settings) { s.Blocks = blocks })
			viewer := g.joinAt(mgl64.Vec3{}, simlink.Conditions{RTT: 200 * ms}, 60)
			jumper := g.spawn(mgl64.Vec3{1.2, 0, 2})
			ecs.Get[components.Input](g.App, jumper).Stick = forward.Mul(0.3)
			g.run(500 * ms)
			viewer.AfterFrame = func(time.Duration) {
				height := shownBy(viewer)(jumper)[1]
				lowest, highest = min(lowest, height), max(highest, height)
			}
			for now := time.Duration(0); now < 2200*ms; now += 50 * ms {
				if ecs.Get[components.Input](g.App, jumper).Jump = now == 400*ms; now == gapAt {
					viewer.Link.Outage(500 * ms)
				}
				g.run(50 * ms)
			}
		}
		assert.InDelta(t, 0, lowest, 0.003, "blocks: %v", blocks)
		assert.Greater(t, highest, 0.85, "blocks: %v", blocks)
	}
}

func TestAViewerWhoseSnapshotsStopDrawsNoWalkerUnderTheFootOfASlope(t *testing.T) {
	slope := collision.Must(collision.Ramp(mgl64.Vec3{0, 0, -2}, mgl64.Vec3{0, 1.6, 0}, 3))
	for gapAt := 400 * ms; gapAt < 900*ms; gapAt += 50 * ms {
		g := contactGame(t, &collision.Level{Solid: mesh(t, slope, slab(30))}, func(s *components.Settings) { s.Blocks = false })
		viewer, walker := g.joinAt(mgl64.Vec3{9, 0, 0}, simlink.Conditions{RTT: 200 * ms}, 60), g.spawn(mgl64.Vec3{0, 1.8, -0.1})
		g.run(time.Second)
		lowest := math.Inf(1)
		viewer.AfterFrame = func(time.Duration) { lowest = min(lowest, shownBy(viewer)(walker)[1]) }
		ecs.Get[components.Input](g.App, walker).Stick = forward
		g.run(gapAt)
		viewer.Link.Outage(500 * ms)
		g.run(time.Second)
		assert.InDelta(t, 0, lowest, 0.03, "with a gap after %v", gapAt)
	}
}
