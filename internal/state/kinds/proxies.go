package kinds

import (
	"math"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
)

// pageSize is how many parameters a Page holds.
const pageSize = 8

// Page is a replicated component with a part of a character's Tuning, for proxies. A
// character has only the pages that it fills, so an untuned character sends nothing.
// N makes each page a type of its own.
type Page[N any] page

type page struct {
	// Bits are the values' own, since a replicated float would be rounded.
	Bits  [pageSize]uint64
	IDs   [pageSize]uint16
	Count uint8
}

// Pages copies tunings to and from their pages.
type Pages struct {
	Store *mover.Store
	// Components are those of the pages, in order.
	Components [maxTuned / pageSize]arche.ID

	stale []ecs.Entity
}

// Read returns the tuning that an entity's pages hold.
func (p *Pages) Read(e ecs.Entity) (t Tuning) {
	for _, id := range p.Components {
		page := (*page)(p.Store.ECS.GetUnchecked(e, id))
		if page == nil {
			break
		}
		for i := range min(page.Count, pageSize) {
			t.IDs[t.Count], t.Values[t.Count] = page.IDs[i], math.Float64frombits(page.Bits[i])
			t.Count++
		}
	}
	return t
}

// Write brings the pages of all a server's characters up to date.
func (p *Pages) Write(app *ecs.App) {
	p.stale = p.stale[:0]
	ecs.Each(app, func(e ecs.Entity, t *Tuning) {
		if t.Count == 0 && !p.Store.ECS.HasUnchecked(e, p.Components[0]) {
			return
		}
		if sent := p.Read(e); sent.Count != t.Count || sent.IDs != t.IDs || sent.Values != t.Values {
			p.stale = append(p.stale, e)
		}
	})
	for _, e := range p.stale {
		p.Set(e, *ecs.Get[Tuning](app, e))
	}
}

// Set gives an entity the pages of a tuning, and removes any others.
func (p *Pages) Set(e ecs.Entity, t Tuning) {
	for n, id := range p.Components {
		var filled page
		for i := n * pageSize; i < min(len(t.ids()), (n+1)*pageSize); i++ {
			filled.IDs[filled.Count], filled.Bits[filled.Count] = t.IDs[i], math.Float64bits(t.Values[i])
			filled.Count++
		}
		switch has := p.Store.ECS.HasUnchecked(e, id); {
		case filled.Count > 0:
			if !has {
				p.Store.Editor.Add(e, id)
			}
			*(*page)(p.Store.Part(e, id)) = filled
		case has:
			p.Store.Editor.Remove(e, id)
		}
	}
}
