package kinds

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
)

// ShowProxies has proxies sent the tunings of some of a plugin's fields, or with no names of all.
func (c *Config) ShowProxies(fields []string) error {
	c.shown = map[int]bool{}
	for _, name := range fields {
		var field reflect.StructField
		if c.own.Kind() == reflect.Struct {
			field, _ = c.own.Type().FieldByName(name)
		}
		if len(field.Index) != 1 || !field.IsExported() {
			return fmt.Errorf("ForProxies is given %q, which is not an exported field of %s", name, c.own.Type())
		}
		c.shown[field.Index[0]] = true
	}
	return nil
}

func (p *parameter) isShown() bool {
	shown := p.config.shown
	return shown != nil && (len(shown) == 0 || shown[p.path[0].index])
}

// Shown returns the tuning that gives proxies a character's values of the parameters that plugins show them.
func (k *Kind) Shown(t *Tuning) *Tuning {
	if t.Count == 0 {
		return t
	}
	cached := k.cached(t)
	if cached.shown != nil {
		return cached.shown
	}
	shown := new(Tuning)
	for i, id := range t.ids() {
		if p := k.parameters.byID[id]; p != nil && p.isShown() {
			shown.put(id, t.Values[i])
		}
	}
	// A shown parameter can also follow a hidden parameter, as a default or through a group.
	for cached.shown = shown; ; {
		values, _ := k.ValuesUnder(shown)
		wanted := func(p *parameter) entry { return p.get(cached.values.valueOf(p.config)) }
		wrong := slices.IndexFunc(k.parameters.list, func(p *parameter) bool {
			_, hasEntry := shown.get(p.id)
			return p.isShown() && !hasEntry && wanted(p).isSet && wanted(p) != p.get(values.valueOf(p.config))
		})
		if wrong < 0 || !shown.put(k.parameters.list[wrong].id, wanted(k.parameters.list[wrong]).value) {
			return shown
		}
	}
}

// pageSize is how many parameters a Page holds.
const pageSize = 8

// Page is a replicated component with a part of the Tuning that proxies are shown. A
// character has only the pages that it fills, so most characters send nothing.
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
	Store  *mover.Store
	KindOf func(e ecs.Entity) *Kind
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
		kind := p.KindOf(e)
		if kind == nil {
			return
		}
		if sent, t := p.Read(e), kind.Shown(t); sent.Count != t.Count || sent.IDs != t.IDs || sent.Values != t.Values {
			p.stale = append(p.stale, e)
		}
	})
	for _, e := range p.stale {
		p.Set(e, p.KindOf(e).Shown(ecs.Get[Tuning](app, e)))
	}
}

// Set gives an entity the pages of a tuning, and removes any others.
func (p *Pages) Set(e ecs.Entity, t *Tuning) {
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
