package animator

import (
	"errors"
	"sync"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/internal/scene"
	"github.com/surefoot-go/surefoot/systems"
)

// Plugin gives every character a View.
type Plugin struct{}

// View is what an animator needs, beside components.Movement and Shown. It is for
// drawing: steps must not read it.
type View struct {
	// Clip names the forced curve that the character follows, or is empty.
	Clip string
	// Time is how far the clip has played at the place where the character is drawn.
	Time time.Duration
	// Wish is the stick as X and Z, with Input.Rise as Y, even if the character
	// cannot move. A proxy has it to within 0.025.
	Wish mgl64.Vec3
	// Floor is the unit normal of the ground under the character's middle, so it is
	// level on stairs. It points up over a ledge, and is zero off the ground.
	Floor mgl64.Vec3
}

type state struct {
	Wish    mgl64.Vec3
	elapsed time.Duration
	// clip is its place in the forced curves, from 1. After a restore, the first move finds it again.
	clip uint32   `save:"-"`
	sent sentWish `save:"-"`
	// takes counts the clips begun, to tell one from a like one that follows.
	takes uint8
}

// clipNames holds the bytes of every View.Clip for the life of the process. arche
// moves a View without telling the garbage collector, which is safe only for a string
// that something else keeps alive, even in a world that outlives its app.
var clipNames sync.Map

func keepAlive(name string) string {
	kept, _ := clipNames.LoadOrStore(name, name)
	return kept.(string)
}

type animator struct {
	app    *ecs.App
	state  systems.StateHandle[state]
	forced systems.OptionalHandle[forced.State]
	mover  *forced.Mover

	cast  *scene.Cast[View]
	parts struct {
		state scene.Part[state]
		head  scene.Part[playhead]
		cue   scene.Part[cue]
		role  scene.Part[components.Role]
	}
	// clips has their names, and is indexed by state.clip.
	clips []string
}

// Build implements ecs.Plugin.
func (Plugin) Build(app *ecs.App) error {
	systems.Attach[View](app)
	systems.Attach[playhead](app)
	systems.Attach[cue](app)
	// A clip begins between two snapshots, so a proxy needs the later one's cue.
	systems.Replicated[cue](app).Blend(func(shown, _, to *cue, _ float64) { *shown = *to })
	a := &animator{
		app:    app,
		state:  systems.Predicted[state](app),
		forced: systems.Optional[forced.State](app),
		// Not forced.Use: a game with no forced moves should not pay for them.
		mover: ecs.Resource[forced.Mover](app),
		cast:  scene.CastOf[View](app),
	}
	a.parts.state, a.parts.head = scene.PartOf[state](app), scene.PartOf[playhead](app)
	a.parts.cue, a.parts.role = scene.PartOf[cue](app), scene.PartOf[components.Role](app)
	return errors.Join(
		systems.OnMove(app, systems.Finish, "animator", a.step),
		addCues(app),
		scene.AddSystem(app, "animator.show", a.show, ecs.Before("easing").IfPresent()),
	)
}

func (a *animator) step(m *systems.Move) {
	s := a.state.Of(m)
	s.Wish = mgl64.Vec3{m.Input.Stick[0], m.Input.Rise, m.Input.Stick[1]}
	s.sent.follow(s.Wish, m.State.ViewYaw)
	if a.forced.Of(m) == nil {
		return
	}
	curve, elapsed, playing := a.mover.Following(m)
	if !playing {
		s.clip = none
		return
	}
	if id := uint32(curve) + 1; s.clip != id || elapsed != s.elapsed+m.Delta {
		s.clip = id
		s.takes++
	}
	s.elapsed = elapsed
}

func (a *animator) show(frame *scene.Scene) {
	if a.clips == nil {
		a.clips = []string{none: ""}
		for name := range a.mover.Curves() {
			a.clips = append(a.clips, keepAlive(name))
		}
	}
	a.cast.Each(func(c *scene.Character, view *View) {
		s, isProxy := a.parts.state.Of(c), *a.parts.role.Of(c) == components.Proxy
		*view = View{Wish: s.Wish, Floor: floorOf(frame, c)}
		if isProxy {
			view.Wish = s.sent.at(c.State.ViewYaw)
		}
		if len(a.clips) == 1 {
			return // the game has no clips
		}
		if id, elapsed := a.playing(frame, c, s, isProxy); id != none && int(id) < len(a.clips) {
			view.Clip = a.clips[id]
			view.Time = min(max(elapsed, 0), a.mover.Length(c.Entity, int(id)-1))
		}
	})
}

// playing returns the clip and its time as of the moment at which a character is drawn.
func (a *animator) playing(frame *scene.Scene, c *scene.Character, s *state, isProxy bool) (uint32, time.Duration) {
	e, head, told := c.Entity, a.parts.head.Of(c), a.parts.cue.Of(c)
	switch {
	case told == nil:
		return s.clip, s.elapsed
	case isProxy:
		if head.isNews(told) {
			head.hear(*told, nextSampleTime(systems.ClientOf(a.app).ProxySamples(e), frame.ProxyTime))
		}
	case frame.IsGuest(e):
		head.hear(*told, frame.Time)
	default:
		*head = playhead{}
		return s.clip, s.elapsed
	}
	return head.at(frame.ProxyTime)
}

func floorOf(frame *scene.Scene, c *scene.Character) mgl64.Vec3 {
	if !c.State.Grounded() {
		return mgl64.Vec3{}
	}
	if normal, found := frame.Floor(c, c.Shown.Position); found {
		return normal
	}
	return mgl64.Vec3{0, 1, 0}
}
