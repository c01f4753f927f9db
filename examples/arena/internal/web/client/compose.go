package client

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/curses"
	"github.com/surefoot-go/surefoot/examples/dash"
	"github.com/surefoot-go/surefoot/examples/mud"
	"github.com/surefoot-go/surefoot/plugins/debugdraw"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/slide"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

// longestStride is the most that anything walks between frames. More is a respawn.
const longestStride = 4

func narrow(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }

// compose fills in the Frame.
func (s *Session) compose(dt time.Duration, frames int) {
	f := &s.Frame
	var wasOwn, wasGhost Figure
	for _, figure := range f.Figures {
		if figure.Own != 0 {
			wasOwn = figure
		} else if figure.Ghost != 0 {
			wasGhost = figure
		}
	}
	*f = Frame{Figures: f.Figures[:0], Pickups: f.Pickups[:0], Timers: f.Timers[:0], Tries: s.tour.tries[:]}
	s.count(dt, frames)

	own, playing := s.client.Character()
	lens := s.aimCamera(own, playing, dt)
	ecs.Each(s.app, func(e ecs.Entity, shown *components.Shown) {
		figure := s.figureOf(e, shown)
		if e != own {
			head := shown.Position.Add(mgl64.Vec3{0, float64(figure.Height), 0})
			_, hidden := s.client.Level().Ray(lens, head.Sub(lens))
			figure.InSight = flag[float32](!hidden)
		} else {
			figure.Own = 1
			f.View.Travel = travel(wasOwn, figure)
			s.addGhost(own, figure, wasGhost, dt)
		}
		f.Figures = append(f.Figures, figure)
	})
	ecs.Each(s.app, func(_ ecs.Entity, pickup *game.Pickup) {
		f.Pickups = append(f.Pickups, Pickup{narrow(pickup.Position), flag[float32](pickup.Ready)})
	})
	s.listBuffs(own, playing)
	s.noteChanges()
}

func (s *Session) count(dt time.Duration, frames int) {
	view, stats := &s.Frame.View, s.client.Stats()
	if !s.client.Joined() {
		s.counted = stats // a new connection counts from zero
	}
	view.Seconds = float32(dt.Seconds())
	view.Frames = float32(frames)
	view.RoundTrip = float32(stats.RTT.Seconds() * 1000)
	view.Moves = float32(stats.Moves - s.counted.Moves)
	view.BytesIn, view.BytesOut = float32(stats.BytesIn-s.counted.BytesIn), float32(stats.BytesOut-s.counted.BytesOut)
	s.counted = stats
}

// aimCamera fills in the camera and the HUD. With no character, it circles the arena.
func (s *Session) aimCamera(own ecs.Entity, playing bool, dt time.Duration) (lens mgl64.Vec3) {
	view := &s.Frame.View
	yaw, pitch := s.now.Seconds()*4, -28.0
	if lens = game.Aim(yaw, pitch).Mul(-42); playing {
		lens = s.placeCamera(own, dt)
		yaw = s.controls.yaw
		pitch = s.controls.pitch
		aim, energy := s.takeAim(own), ecs.Get[stamina.State](s.app, own)
		view.Impact = narrow(aim.impact)
		view.OnTarget = flag[float32](aim.onTarget)
		view.Blocked = flag[float32](aim.blocked)
		view.Stamina, view.Drained = float32(energy.Value/game.MaxStamina(systems.KindOf(s.app, own))), flag[float32](energy.Drained)
		view.Cooldown = float32(min(1, ecs.Get[game.AttackState](s.app, own).Cooldown.Seconds()/s.controls.fired.Cooldown().Seconds()))
		status, _ := dash.Ability.Status(s.app, own)
		view.DashCooldown = float32(1 - status.Progress())
		view.Weapon = float32(s.controls.weapon)
	}
	_, submerged := waterAt(lens)
	view.Eye = narrow(lens)
	view.Yaw = float32(yaw)
	view.Pitch = float32(pitch)
	view.Submerged = flag[float32](submerged)
	return lens
}

func waterAt(point mgl64.Vec3) (line float64, wet bool) {
	water := game.Arena().Level.Water
	if i := slices.IndexFunc(water, func(v collision.Volume) bool { return v.Contains(point) }); i >= 0 {
		return water[i].Max[1], true
	}
	return 0, false
}

// figureOf reads a character in any role: every field here is one that proxies are sent.
func (s *Session) figureOf(e ecs.Entity, shown *components.Shown) Figure {
	app, is := s.app, flag[float32]
	state, posture := ecs.Get[components.Movement](app, e), ecs.Get[stance.State](app, e).Stance
	has := func(kind *modifier.Kind) float32 { return is(kind.Level(app, e) > 0) }
	waterLine, _ := waterAt(state.Position)
	figure := Figure{
		Position: narrow(shown.Position), Velocity: narrow(state.Velocity), Height: float32(state.Capsule.Height),
		Yaw: float32(shown.Yaw), ViewYaw: float32(state.ViewYaw), ViewPitch: float32(state.ViewPitch),
		ID: float32(systems.IDOf(app, e)), Health: 1, Heavy: is(systems.KindOf(app, e) == game.Heavy),

		Airborne: is(state.Mode == components.Falling), Climbing: is(ecs.Get[ladder.State](app, e).Climbing() || ecs.Get[mantle.State](app, e).Style != mantle.None),
		Sliding:  is(ecs.Get[slide.State](app, e).Sliding),
		Swimming: is(state.Mode == components.Swimming), WaterLine: float32(waterLine),
		Crouching: is(posture == stance.Crouch), Prone: is(posture == stance.Prone),
		Sprinting: is(ecs.Get[sprint.State](app, e).Level > 0),
		Turning:   is(ecs.Get[turninplace.State](app, e).Phase == turninplace.Turning),

		Snared: has(&modifier.Snare), Rooted: has(&modifier.Root), Stunned: has(&modifier.Stun),
		Boosted: has(&modifier.Boost), Muddy: has(&mud.Kind), Feared: has(&curses.Fear),
	}
	if player := ecs.Get[game.Player](app, e); player != nil {
		figure.Health = float32(player.Health) / game.MaxHealth
	}
	return figure
}

// addGhost borrows the character's posture, since the server sends only where it has it.
func (s *Session) addGhost(own ecs.Entity, figure, was Figure, dt time.Duration) {
	ghost := ecs.Get[debugdraw.Ghost](s.app, own)
	if ghost == nil {
		return
	}
	figure.Own = 0
	figure.Ghost = 1
	figure.Position = narrow(ghost.Position)
	figure.Yaw = float32(ghost.Yaw)
	if moved := figure.Position.Sub(was.Position); was.Ghost != 0 && dt > 0 && moved.Len() < longestStride && ecs.Get[components.Movement](s.app, own).Deck == 0 {
		figure.Velocity = moved.Mul(float32(1 / dt.Seconds()))
	}
	s.Frame.Figures = append(s.Frame.Figures, figure)
}

func travel(was, is Figure) float32 {
	moved := is.Position.Sub(was.Position)
	if was.Own == 0 || moved.Len() > longestStride {
		return 0
	}
	return moved.Dot(narrow(exact.Normalize(mgl64.Vec3{float64(is.Velocity[0]), 0, float64(is.Velocity[2])})))
}
