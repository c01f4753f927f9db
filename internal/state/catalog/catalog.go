// Package catalog lists the types that plugins declare, and lays them out as
// packed state, moves and rows. It is filled while plugins are built, and is
// read-only after Freeze.
package catalog

import (
	"errors"
	"reflect"
	"slices"
	"sort"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/link"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// Catalog is every type that an app's plugins have declared, or the subset that one kind of character has.
type Catalog struct {
	// Name and Kind are the kind's name and number. The whole catalog is the default kind, 0.
	Name string
	Kind int
	// Kinds has every kind's catalog, by number.
	Kinds []*Catalog

	// These are in the order of declaration until Freeze sorts them by name,
	// which is their order on the wire.
	States     []*State
	Inputs     []*Input
	Events     []*Event
	Effects    []*Payload
	Responses  []*Payload
	Replicated []*Group
	Messages   []*Message
	Modes      []string
	Steps      []string
	// Attached are the components that a character has.
	Attached []arche.ID
	// Compared has the parameters that the handshake compares, by plugin.
	Compared map[string]Comparison

	// These are the framework's own among Inputs and States.
	Input                            *Input
	Movement, Settings, Clock, Books *State

	// Freeze fills the rest.
	Types wire.Types
	// WithFloats are the States that can hold a NaN.
	WithFloats []*State
	// Reported are the fields of Types.State, the likeliest to explain a difference first.
	Reported []*schema.Field
	Moves    MoveFormat
	Rows     RowFormat
	// Family has the formats of all entities, and is nil in a subset.
	Family *replica.Family
	// Facts are what the handshake compares.
	Facts wire.Facts

	// Uplink is a client's link to its server, and nil on a server.
	Uplink *link.Link

	// users has the plugins that declared each component.
	users map[arche.ID][]string
}

// Comparison is what the handshake compares of one plugin.
type Comparison struct {
	Value reflect.Value
	// Chosen says that the plugin gave Value to systems.Tuning.
	Chosen bool
}

// Attach makes a component part of a character.
func (c *Catalog) Attach(app *ecs.App, id arche.ID) {
	c.use(app, id)
	if !slices.Contains(c.Attached, id) {
		c.Attached = append(c.Attached, id)
	}
}

// Freeze numbers everything and lays it out.
func (c *Catalog) Freeze() error {
	sortByName(c.Inputs, func(t *Input) string { return t.Layout.Name })
	sortByName(c.Replicated, func(g *Group) string { return g.Layout.Name })
	sortByName(c.Messages, func(t *Message) string { return t.Name })
	for i, message := range c.Messages {
		message.Index = i
	}
	c.Types.Events = numberPayloads(c.Events)
	c.Types.Effects = numberPayloads(c.Effects)
	c.Types.Responses = numberPayloads(c.Responses)
	slices.Sort(c.Modes)
	if err := c.numberStates(); err != nil {
		return err
	}
	for i, input := range c.Inputs {
		input.Index = i
	}
	err := errors.Join(c.layOutParts(), c.LayOut())
	c.listFacts()
	return err
}

// LayOut gives the catalog its formats of state, moves and rows.
func (c *Catalog) LayOut() error {
	return errors.Join(c.layOutState(), c.Moves.layOut(c.Inputs), c.Rows.layOut(c))
}

// Link gives each of an app's catalogs the list of all of them. Call it once all are laid out and their facts are listed.
func Link(all []*Catalog) error {
	var formats []*replica.Format
	var types []*wire.Types
	for _, c := range all {
		formats = append(formats, c.Rows.Format)
		types = append(types, &c.Types)
	}
	for _, c := range all {
		c.Kinds = all
		c.Types.Kinds = types
	}
	all[0].Family.SetKinds(formats)
	return checkSize(all[0].Facts)
}

func sortByName[T any](list []T, name func(T) string) {
	sort.SliceStable(list, func(i, j int) bool { return name(list[i]) < name(list[j]) })
}

// declared is any entry of a catalog that stands for a Go type.
type declared interface{ goType() reflect.Type }

// Find returns the first entry of a list that stands for a T, or nil.
func Find[T any, D declared](list []D) D { return find(list, reflect.TypeFor[T]()) }

func find[D declared](list []D, t reflect.Type) (found D) {
	for _, entry := range list {
		if entry.goType() == t {
			return entry
		}
	}
	return found
}
