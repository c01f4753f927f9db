package navigate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/nav"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/systems"
)

// mesh is the navigation mesh of all characters with one physique.
type mesh struct {
	*nav.Mesh
	*nav.Query
	physique physique
	// err is why the mesh could not be baked. It is kept so that the bake is not tried in every frame.
	err error
	// retired says that another level is in play.
	retired bool
}

// meshes are the meshes of the level in play.
type meshes struct {
	app    *ecs.App
	config *Plugin
	level  *collision.Level
	// name and hash tell a new level from a new copy of the same level.
	name    string
	hash    uint64
	kinds   map[string]physique
	all     []*mesh
	changes changes
	// turn is the index of the mesh that has the budget for rebaking.
	turn int
}

func (m *meshes) start(app *ecs.App, config *Plugin, level *collision.Level) error {
	*m = meshes{app: app, config: config, level: level, hash: level.Hash(), kinds: physiquesOf(app), changes: newChanges()}
	for i, ready := range config.Meshes {
		settings, known := shapeOf(ready.Settings()), len(m.all)
		for _, kind := range m.kinds {
			if kind.settings == settings && !slices.ContainsFunc(m.all[known:], func(other *mesh) bool { return other.physique.equals(&kind) }) {
				own := ready.Clone()
				m.all = append(m.all, &mesh{Mesh: own, Query: own.NewQuery(), physique: kind})
			}
		}
		if len(m.all) == known {
			return fmt.Errorf("its Meshes[%d] was baked with Settings that no kind has", i)
		}
	}
	return m.bakeListed()
}

// bakeListed bakes the meshes of Plugin.Kinds.
func (m *meshes) bakeListed() (err error) {
	for _, name := range m.config.Kinds {
		if _, known := m.kinds[name]; !known {
			return fmt.Errorf("its Kinds have %q, which is not the name of a systems.Kind", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.kinds)) {
		if kind := m.kinds[name]; m.config.Kinds == nil || slices.Contains(m.config.Kinds, name) {
			err = cmp.Or(err, m.find(&kind).err)
		}
	}
	return err
}

// of returns a character's mesh.
func (m *meshes) of(e ecs.Entity) (*mesh, error) {
	own, state := ecs.Get[components.Settings](m.app, e), ecs.Get[components.Movement](m.app, e)
	if own == nil || state == nil {
		return nil, errors.New("it is no character")
	}
	wanted := m.kinds[systems.KindOf(m.app, e)]
	wanted.settings.Passes, wanted.settings.Plane = own.Passes, own.Plane
	capsule := &wanted.settings.Capsule
	capsule.Radius = grown(capsule.Radius, own.Capsule.Radius)
	capsule.Height = max(grown(capsule.Height, own.Capsule.Height), 2*capsule.Radius)
	wanted.lane = m.laneOf(own, state)
	found := m.find(&wanted)
	return found, found.err
}

// grown returns the size to bake for. A character that is larger than its kind gets a mesh of its own. Sizes go in steps, so that few are baked.
func grown(usual, own float64) float64 {
	const perMetre = 10
	if own <= usual {
		return usual
	}
	return math.Ceil(float64(own*perMetre)-1e-8) / perMetre
}

// laneOf returns a character's physique.lane. Lanes go in steps too.
func (m *meshes) laneOf(settings *components.Settings, state *components.Movement) float64 {
	const perMetre = 2
	if settings.Plane != components.SideScrolling {
		return 0
	}
	return math.Round((state.Position[2]-m.config.Options.PlaneAt)*perMetre) / perMetre
}

// find returns the mesh of a physique, which it bakes if there is none.
func (m *meshes) find(wanted *physique) *mesh {
	for _, known := range m.all {
		if known.physique.equals(wanted) {
			return known
		}
	}
	made := &mesh{physique: *wanted}
	m.all = append(m.all, made)
	if made.Mesh, made.err = nav.Bake(context.Background(), m.level.Indexed(), m.optionsOf(wanted)); made.err != nil {
		made.err = fmt.Errorf("baking a navigation mesh: %w", made.err)
		return made
	}
	made.Query = made.NewQuery()
	m.changes.retell(made.Mesh)
	made.Update(0)
	return made
}

func (m *meshes) optionsOf(p *physique) nav.Options {
	options := m.config.Options
	options.Settings, options.PlaneAt = p.settings, options.PlaneAt+p.lane
	if p.climbing == nil {
		options.NoLadders = true
		return options
	}
	options.LadderTag = cmp.Or(options.LadderTag, p.climbing.ZoneTag)
	options.Ladders = slices.Clone(options.Ladders)
	for _, l := range p.climbing.Ladders {
		if l.Level == m.name {
			options.Ladders = append(options.Ladders, zoneOf(l))
		}
	}
	return options
}

func zoneOf(l ladder.Ladder) collision.Zone {
	zone := collision.Zone{Position: l.Foot, Yaw: l.Yaw}
	zone.Position[1] += float64(l.Height / 2)
	zone.Size[0], zone.Size[1] = cmp.Or(l.Width, 1), l.Height
	return zone
}

// close ends the goroutines of the rebakes that are under way.
func (m *meshes) close() {
	for _, known := range m.all {
		if known.err == nil {
			known.Close()
		}
	}
}

// update follows the level in play, its switches and its scenery.
func (m *meshes) update(now collision.Moment) (err error) {
	if level := now.Level(); level != m.level {
		m.level = level
		if name, hash := systems.LevelName(m.app), level.Hash(); name != m.name || hash != m.hash {
			m.close()
			for _, old := range m.all {
				old.retired = true
			}
			m.name, m.hash, m.all, m.changes = name, hash, nil, newChanges()
			err = m.bakeListed()
		}
	}
	m.changes.tell(m.app, now, m.all)
	// The meshes take turns, so that their number does not multiply the budget.
	for range m.all {
		m.turn = (m.turn + 1) % len(m.all)
		if next := m.all[m.turn]; next.err == nil {
			if version := next.Version(); !next.Update(m.config.Rebake) || next.Version() != version {
				break
			}
		}
	}
	return err
}
