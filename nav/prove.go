package nav

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/motor"
)

// prover is a character that tries links, with the real motor.
type prover struct {
	motor    motor.Motor
	cache    motor.Cache
	settings components.Settings
	state    components.Movement
	input    components.Input
	proposal components.Proposal
}

func (p *prover) enter(level *collision.Level, s *components.Settings) {
	m := &p.motor
	p.settings = *s
	m.Level, m.WaterZones, m.Settings, m.Cache = level, len(level.Zones) > 0, &p.settings, &p.cache
	m.State, m.Input, m.Proposal = &p.state, &p.input, &p.proposal
}

func (p *prover) move(seconds float64) {
	m := &p.motor
	m.Seconds = seconds
	m.Propose(m.Settings, m.Proposal)
	m.Begin()
	m.Step()
	p.input.Jump, p.input.Drop = false, false
}

// The styles that are tried, in order.
var (
	dropStyles = []style{{pace: 0.7}, {pace: 0.25}, {pace: 1}}
	// A jump from a ledge runs up to it. A jump from open ground or at a wall needs no run.
	farStyles  = []style{{pace: 1, runUp: 1.5}, {pace: 1}, {pace: 1, runUp: 2.2}}
	nearStyles = []style{{pace: 1}, {pace: 1, patient: true}}
)

// prove returns a link that the motor can take, or nil.
func (k *linker) prove(a attempt) *Link {
	if a.kind != DropThrough && k.isWalledOff(a) {
		return nil
	}
	way, styles, airJumps := a.to.Sub(a.from), dropStyles, uint8(0)
	switch {
	case a.kind == DropThrough:
		styles = dropStyles[:1]
	case a.kind == Jump && way.Flat().Len() > (clearOfLedge+3)*k.walker.Radius:
		styles, airJumps = farStyles, k.airJumps()
	case a.kind == Jump:
		styles, airJumps = nearStyles, k.airJumps()
	}
	l := Link{Kind: a.kind, From: a.from.Vec3(), To: a.to.Vec3()}
	for n := range airJumps + 1 {
		if a.kind == Jump && !k.isInRange(way, n) {
			continue
		}
		for _, l.style = range styles {
			l.airJumps, l.runUp = n, k.footing(&l)
			seconds, ok := k.passes(l, standing)
			if !ok {
				continue
			}
			proved := l
			if proved.Seconds = seconds; way.Flat().Len() > k.walker.Radius {
				_, proved.rolling = k.passes(l, running)
			}
			proved.price(&k.options.Settings)
			return &proved
		}
	}
	return nil
}

// footing returns as much of a link's run-up as has ground under it, on both sides of the line. The trials
// alone might all press jump early, by the luck of their frames, where a follower would run off the ledge.
func (k *linker) footing(l *Link) float64 {
	// stride is the length of a move, and margin is kept from the ledge, in radii.
	const stride, margin = 0.2, 0.1
	p, radius, way, runUp := &k.prover, k.walker.Radius, l.way(), l.runUp
	for _, aside := range [2]float64{-1, 1} {
		if runUp == 0 || !k.setOff(l, trial{aside: aside, speed: 1, top: 1, frame: 1.0 / 30}) {
			return runUp
		}
		p.input.Stick = mgl64.Vec2{way.X, way.Z}
		reached := 0.0
		for moves := 0; reached < runUp+margin && moves < 32; moves++ {
			p.move(stride * radius / max(p.settings.Gait.Speed, 1))
			k.spend(moveTime)
			if !p.state.Grounded() {
				runUp = min(runUp, max(reached-margin, 0))
				break
			}
			reached = geom.From(p.state.Position.Sub(l.From)).Dot(way) / radius
		}
	}
	return runUp
}

// price sets the cost from the time that the link takes, with some more for lining up.
func (l *Link) price(s *components.Settings) {
	const lineUp = 0.4
	l.cost = max((l.Seconds+lineUp)*s.Gait.Speed, haste*exact.Len(l.To.Sub(l.From)))
}

// isWalledOff is a quick test that spares the motor most attempts through walls.
func (k *linker) isWalledOff(a attempt) bool {
	k.spend(2 * time.Microsecond)
	level, across := k.level.At(0, nil).Passing(k.options.Settings.Passes), a.to.Sub(a.from).Flat().Vec3()
	low := max(a.from.Y, a.to.Y) + float64(k.walker.Height/2)
	for _, y := range [2]float64{low, max(low, a.from.Y+k.apex+k.walker.Radius) + k.walker.Radius} {
		if _, hit := level.Ray(geom.Vec{X: a.from.X, Y: y, Z: a.from.Z}.Vec3(), across); !hit {
			return false
		}
	}
	return true
}

// trial is how a character sets off over a link.
type trial struct {
	// ahead and aside are its offset from the start, as shares of the most that a Crossing allows.
	ahead, aside float64
	// speed is what it has at the start, and top what it can reach, as shares of its gait's.
	speed, top float64
	frame      float64
}

// A follower does not start exactly at From, nor quite at rest, nor at one frame rate. A link must pass the
// standing trials, with speed to spare. If it passes the running trials too, a follower need not stop for it.
var (
	standing = []trial{
		{ahead: -1, aside: 0.5, speed: -startDrift, top: 0.92, frame: 1.0 / 25},
		{ahead: 1, aside: -0.5, speed: startDrift, top: 1, frame: 1.0 / 50},
		{ahead: 1, speed: -startDrift, top: 1, frame: 1.0 / 30},
	}
	running = []trial{
		{ahead: 1, aside: -1, speed: 1, top: 1, frame: 1.0 / 30},
		{ahead: -1, aside: 1, speed: 1, top: 1, frame: 1.0 / 25},
		{speed: 0.55, top: 1, frame: 1.0 / 30},
	}
)

func (k *linker) passes(l Link, trials []trial) (seconds float64, ok bool) {
	for _, t := range trials {
		if !k.crosses(&l, t) {
			return 0, false
		}
		seconds = max(seconds, l.Seconds)
	}
	return seconds, true
}

// moveTime is about how long a move of the prover takes.
const moveTime = 1500 * time.Nanosecond

// setOff puts the prover at the start of a trial. It reports false if there is no room for it there.
func (k *linker) setOff(l *Link, t trial) bool {
	p, s, radius, way := &k.prover, &k.prover.settings, k.walker.Radius, l.way()
	s.Gait.Speed = t.top * k.options.Settings.Gait.Speed
	if way == (geom.Vec{}) {
		way.X = 1
	}
	start := geom.From(l.From).AddScaled(way, t.ahead*startSlack*radius).AddScaled(geom.Vec{X: -way.Z, Z: way.X}, t.aside*startSlack*radius)
	start = k.point(start.Raised(float64(min(radius, s.StepHeight) / 2)).Vec3())
	p.state, p.input = components.Movement{Capsule: s.Capsule}, components.Input{}
	p.motor.Place(start.Vec3())
	fits := geom.From(p.state.Position).Sub(start).Flat().Len() < radius
	for i := 0; i < 10 && !p.state.Grounded(); i++ {
		p.move(t.frame)
	}
	p.state.Velocity = way.Scale(t.speed * s.Gait.Speed).Vec3()
	return fits
}

// crosses reports whether a character gets over a link and stays there. It sets the link's Seconds.
func (k *linker) crosses(l *Link, t trial) bool {
	// settling is how long the character must keep its footing afterwards, in seconds.
	const longest, settling = 10, 0.2
	if !k.setOff(l, t) {
		return false
	}
	p, s, radius := &k.prover, &k.prover.settings, k.walker.Radius
	l.Seconds = longest
	c, stalled := Crossing{stage: settingOff}, 0
	for {
		progress := c.Steer(l, &p.state, s, t.frame, &p.input)
		if progress == Crossed {
			break
		}
		was := p.state.Position
		p.move(t.frame)
		k.spend(moveTime)
		if exact.Len(p.state.Position.Sub(was)) < 0.05*radius*t.frame {
			stalled++
		}
		// A long walk after the landing might go anywhere.
		isShort := p.motor.Outcome.Landed && l.Kind == Jump && geom.From(l.To.Sub(p.state.Position)).Flat().Len() > 4*radius
		if progress == Failed || isShort || stalled > 3 || c.seconds > longest {
			return false
		}
	}
	l.Seconds = c.seconds
	for range 3 {
		p.move(settling / 3)
	}
	_, onMesh := k.nearest(geom.From(p.state.Position), k.walker.Radius+k.climb)
	return p.state.Grounded() && onMesh && p.state.Position[1] > l.To[1]-2*k.climb
}
