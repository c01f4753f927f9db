package tiled

import (
	"fmt"
	"maps"
	"slices"

	"github.com/surefoot-go/surefoot/collision/scene"
)

// class is one of a project's classes.
type class struct {
	useAs   []string
	members properties

	// defaults are its members' values, once begun is set. cost is what reading them spent, nested classes included.
	defaults scene.Properties
	cost     int
	begun    bool
}

// defaults returns the properties that a class gives to something, in a use such as "object".
func (l *loader) defaults(name, use string) (_ scene.Properties, err error) {
	if name == "" {
		return nil, nil
	}
	if l.classes == nil {
		if err := l.readClasses(); err != nil {
			return nil, err
		}
	}
	c := l.classes[name]
	if c == nil || len(c.useAs) > 0 && !slices.Contains(c.useAs, use) {
		return nil, nil
	}
	if c.begun { // a class that holds itself has no defaults yet, which ends the cycle
		return c.defaults, l.Spend(c.cost)
	}
	c.begun = true
	before := l.Spent()
	if c.defaults, err = l.properties(nil, c.members); err != nil {
		return nil, fmt.Errorf("class %.80q: %w", name, err)
	}
	c.cost = l.Spent() - before + len(c.members)
	return c.defaults, nil
}

// classProperties returns a list of properties over the defaults of a class.
func (l *loader) classProperties(class, use string, list properties) (scene.Properties, error) {
	defaults, err := l.defaults(class, use)
	if err != nil {
		return nil, err
	}
	return l.properties(defaults, list)
}

// overlay returns some properties over others, member by member. It changes neither.
func overlay(under, over scene.Properties) scene.Properties {
	if len(under) == 0 {
		return over
	} else if len(over) == 0 {
		return under
	}
	all := maps.Clone(under)
	for name, value := range over {
		if value.Fields != nil {
			value.Fields = overlay(under[name].Fields, value.Fields)
		}
		all[name] = value
	}
	return all
}
