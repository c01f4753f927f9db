package bridge

import (
	"errors"
	"reflect"
	"strings"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Component lets the page read a component that only the client has, on any entity.
// T is a struct of numbers and bools. Like the other declarations, it is for a plugin's Build.
func Component[T any](app *ecs.App) { of(app).addComponent(reflect.TypeFor[T]()) }

// Input returns a value that the page writes, as it does a character's input, and that
// the client's own systems read. T is a struct of numbers and bools.
func Input[T any](app *ecs.App) *T {
	return (*T)(of(app).addInput(reflect.TypeFor[T](), false).own)
}

// Event lets the page hear an event that the client emits with ecs.Emit. The function
// that it returns gives the page a T directly, which suits code that runs between frames.
// The strings, slices and pointers in a T must not change until the frame has ended.
func Event[T any](app *ecs.App) func(who ecs.Entity, event T) {
	return forward[T](of(app), "")
}

// Command lets the page run a function between frames, with game.call. Its error is thrown.
func Command[T any](app *ecs.App, run func(command T) error) {
	of(app).addCommand(reflect.TypeFor[T](), "", roleCommand, func(value unsafe.Pointer) error { return run(*(*T)(value)) })
}

// forward is Event under a name of the bridge's own, or else under the type's name.
func forward[T any](b *bridge, name string) func(ecs.Entity, T) {
	topic, isNew := b.addTopic(reflect.TypeFor[T](), name)
	publish := func(who ecs.Entity, event T) { *(*T)(b.publish(topic, who, false)) = event }
	if isNew {
		ecs.On(b.app, publish)
	}
	return publish
}

// named is a type that a page knows by name.
type named struct {
	name  string
	shape *shape
}

// component is a type that a page reads on entities.
type component struct {
	named
	id arche.ID
}

// input is a type that a page writes.
type input struct {
	named
	// id is for the input of a character, and ofCharacter says that it is one.
	id          arche.ID
	ofCharacter bool
	// own is the value of an input that no character has. For any other it takes
	// what the page writes while it has no character.
	own unsafe.Pointer
}

// topic is a type of event or of received message.
type topic struct {
	named
	index uint16
	// values are the memory of its events, of which the first used are in this frame's list.
	values []unsafe.Pointer
	used   int
}

// role says which method of the page's Game runs a command.
type role string

const (
	roleBuiltIn role = "builtIn"
	roleCommand role = "command"
	roleMessage role = "message"
)

// command is something that a page does between frames.
type command struct {
	named
	role role
	run  func(value unsafe.Pointer) error
	// reply describes the value that run leaves in exchange.reply, if it leaves one.
	reply *shape
}

// describe names a type for the page. A mistake fails the app, and the result is still usable.
func (b *bridge) describe(t reflect.Type, name string) named {
	if b.isStarted {
		panic("bridge: " + t.String() + " must be declared from a plugin's Build")
	}
	if name == "" {
		name = nameOf(t)
	}
	if other, taken := b.types[name]; taken && other != t {
		_ = b.app.Fail(errors.New("the types of " + other.PkgPath() + " and " + t.PkgPath() + " are both called " + name + " in a page: rename one"))
	}
	b.types[name] = t
	s, err := shapeOf(t, name, 0)
	_ = b.app.Fail(err)
	return named{name, s}
}

// describeFlat is describe for a type that the page uses in place.
func (b *bridge) describeFlat(t reflect.Type) named {
	n := b.describe(t, "")
	if n.shape.kind != "struct" || !n.shape.isFlat() {
		_ = b.app.Fail(errors.New(n.name + " is used in place, so it must be a struct of numbers and bools"))
	}
	return n
}

// nameOf returns "package.Type", with no import path in any type argument.
func nameOf(t reflect.Type) string {
	name := t.String()
	for slash := strings.LastIndexByte(name, '/'); slash >= 0; slash = strings.LastIndexByte(name, '/') {
		name = name[:strings.LastIndexAny(name[:slash], "[],* ")+1] + name[slash+1:]
	}
	return name
}

func (b *bridge) addComponent(t reflect.Type) {
	for _, known := range b.components {
		if known.shape.goType == t {
			return
		}
	}
	b.components = append(b.components, component{b.describeFlat(t), arche.TypeID(b.app.World(), t)})
}

func (b *bridge) addInput(t reflect.Type, ofCharacter bool) input {
	for _, known := range b.inputs {
		if known.shape.goType == t {
			if known.ofCharacter != ofCharacter {
				_ = b.app.Fail(errors.New(known.name + " is a character's input, which the page has without bridge.Input"))
			}
			return known
		}
	}
	added := input{named: b.describeFlat(t), ofCharacter: ofCharacter, own: reflect.New(t).UnsafePointer()}
	if ofCharacter {
		added.id = arche.TypeID(b.app.World(), t)
	}
	b.inputs = append(b.inputs, added)
	return added
}

func (b *bridge) addTopic(t reflect.Type, name string) (_ *topic, isNew bool) {
	described := b.describe(t, name)
	for _, known := range b.topics {
		if known.name == described.name {
			return known, false
		}
	}
	added := &topic{named: described, index: uint16(len(b.topics))}
	b.topics = append(b.topics, added)
	return added, true
}

func (b *bridge) addCommand(t reflect.Type, name string, as role, run func(unsafe.Pointer) error) *command {
	added := &command{named: b.describe(t, name), role: as, run: run}
	for _, known := range b.commands {
		if known.name == added.name && known.role == as {
			_ = b.app.Fail(errors.New("the command " + added.name + " is declared twice"))
		}
	}
	b.commands = append(b.commands, added)
	return added
}

// addCatalog gives the page the types that plugins have declared to package systems.
func (b *bridge) addCatalog(c *catalog.Catalog) {
	for _, state := range c.States {
		if isPublic(state.Layout.Type) {
			b.addComponent(state.Layout.Type)
		}
	}
	for _, group := range c.Replicated {
		if isPublic(group.Layout.Type) {
			b.addComponent(group.Layout.Type)
			b.notePosition(group)
		}
	}
	for _, in := range c.Inputs {
		if isPublic(in.Layout.Type) {
			b.addInput(in.Layout.Type, true)
		}
	}
	// The streams of one type of event reach the game alike, so the first serves for all.
	listened := map[*topic]bool{}
	for _, event := range c.Events {
		if !isPublic(event.Layout.Type) {
			continue
		}
		topic, isNew := b.addTopic(event.Layout.Type, "")
		if !listened[topic] {
			listened[topic] = true
			event.Listen(func(who ecs.Entity, value unsafe.Pointer, count int) {
				if isNew || count < 0 { // otherwise Event forwards it already
					b.publishCopy(topic, who, value, count < 0)
				}
			})
		}
	}
	for _, message := range c.Messages {
		if isPublic(message.Type) {
			b.addMessage(c, message)
		}
	}
}

func (b *bridge) addMessage(c *catalog.Catalog, message *catalog.Message) {
	topic, _ := b.addTopic(message.Type, "")
	message.Overhear = func(value unsafe.Pointer) { b.publishCopy(topic, ecs.Entity{}, value, false) }
	b.addCommand(message.Type, "", roleMessage, func(value unsafe.Pointer) error {
		if !b.client.Joined() {
			return errors.New("sending " + topic.name + ": the client has not joined a server")
		}
		return message.Send(reflect.NewAt(message.Type, value).Elem(), c.Uplink)
	})
}

// isPublic reports whether a type is the game's, or one that Surefoot offers to games.
func isPublic(t reflect.Type) bool {
	folder, isOurs := strings.CutPrefix(t.PkgPath(), strings.TrimSuffix(reflect.TypeFor[bridge]().PkgPath(), "host/bridge"))
	if !isOurs || strings.HasPrefix(folder, "examples/") {
		return true
	}
	return !strings.Contains(folder, "internal/") && t.Name() != "" && t.Name()[0] <= 'Z'
}
