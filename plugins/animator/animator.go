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
	// cannot move. A proxy has it to the nearest 0.05.
	Wish mgl64.Vec3
	// Floor is the unit normal of the ground under the character's middle, so it is
	// level on stairs. It points up over a ledge, and is zero off the ground.
	Floor mgl64.Vec3
}

type state struct {
	Wish    mgl64.Vec3 `net:"proxy,min=-1,max=1,step=0.05"`
	elapsed time.Duration
	// clip is its place in the forced curves, from 1. After a restore, the first move finds it again.
	clip uint32 `save:"-"`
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
	}
	return errors.Join(
		systems.OnMove(app, systems.Finish, "animator", a.step),
		addCues(app),
		scene.AddSystem(app, "animator.show", a.show, ecs.Before("easing").IfPresent()),
	)
}

func (a *animator) step(m *systems.Move) {
	s := a.state.Of(m)
	s.Wish = mgl64.Vec3{m.Input.Stick[0], m.Input.Rise, m.Input.Stick[1]}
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
	ecs.Each(a.app, func(e ecs.Entity, view *View) {
		s := ecs.Get[state](a.app, e)
		*view = View{Wish: s.Wish, Floor: a.floor(frame, e)}
		if id, elapsed := a.playing(frame, e, s); id != none && int(id) < len(a.clips) {
			view.Clip = a.clips[id]
			view.Time = min(max(elapsed, 0), a.mover.Length(e, int(id)-1))
		}
	})
}

// playing returns the clip and its time as of the moment at which a character is drawn.
func (a *animator) playing(frame *scene.Scene, e ecs.Entity, s *state) (uint32, time.Duration) {
	head := ecs.Get[playhead](a.app, e)
	told := ecs.Get[cue](a.app, e)
	switch {
	case told == nil:
		return s.clip, s.elapsed
	case *ecs.Get[components.Role](a.app, e) == components.Proxy:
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

func (a *animator) floor(frame *scene.Scene, e ecs.Entity) mgl64.Vec3 {
	movement := ecs.Get[components.Movement](a.app, e)
	if !movement.Grounded() {
		return mgl64.Vec3{}
	}
	feet := ecs.Get[components.Shown](a.app, e).Position
	if normal, found := frame.Floor(ecs.Get[scene.Footing](a.app, e), feet, movement, ecs.Get[components.Settings](a.app, e)); found {
		return normal
	}
	return mgl64.Vec3{0, 1, 0}
}
