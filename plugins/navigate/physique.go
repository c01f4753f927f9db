package navigate

import (
	"cmp"
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/systems"
)

// physique is the part of a kind's settings and plugins that its mesh depends on.
type physique struct {
	settings components.Settings
	// climbing is nil for a kind that cannot climb ladders.
	climbing *ladder.Plugin
	// lane is how far a side-scroller's plane is from Options.PlaneAt.
	lane float64
}

func (p *physique) equals(other *physique) bool {
	switch {
	case p.settings != other.settings || p.lane != other.lane:
		return false
	case p.climbing == nil || other.climbing == nil:
		return p.climbing == other.climbing
	}
	return p.climbing.ZoneTag == other.climbing.ZoneTag && slices.Equal(p.climbing.Ladders, other.climbing.Ladders)
}

// shapeOf clears the settings that have no bearing on where a character can go, so that more kinds share a mesh.
func shapeOf(s components.Settings) components.Settings {
	s.Blocks, s.Standable, s.Layers, s.Mass = false, false, 0, 0
	s.Facing, s.TurnRate, s.IdleTurnRate = components.FollowView, components.DefaultSettings().TurnRate, 0
	return s
}

// physiquesOf returns the physique of each of an app's kinds, by name.
func physiquesOf(app *ecs.App) map[string]physique {
	usual, built := new(components.DefaultSettings()), app.Plugins()
	var all []ecs.Plugin
	for _, b := range built {
		if movement := as[systems.Movement](b.Plugin); movement != nil {
			usual = cmp.Or(movement.Settings, usual)
		}
		all = append(all, b.Plugin)
	}
	kinds := map[string]physique{"": {settings: shapeOf(*usual), climbing: ladderAmong(all, built)}}
	for _, plugin := range all {
		if kind := as[systems.Kind](plugin); kind != nil {
			kinds[kind.Name] = physique{settings: shapeOf(*cmp.Or(kind.Settings, usual)), climbing: ladderAmong(kind.Plugins, built)}
		}
	}
	return kinds
}

// ladderAmong returns the ladder.Plugin that is among some plugins or those that they bring, or nil.
func ladderAmong(plugins []ecs.Plugin, built []ecs.Built) *ladder.Plugin {
	queue, visited := slices.Clone(plugins), map[string]bool{}
	for i := 0; i < len(queue); i++ {
		if found := as[ladder.Plugin](queue[i]); found != nil {
			return found
		}
		name := ecs.NameOf(queue[i])
		if visited[name] {
			continue
		}
		visited[name] = true
		if group, isGroup := queue[i].(ecs.Group); isGroup {
			queue = append(queue, group.Plugins()...)
		}
		if at := slices.IndexFunc(built, func(b ecs.Built) bool { return b.Name == name }); at >= 0 {
			queue = slices.Concat(queue, built[at].Included, built[at].Required)
		}
	}
	return nil
}

// as returns a plugin that is a P or points to one, or nil.
func as[P any](plugin ecs.Plugin) *P {
	if value, is := plugin.(P); is {
		return &value
	}
	pointer, _ := any(plugin).(*P)
	return pointer
}
