package ecs

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/internal/state/structure"
)

type (
	// Entity is arche's entity. It means nothing outside its own world.
	Entity = arche.Entity
	// World is arche's world.
	World = arche.World
)

// Phase is a stage of a frame.
type Phase string

// The phases of a frame, in order.
const (
	Receive  Phase = "receive"  // take in what has arrived
	Input    Phase = "input"    // decide what characters try to do
	Simulate Phase = "simulate" // move them
	Draw     Phase = "draw"     // adjust where and how they are drawn; a dedicated server skips it
	Logic    Phase = "logic"    // apply the game's rules
	Send     Phase = "send"     // tell others
)

// System is one frame's work. An error ends the frame and is returned by Update.
type System func(dt time.Duration) error

// App is a world with its plugins, schedule and events. One goroutine at a
// time may use it.
type App struct {
	world     *World
	editor    *structure.Editor
	tenancy   *tenancy
	frame     *Schedule[Phase, System]
	schedules []sortable
	// draws is nil for an app that always runs the Draw phase.
	draws     func() bool
	plugins   pluginSet
	events    eventQueue
	resources resourceTable
	// These are keyed by type. Steps can fill them from several workers at once.
	privates          sync.Map
	components        componentIDs
	started, updating bool
}

var errNotMade = errors.New("ecs: this App is nil or a zero value: make it with ecs.New")

func (a *App) mustBeMade() {
	if a == nil || a.world == nil {
		panic(errNotMade)
	}
}

// New builds an app over a new world.
func New(plugins ...Plugin) (*App, error) {
	world := arche.NewWorld()
	return NewIn(&world, plugins...)
}

// NewIn builds an app over the game's own world. A world serves one app at a
// time, so a server and a client in one process need one each. An earlier app
// over the same world stops: its Update returns an error.
func NewIn(world *World, plugins ...Plugin) (*App, error) {
	if world == nil {
		return nil, errors.New("ecs: the world is nil")
	}
	if reflect.ValueOf(world).Elem().IsZero() {
		return nil, errors.New("ecs: the world is a zero value: make it with arche's NewWorld")
	}
	app := &App{world: world}
	app.resources.byType = map[reflect.Type]resourceEntry{}
	giveBack := app.takeWorld()
	app.editor = Resource[structure.Editor](app)
	app.editor.World = world
	app.frame = NewSchedule[Phase, System](app, "frame", Receive, Input, Simulate, Draw, Logic, Send)
	if err := app.start(plugins); err != nil {
		giveBack()
		return nil, err
	}
	return app, nil
}

func (a *App) start(plugins []Plugin) error {
	if err := a.buildAll(plugins); err != nil {
		return err
	}
	for _, schedule := range a.schedules {
		if err := schedule.Sort(); err != nil {
			return err
		}
	}
	a.started = true
	return nil
}

// World returns the arche world. Its own Add, Remove, Exchange and RemoveEntity
// are not safe for a game's components that hold pointers: see the package's overview.
func (a *App) World() *World { return a.world }

// AddSystem adds a system to the frame, from a plugin or later.
func (a *App) AddSystem(phase Phase, name string, system System, order ...Order) error {
	if a == nil || a.world == nil {
		return errNotMade
	}
	if system == nil {
		return a.Fail(fmt.Errorf("system %q is nil", name))
	}
	return a.frame.Add(phase, name, system, order...)
}

// DrawIf makes each frame run the Draw phase only if draws returns true.
// systems.Server calls it, so that a dedicated server pays nothing for drawing.
func (a *App) DrawIf(draws func() bool) { a.draws = draws }

// Update runs one frame of length dt. Events are delivered between systems.
func (a *App) Update(dt time.Duration) error {
	switch {
	case a == nil || a.world == nil:
		return errNotMade
	case dt < 0:
		return fmt.Errorf("ecs: Update was given a negative time, %v", dt)
	case a.updating || !a.started:
		return errors.New("ecs: Update was called from a plugin, system or event handler")
	}
	a.updating = true
	defer func() { a.updating = false }()

	if err := a.deliverEvents(); err != nil {
		return err
	}
	entries, run, draws := a.frame.entries, a.frame.ordered, a.draws == nil || a.draws()
	for i := range entries {
		if !draws && a.frame.phases[entries[i].phase] == string(Draw) {
			continue
		}
		if err := run[i](dt); err != nil {
			return fmt.Errorf("system %s: %w", entries[i].name, err)
		}
		if err := a.deliverEvents(); err != nil {
			return err
		}
	}
	return nil
}

// Schedule returns everything that runs, in order, as text.
func (a *App) Schedule() string {
	var text strings.Builder
	for _, schedule := range a.schedules {
		schedule.print(&text)
	}
	return text.String()
}
