package bridge

import (
	"errors"
	"math"
	"reflect"
	"time"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/host/online"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
	"github.com/surefoot-go/surefoot/systems"
)

// silenceLimit is the IdleTimeout of the client that Run adds. It is short, since
// dialling again costs a player nothing.
const silenceLimit = 8 * time.Second

// Run is the whole of a client's main function. It adds a *systems.Client and an
// *online.Link to the plugins, unless the game lists its own.
//
// In a browser it serves the page, and never returns. Natively it writes the game's
// TypeScript types to the file that the program's argument names, or else to standard
// output. An error ends the program.
func Run(plugins ...ecs.Plugin) { run(build(plugins)) }

// Pace is a plugin that replaces what the client does in each of the page's frames, which by default is
// one Update of its app.
type Pace struct {
	// Update runs in place of the app's Update, and should call it.
	Update func(dt time.Duration) error
}

// Build implements ecs.Plugin.
func (p Pace) Build(app *ecs.App) error {
	if p.Update == nil {
		return errors.New("its Update is nil")
	}
	of(app).update = p.Update
	return nil
}

// bridge is an app's side of a page.
type bridge struct {
	exchange

	app       *ecs.App
	client    *systems.Client
	link      *online.Link
	update    func(time.Duration) error
	isStarted bool

	// These are what the page is told of. It refers to each by its index.
	components []component
	inputs     []input
	topics     []*topic
	commands   []*command
	kinds      []string
	modifiers  *modifierTable
	// types has the type of each name.
	types map[string]reflect.Type

	// shown matches the entities that the page gets, and ids are the components that a row is made from.
	shown arche.Filter
	ids   struct{ net, pose, scenery arche.ID }
	// positions are the fields tagged position of replicated components.
	positions []position
	// eventsAreRead says that the page has had the events in the exchange.
	eventsAreRead bool
}

// of returns an app's bridge. Any plugin may be the first to ask.
func of(app *ecs.App) *bridge {
	b := ecs.Resource[bridge](app)
	if b.app == nil {
		b.app, b.update, b.types = app, app.Update, map[string]reflect.Type{}
	}
	return b
}

func build(plugins []ecs.Plugin) (*bridge, error) {
	client, link := &systems.Client{IdleTimeout: silenceLimit}, &online.Link{}
	all := make([]ecs.Plugin, 0, len(plugins)+3)
	for _, plugin := range plugins {
		switch own := plugin.(type) {
		case *systems.Client:
			client = own
		case *online.Link:
			link = own
		default:
			all = append(all, plugin)
		}
	}
	link.Manual = true // the page says when to join, and where
	app, err := ecs.New(append(all, client, link, ecs.Func("bridge", func(app *ecs.App) error {
		b := of(app)
		b.client, b.link = client, link
		afterStart(app, b.start)
		return nil
	}))...)
	if err != nil {
		return nil, err
	}
	b := of(app)
	b.schema = b.describeAll()
	b.gather()
	return b, nil
}

// afterStart runs a hook once package systems has started. That happens in a hook
// that a hook adds, so this hook is a level deeper.
func afterStart(app *ecs.App, hook func() error) {
	later := func(hook func() error) func() error { return func() error { app.AtStart(hook); return nil } }
	app.AtStart(later(later(hook)))
}

func (b *bridge) start() error {
	declared := ecs.Resource[catalog.Catalog](b.app)
	b.addCatalog(declared)
	b.addComponent(reflect.TypeFor[components.Scenery]())
	b.addBuiltIns()
	for _, kind := range declared.Kinds {
		b.kinds = append(b.kinds, kind.Name)
	}
	b.isStarted = true
	b.chooseEntities()
	return nil
}

// operation is what a page asks of call. The numbers from opCommand on are the commands', in order.
type operation int32

const (
	// opUpdate runs a frame. The arguments are its seconds, and whether the tab is hidden.
	opUpdate operation = iota
	// opRay casts a ray. The arguments are its origin, its direction, its length, its radius, and whether it hits characters.
	opRay
	// opReserve makes the request as long as its argument says.
	opReserve
	opCommand
)

// These are the bits of call's result.
const (
	// failed says that exchange.failure has an error.
	failed = 1 << iota
	// found says that a ray has hit something.
	found
	// hasWork says that other goroutines may have become ready, as the connection's writer does for each packet.
	hasWork
)

// call is the page's only way in. Its arguments and results are in the exchange.
func (b *bridge) call(op operation) (result int32) {
	var err error
	switch op {
	case opUpdate:
		sent := b.client.Stats().PacketsOut
		err = b.frame(b.args[0], b.args[1] != 0)
		// A simulated link sends its packets later than the client does.
		if !b.client.Joined() || b.client.Stats().PacketsOut != sent || b.link.Lagged() != nil {
			result = hasWork
		}
	case opRay:
		if b.cast() {
			result = found
		}
	case opReserve:
		b.request = append(b.request[:0], make([]byte, int(b.args[0]))...)
	default:
		err, result = b.obey(b.commands[op-opCommand]), hasWork
	}
	if err != nil {
		b.failure = err.Error()
		result |= failed
	}
	return result
}

func (b *bridge) frame(seconds float64, isHidden bool) error {
	b.dropReadEvents()
	if isHidden {
		b.link.CentreStick()
	}
	err := b.update(time.Duration(math.Round(seconds * float64(time.Second))))
	b.gather()
	b.eventsAreRead = true
	return err
}

func (b *bridge) obey(c *command) error {
	value, r := reflect.New(c.shape.goType).UnsafePointer(), request{rest: b.request}
	if r.read(c.shape, value); r.isShort || len(r.rest) > 0 {
		return errors.New("the request for " + c.name + " is malformed")
	}
	b.reply = nil
	err := c.run(value)
	if c.role != roleMessage && c.reply == nil {
		b.gather() // the command may have moved components
	}
	return err
}

// publish adds an event to the page's list, and returns the memory for its value.
func (b *bridge) publish(t *topic, who ecs.Entity, isRetracted bool) unsafe.Pointer {
	b.dropReadEvents()
	if t.used == len(t.values) {
		t.values = append(t.values, reflect.New(t.shape.goType).UnsafePointer())
	}
	value := t.values[t.used]
	t.used++
	b.events = append(b.events, event{value: value, who: keyOf(who), topic: t.index, isRetracted: isRetracted})
	return value
}

func (b *bridge) publishCopy(t *topic, who ecs.Entity, value unsafe.Pointer, isRetracted bool) {
	goType := t.shape.goType
	reflect.NewAt(goType, b.publish(t, who, isRetracted)).Elem().Set(reflect.NewAt(goType, value).Elem())
}

func (b *bridge) dropReadEvents() {
	if !b.eventsAreRead {
		return
	}
	for _, e := range b.events {
		b.topics[e.topic].used = 0
	}
	b.events, b.eventsAreRead = b.events[:0], false
}
