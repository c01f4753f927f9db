package kinds

import (
	"fmt"
	"hash/fnv"
	"reflect"
	"slices"
	"sort"
	"strings"
)

// firstLocal is the lowest id of a parameter that only one end may have.
const firstLocal = 1 << 15

// parameter is one number or bool among a plugin's exported fields.
type parameter struct {
	config *Config
	// id names it on the wire.
	id uint16
	// name names it in saves and errors, as in Go: "sprint.Plugin.Levels[1].Speed".
	name string
	// path leads to it from the plugin's value. A pointer takes no step.
	path []step
	// isLocal says that it is within a field tagged `net:"-"`, which the handshake does not compare.
	isLocal bool
}

// step is a map's key if that is valid, and otherwise the index of a field or an element.
type step struct {
	index int
	key   reflect.Value
}

// parameters are all that can be tuned in one kind.
type parameters struct {
	list     []*parameter
	byID     map[uint16]*parameter
	byName   map[string]*parameter
	byConfig map[*Config][]*parameter
	// tooMany marks the plugins for which the ids ran out.
	tooMany map[*Config]bool
}

// numberParameters numbers the parameters that both ends share by their order. A local
// parameter goes by a hash of its name, since the other end may have other plugins.
func numberParameters(k *Kind) parameters {
	all := parameters{byID: map[uint16]*parameter{}, byName: map[string]*parameter{}, byConfig: map[*Config][]*parameter{}, tooMany: map[*Config]bool{}}
	var configs []*Config
	found, sharedOfType := map[*Config][]*parameter{}, map[reflect.Type]int{}
	for _, name := range k.members.names() {
		if c := k.set.byPlugin[name]; c != nil {
			configs, found[c] = append(configs, c), appendParameters(nil, &parameter{config: c, name: name}, k.Values.valueOf(c))
			for _, p := range found[c] {
				if !p.isLocal {
					sharedOfType[c.own.Type()]++
				}
			}
		}
	}
	// If the ids run out, they do so for the plugins that have the most parameters.
	sort.SliceStable(configs, func(i, j int) bool { return sharedOfType[configs[i].own.Type()] < sharedOfType[configs[j].own.Type()] })
	var shared, local uint16
	for _, c := range configs {
		for _, p := range found[c] {
			switch {
			case p.isLocal && local < firstLocal:
				local++
				digest := fnv.New32a()
				digest.Write([]byte(p.name))
				for p.id = uint16(digest.Sum32()) | firstLocal; all.byID[p.id] != nil; {
					p.id = (p.id + 1) | firstLocal
				}
			case !p.isLocal && shared < firstLocal:
				p.id = shared
				shared++
			default:
				all.tooMany[c] = true
				continue
			}
			all.list, all.byConfig[c] = append(all.list, p), append(all.byConfig[c], p)
			all.byID[p.id], all.byName[p.name] = p, p
		}
	}
	return all
}

func (all *parameters) sharedNames() string {
	var names []string
	for _, p := range all.list {
		if !p.isLocal {
			names = append(names, p.name)
		}
	}
	return strings.Join(names, " ")
}

func appendParameters(list []*parameter, at *parameter, v reflect.Value) []*parameter {
	within := func(next step, name string) *parameter {
		return &parameter{config: at.config, name: at.name + name, path: append(slices.Clip(at.path), next), isLocal: at.isLocal}
	}
	switch kind := v.Kind(); {
	case len(at.path) > maxDepth:
	case isScalar(kind) || kind == reflect.Pointer && isScalar(v.Type().Elem().Kind()):
		return append(list, at)
	case kind == reflect.Pointer && !v.IsNil() && isPlain(v.Type()):
		return appendParameters(list, at, v.Elem())
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				inner := within(step{index: field.Index[0]}, "."+field.Name)
				inner.isLocal = inner.isLocal || field.Tag.Get("net") == "-"
				list = appendParameters(list, inner, value)
			}
		}
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range v.Len() {
			list = appendParameters(list, within(step{index: i}, fmt.Sprintf("[%d]", i)), v.Index(i))
		}
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		for _, key := range sortedKeys(v) {
			list = appendParameters(list, within(step{key: key}, fmt.Sprintf("[%q]", key)), v.MapIndex(key))
		}
	}
	return list
}

func sortedKeys(m reflect.Value) []reflect.Value {
	keys := m.MapKeys()
	sort.SliceStable(keys, func(i, j int) bool { return keys[i].String() < keys[j].String() })
	return keys
}

// in takes the step. The result is invalid if v lacks the element.
func (s step) in(v reflect.Value) reflect.Value {
	switch v = reflect.Indirect(v); {
	case !v.IsValid():
	case s.key.IsValid():
		return v.MapIndex(s.key)
	case v.Kind() == reflect.Struct:
		return v.Field(s.index)
	case s.index < v.Len():
		return v.Index(s.index)
	}
	return reflect.Value{}
}

// field returns the plugin's own field that holds the parameter, or the whole plugin if that is no struct.
func (p *parameter) field(plugin reflect.Value) reflect.Value {
	if plugin.Kind() != reflect.Struct {
		return plugin
	}
	return plugin.Field(p.path[0].index)
}

// besides reports whether two parameters are within the same field of a plugin.
func (p *parameter) besides(other *parameter) bool {
	return p.config == other.config && (p.config.own.Kind() != reflect.Struct || p.path[0].index == other.path[0].index)
}

// entry is a parameter with a value.
type entry struct {
	*parameter
	value float64
	// isSet is false for a nil pointer.
	isSet bool
}

// get reads the parameter from a plugin's value.
func (p *parameter) get(v reflect.Value) entry {
	for _, next := range p.path {
		v = next.in(v)
	}
	switch v = reflect.Indirect(v); {
	case !v.IsValid():
		return entry{parameter: p}
	case v.CanFloat():
		return entry{p, v.Float(), true}
	case v.CanInt():
		return entry{p, float64(v.Int()), true}
	case v.CanUint():
		return entry{p, float64(v.Uint()), true}
	case v.Bool():
		return entry{p, 1, true}
	}
	return entry{p, 0, true}
}

// set writes the parameter to an addressable plugin, and reports whether the plugin has a place for it.
func (p *parameter) set(plugin reflect.Value, value float64) bool {
	return setAt(plugin, p.path, value)
}

func setAt(v reflect.Value, path []step, value float64) bool {
	if len(path) > 0 {
		inner := path[0].in(v)
		if !inner.IsValid() || !path[0].key.IsValid() {
			return inner.IsValid() && setAt(inner, path[1:], value)
		}
		inner = addressable(inner)
		fits := setAt(inner, path[1:], value)
		v.SetMapIndex(path[0].key, inner)
		return fits
	}
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch {
	case v.CanFloat():
		v.SetFloat(value)
	case v.CanInt():
		v.SetInt(int64(value))
	case v.CanUint():
		v.SetUint(uint64(value))
	default:
		v.SetBool(value != 0)
	}
	return true
}
