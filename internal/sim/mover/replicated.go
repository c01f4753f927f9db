package mover

import (
	"fmt"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// FormatFor returns a format with room for an entity's replicated components.
// It extends the old one, unless that is too full of components that have gone.
// With an error it is the old one, and what that lacks is not sent.
func (s *Store) FormatFor(e arche.Entity, kind *catalog.Catalog, old *replica.Format) (*replica.Format, error) {
	root := s.Catalog.Family.Root(old.Kind)
	for _, start := range []*replica.Format{old, root} {
		if format, fits := s.extend(e, kind, start); fits {
			return format, nil
		}
	}
	size, names := root.Size, []string{}
	for _, group := range kind.Replicated {
		if s.ECS.HasUnchecked(e, group.Component) {
			size += s.Catalog.Family.Parts[group.Part].Size()
			names = append(names, group.Layout.Name)
		}
	}
	return old, catalog.CheckRowSize(fmt.Sprintf("the fields of entity %d, which has %s,", e.ID(), strings.Join(names, ", ")), size)
}

func (s *Store) extend(e arche.Entity, kind *catalog.Catalog, format *replica.Format) (_ *replica.Format, fits bool) {
	for _, group := range kind.Replicated {
		if !s.ECS.HasUnchecked(e, group.Component) || format.Has(group.Part) {
			continue
		}
		if format, fits = format.With(group.Part); !fits {
			return nil, false
		}
	}
	return format, true
}

// RecordReplicated quantizes any entity's replicated components into a row, and
// returns its position if one of them gives it.
func (s *Store) RecordReplicated(e arche.Entity, kind *catalog.Catalog, format *replica.Format, row []uint32) (position mgl64.Vec3, placed bool) {
	placedBy := -1
	for _, part := range format.Parts {
		group := kind.Part(part.Type)
		p := s.ECS.GetUnchecked(e, group.Component)
		if p == nil {
			continue
		}
		lanes := row[part.At:]
		lanes[0] = 1
		group.Record(lanes, p)
		// Of several positions the last by name counts, whichever came first.
		if at, ok := group.PositionIn(lanes); ok && part.Type > placedBy {
			position = at
			placedBy = part.Type
		}
	}
	return position, placedBy >= 0
}

// Unnamed yields the entities that have a replicated component and no network
// id. The world is not locked meanwhile.
func (s *Store) Unnamed(yield func(arche.Entity) bool) {
	for i := range s.unnamed {
		s.found = s.found[:0]
		for query := s.ECS.Query(&s.unnamed[i]); query.Next(); {
			s.found = append(s.found, query.Entity())
		}
		for _, e := range s.found {
			if !yield(e) {
				return
			}
		}
	}
}
