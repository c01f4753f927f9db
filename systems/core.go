package systems

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/facts"
	"github.com/surefoot-go/surefoot/internal/schema"
	"github.com/surefoot-go/surefoot/internal/structure"
	"github.com/surefoot-go/surefoot/internal/wire"
)

// core is what plugins have registered with one app, and what both roles share.
type core struct {
	app    *ecs.App
	editor *structure.Editor
	// One of these is set.
	server *Server
	client *Client

	level *collision.Level
	// still is the level without its bodies, or nil if it has none.
	still     *collision.Level
	levelName string
	levelHash uint64
	// firstLevel is Movement.Level, which has no name.
	firstLevel *collision.Level
	switches   []collision.Switch
	blockers   blockers

	steps     *ecs.Schedule[Phase, Step]
	stepNames []string
	hooks     hooks
	modes     []string
	tunings   map[string]reflect.Value

	// These lists are in the order of registration until start sorts them by
	// name, which is their order on the wire.
	states     []*stateType
	inputs     []*inputType
	events     []*eventType
	effects    []*effectType
	responses  []*responseType
	replicated []*group
	messages   []*messageType
	attached   []arche.ID

	input      InputHandle[components.Input]
	movement   StateHandle[components.Movement]
	settings   StateHandle[components.Settings]
	clock      StateHandle[components.Clock]
	counts     StateHandle[components.EventCounts]
	teleported EventHandle[Teleported]

	started bool
	onStart []func()
	types   wire.Types
	// discrete are the fields of types.State whose change seals a move.
	discrete []*schema.Field
	// reported are all its fields, the likeliest to explain a difference first.
	reported []*schema.Field
	moves    moveFormat
	rows     rowFormat
	facts    facts.List
	move     *Move

	shown, history arche.ID
	lock           arche.Query
	locks          int
	everything     arche.Mask
}

// coreOf returns the app's core. Plugins are built in order of name, so any
// of them may be the first to ask.
func coreOf(app *ecs.App) *core {
	c := ecs.Resource[core](app)
	if c.app == nil {
		*c = core{
			app:     app,
			editor:  ecs.Resource[structure.Editor](app),
			steps:   ecs.NewSchedule[Phase, Step](app, "move", Prepare, Abilities, Adjust, Motion, Finish),
			hooks:   newHooks(app),
			tunings: map[string]reflect.Value{},
		}
		app.Include(Movement{})
		// The inner hook follows every plugin's own, which may still register things.
		app.AtStart(func() error {
			app.AtStart(c.start)
			return nil
		})
	}
	return c
}

// registering returns the core for a plugin that adds something both ends must share.
func registering(app *ecs.App, what string) *core {
	c := coreOf(app)
	if plugin, _ := app.Building(); plugin == nil || c.started {
		panic("systems: " + what + " must be called from a plugin's Build")
	}
	return c
}

func (c *core) setLevel(name string, level *collision.Level) {
	c.levelName, c.level, c.levelHash, c.switches = name, level, level.Hash(), level.Switches()
	c.still = nil
	if len(level.Bodies) > 0 {
		c.still = &collision.Level{Solid: level.Solid}
	}
}

func (c *core) start() error {
	if (c.server == nil) == (c.client == nil) {
		return errors.New("an app needs exactly one of *systems.Server and *systems.Client; a Server with no Listener plays offline")
	}
	c.started = true
	sortByName(c.inputs, func(t *inputType) string { return t.layout.Name })
	sortByName(c.replicated, func(g *group) string { return g.layout.Name })
	sortByName(c.messages, func(t *messageType) string { return t.name })
	for i, message := range c.messages {
		message.index = i
	}
	c.types.Events = indexPayloads(c.events)
	c.types.Effects = indexPayloads(c.effects)
	c.types.Responses = indexPayloads(c.responses)
	slices.Sort(c.modes)
	if err := errors.Join(c.layOutState(), c.moves.layOut(c), c.rows.layOut(c), c.listFacts()); err != nil {
		return err
	}
	world := c.app.World()
	c.shown, c.history = arche.ComponentID[components.Shown](world), arche.ComponentID[components.ProxyHistory](world)
	c.attach(c.shown)
	c.move = newMove(c)
	c.fillWindow()
	for _, run := range c.onStart {
		run()
	}
	return nil
}

// whenStarted runs a function once everything has its number.
func (c *core) whenStarted(run func()) { c.onStart = append(c.onStart, run) }

// worldTime is the time at which this end draws the level's bodies.
func (c *core) worldTime() time.Duration {
	if c.server != nil {
		return c.server.Time()
	}
	return c.client.Time()
}

func sortByName[T any](list []T, name func(T) string) {
	slices.SortStableFunc(list, func(a, b T) int { return strings.Compare(name(a), name(b)) })
}

// layOutState packs the plugins' state ahead of the motor's. The first field
// to differ is then more likely the cause of a desync than its result.
func (c *core) layOutState() error {
	counts := c.counts.state
	if len(c.events) > len(counts.layout.Fields) {
		return fmt.Errorf("there are %d types of event, over the limit of %d", len(c.events), len(counts.layout.Fields))
	}
	counts.layout = counts.layout.First(len(c.events))
	for i, event := range c.events {
		counts.layout.Fields[i].Path = event.layout.Name
	}
	last := []*stateType{c.settings.state, c.movement.state, counts, c.clock.state}
	sortByName(c.states, func(t *stateType) string { return t.layout.Name })
	c.states = append(slices.DeleteFunc(c.states, func(t *stateType) bool { return slices.Contains(last, t) }), last...)

	var layouts []*schema.Layout
	var hash schema.Hash
	for i, state := range c.states {
		state.index, state.offset = i, len(c.types.Spawn)
		layouts = append(layouts, state.layout)
		c.types.Spawn = append(c.types.Spawn, make([]byte, state.layout.Size)...)
		state.layout.Pack(c.types.Spawn[state.offset:], state.initial)
		state.usual = hash.Learn(state.layout, state.initial, make([]byte, state.layout.Size))
	}
	c.types.State = schema.Join(layouts)
	c.reported = c.labelFields()
	for i := range c.types.State.Fields {
		if field := &c.types.State.Fields[i]; field.Discrete || field.Kind == reflect.Bool {
			c.discrete = append(c.discrete, field)
		}
	}
	if field := c.types.State.NotFinite(c.types.Spawn); field != nil {
		return fmt.Errorf("the default of %s is not finite", field.Path)
	}
	if size := len(c.types.Spawn); size > schema.MaxSize {
		return fmt.Errorf("predicted state takes %d bytes in all, over the limit of %d", size, schema.MaxSize)
	}
	return nil
}
