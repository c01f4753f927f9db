package mover

import (
	"encoding/binary"
	"reflect"
	"slices"
	"time"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// A character whose ID is in another's predicted state, or in an effect on its way to
// that character, is in the owner's set at any distance.

// NamedWait is how long an owner holds back an acknowledged effect, until a set has the characters that the effect names.
const NamedWait = 120 * time.Millisecond

// idFields lists the fields of type components.NetID, by the index of their state or effect.
type idFields struct{ states, effects [][]*schema.Field }

func findIDFields(c *catalog.Catalog) (found idFields) {
	in := func(layout *schema.Layout) (fields []*schema.Field) {
		for i := range layout.Fields {
			if layout.Fields[i].Type == reflect.TypeFor[components.NetID]() {
				fields = append(fields, &layout.Fields[i])
			}
		}
		return fields
	}
	for _, state := range c.States {
		found.states = append(found.states, in(state.Layout))
	}
	for _, layout := range c.Types.Effects {
		found.effects = append(found.effects, in(layout))
	}
	return found
}

// AppendNamed appends the IDs in a character's predicted state.
func (s *Store) AppendNamed(ids []components.NetID, e arche.Entity, kind *catalog.Catalog) []components.NetID {
	for _, state := range kind.States {
		fields := s.idFields.states[state.Index]
		if len(fields) == 0 {
			continue
		}
		p := s.Part(e, state.Component)
		for _, field := range fields {
			if id := *(*components.NetID)(unsafe.Add(p, field.Offset)); id != 0 {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// AppendNamedBy appends the IDs in an effect.
func (s *Store) AppendNamedBy(ids []components.NetID, effect *wire.Payload) []components.NetID {
	for _, field := range s.idFields.effects[effect.Type] {
		if id := components.NetID(binary.LittleEndian.Uint32(field.In(effect.Data[:]))); id != 0 {
			ids = append(ids, id)
		}
	}
	return ids
}

// Awaits reports whether an effect on a character names another that a step might
// look for, and that a set lacks. A nil set lacks everybody.
func (r *Runner) Awaits(effect *wire.Payload, own components.NetID, set *world.Set) bool {
	if !r.World.Senses {
		return false
	}
	r.named = r.Store.AppendNamedBy(r.named[:0], effect)
	return slices.ContainsFunc(r.named, func(id components.NetID) bool { return id != own && (set == nil || set.Find(id) == nil) })
}

// Other returns another character that the move knows of, or nil.
func (r *Runner) Other(id components.NetID) *world.Character {
	if c := r.Solver.Character(id); c != nil || !r.Diverged || r.Solver.Set == nil || id == r.ID {
		return c
	}
	if !r.Names(id) {
		return nil
	}
	return r.World.Everyone.Newest().Find(id)
}

// Names reports whether an ID is in the character's predicted state, or in the effect that is running.
func (r *Runner) Names(id components.NetID) bool {
	r.named = r.Store.AppendNamed(r.named[:0], r.Entity, r.Catalog)
	if r.effect != nil {
		r.named = r.Store.AppendNamedBy(r.named, r.effect)
	}
	return slices.Contains(r.named, id)
}
