package catalog

import (
	"reflect"
	"slices"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/books"
)

// Subset returns a copy of a frozen catalog with what some plugins have declared.
// Its entries can be given other defaults, and keep their indexes, so a handle works
// in the copy too. A replicated component stays if keepReplicated returns true
// for any plugin that declared it. Call LayOut before using the copy for characters.
func (c *Catalog) Subset(keep, keepReplicated func(plugin string) bool) *Catalog {
	s := &Catalog{
		Name: c.Name, Kind: c.Kind, users: c.users,
		Events: c.Events, Effects: c.Effects, Responses: c.Responses, Messages: c.Messages, Modes: c.Modes,
		Types: wire.Types{Events: c.Types.Events, Effects: c.Types.Effects, Responses: c.Types.Responses},
	}
	kept := func(id arche.ID) bool { return slices.ContainsFunc(c.users[id], keep) }
	for _, id := range c.Attached {
		if kept(id) {
			s.Attached = append(s.Attached, id)
		}
	}
	for _, state := range c.States {
		if kept(state.Component) {
			s.States = append(s.States, state.clone())
		}
	}
	for _, input := range c.Inputs {
		if kept(input.Component) {
			s.Inputs = append(s.Inputs, new(*input))
		}
	}
	for _, group := range c.Replicated {
		if slices.ContainsFunc(c.users[group.Component], keepReplicated) {
			s.Replicated = append(s.Replicated, new(*group))
		}
	}
	s.Input = Find[components.Input](s.Inputs)
	s.Movement = Find[components.Movement](s.States)
	s.Settings = Find[components.Settings](s.States)
	s.Clock = Find[components.Clock](s.States)
	s.Books = Find[books.Books](s.States)
	return s
}

func (s *State) clone() *State {
	clone := *s
	clone.anyBlend = nil
	clone.labels = slices.Clip(s.labels)
	clone.initial = s.Layout.New()
	s.Reset(clone.initial)
	return &clone
}

// Reset gives the value at p the state's default.
func (s *State) Reset(p unsafe.Pointer) {
	reflect.NewAt(s.Layout.Type, p).Elem().Set(reflect.NewAt(s.Layout.Type, s.initial).Elem())
}

// use notes that the plugin which is being built has declared a component.
func (c *Catalog) use(app *ecs.App, id arche.ID) {
	if c.users == nil {
		c.users = map[arche.ID][]string{}
	}
	_, plugin := app.Building()
	c.users[id] = append(c.users[id], plugin)
}
