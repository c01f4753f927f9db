package kinds

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/surefoot-go/surefoot/ecs"
)

// member is one of a kind's plugins.
type member struct {
	name string
	// plugin is the kind's value, before it is completed, and built is the value that the app built.
	plugin, built ecs.Plugin
	// group names the ecs.Group that gave the value, if any did.
	group string
}

// members are a kind's plugins.
type members struct {
	// inOrder has each group ahead of the plugins that it gives.
	inOrder []*member
	byName  map[string]*member
	// conflict says that a group gives another value of a plugin that is listed beside it.
	conflict error
}

func (m *members) names() []string { return slices.Sorted(maps.Keys(m.byName)) }

// chooser decides which plugins a kind has, and which value of each. The first of these counts:
//
//  1. the value that the kind lists, itself or in a group
//  2. the value that the app lists, itself or in a group
//  3. a value that one of the kind's plugins includes, and of those the first that is not zero
//  4. for a plugin with a Config, the value that one of the kind's plugins requires
//  5. the value that the app built
type chooser struct {
	set   *Set
	built map[string]ecs.Built
	// listed are the plugins that the app lists.
	listed members
	// appWide marks the plugins that the app would have without its kinds.
	appWide map[string]bool
}

func newChooser(s *Set) *chooser {
	c := &chooser{set: s, built: map[string]ecs.Built{}, appWide: map[string]bool{}}
	var listed []ecs.Plugin
	for _, built := range s.app.Plugins() {
		c.built[built.Name] = built
		if built.Listed {
			listed = append(listed, built.Plugin)
		}
	}
	c.add(&c.listed, "", listed...)
	c.markAppWide(listed)
	return c
}

func (c *chooser) markAppWide(plugins []ecs.Plugin) {
	for _, plugin := range plugins {
		name := ecs.NameOf(plugin)
		if c.appWide[name] || slices.ContainsFunc(c.set.specs, func(k listedKind) bool { return k.plugin == name }) {
			continue
		}
		c.appWide[name] = true
		c.markAppWide(c.built[name].Included)
		if group, ok := plugin.(ecs.Group); ok {
			c.markAppWide(group.Plugins())
		}
	}
}

// forApp returns the members of the default kind, which has every plugin.
func (c *chooser) forApp() members {
	all := members{slices.Clone(c.listed.inOrder), maps.Clone(c.listed.byName), nil}
	for _, config := range c.set.configs {
		// A fallback that changes nothing must not part a plugin from the group that tunes it.
		if config.fallback != nil && !c.appWide[config.plugin] && !same(valueOf(config.fallback), valueOf(c.built[config.plugin].Plugin), 0) {
			c.add(&all, "", config.fallback)
		}
	}
	for _, built := range c.set.app.Plugins() {
		c.add(&all, "", built.Plugin)
	}
	all.conflict = c.listed.conflict
	return all
}

func (c *chooser) forKind(spec Spec) members {
	movement := c.set.movement(spec.Settings)
	if spec.Settings == nil {
		movement = c.built[ecs.NameOf(movement)].Plugin
	}
	var own members
	c.add(&own, "", append(slices.Clip(spec.Plugins), movement)...)
	listedConflict := own.conflict
	for needed := c.needs(&own); len(needed) > 0; needed = c.needs(&own) {
		c.add(&own, "", needed...)
	}
	own.conflict = listedConflict // a plugin that is only needed gives way
	return own
}

// add adds the plugins that a list lacks, and then the plugins of any groups among them.
func (c *chooser) add(list *members, group string, plugins ...ecs.Plugin) {
	if list.byName == nil {
		list.byName = map[string]*member{}
	}
	first := len(list.inOrder)
	for _, plugin := range plugins {
		name := ecs.NameOf(plugin)
		if known := list.byName[name]; known != nil && group != "" && !same(valueOf(known.plugin), valueOf(plugin), 0) {
			list.conflict = fmt.Errorf("two different plugins are named %s, and one comes from %s", name, group)
		} else if known == nil && name != "" {
			list.byName[name] = &member{name, plugin, c.built[name].Plugin, group}
			list.inOrder = append(list.inOrder, list.byName[name])
		}
	}
	for _, m := range list.inOrder[first:] {
		if group, ok := m.plugin.(ecs.Group); ok {
			c.add(list, m.name, group.Plugins()...)
		}
	}
}

// needs returns a value for each plugin that a list lacks, and that its members need, however indirectly.
func (c *chooser) needs(list *members) (needed []ecs.Plugin) {
	var names []string
	for _, m := range list.inOrder {
		names = append(names, m.name)
	}
	included, required := map[string]ecs.Plugin{}, map[string]ecs.Plugin{}
	for i := 0; i < len(names); i++ {
		built := c.built[names[i]]
		for j, plugin := range slices.Concat(built.Included, built.Required) {
			name := ecs.NameOf(plugin)
			if !slices.Contains(names, name) && c.built[name].Plugin != nil {
				names = append(names, name)
			}
			if j >= len(built.Included) {
				required[name] = plugin
			} else if included[name] == nil || isZero(included[name]) {
				included[name] = plugin
			}
		}
	}
	for _, name := range names[len(list.inOrder):] {
		switch own := included[name]; {
		case c.listed.byName[name] != nil:
			needed = append(needed, c.listed.byName[name].plugin)
		// A zero value asks for no parameters, so a plugin that has one value for the whole app serves it.
		case own != nil && (c.set.byPlugin[name] != nil || !isZero(own) || !c.appWide[name]):
			needed = append(needed, own)
		case own == nil && c.set.byPlugin[name] != nil && !c.appWide[name]:
			needed = append(needed, required[name])
		default:
			needed = append(needed, c.built[name].Plugin)
		}
	}
	return needed
}

func isZero(plugin ecs.Plugin) bool { return reflect.Indirect(reflect.ValueOf(plugin)).IsZero() }
