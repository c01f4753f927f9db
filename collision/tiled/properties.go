package tiled

import (
	"fmt"
	"strconv"

	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/internal/files/load"
)

type property struct {
	Name  string `xml:"name,attr"`
	Type  string `xml:"type,attr"`
	Value any    `xml:"-"`
	// PropertyType names the class of a property that has members.
	PropertyType string `xml:"propertytype,attr"`

	// In XML, text with a line break is the element's content.
	Attribute *string    `xml:"value,attr" json:"-"`
	Default   *string    `xml:"default,attr" json:"-"` // in a file of object types
	Content   string     `xml:",chardata" json:"-"`
	Members   []property `xml:"properties>property" json:"-"`
	Items     []property `xml:"item" json:"-"`
}

// properties returns a list of them over some that are inherited, which it does not change.
func (l *loader) properties(inherited scene.Properties, list properties) (scene.Properties, error) {
	if len(list) == 0 {
		return inherited, nil
	}
	if err := l.Spend(len(inherited)); err != nil {
		return nil, err
	}
	own := scene.Properties{}
	for i := range list {
		p := &list[i]
		value, err := l.value(p)
		if err != nil {
			return nil, fmt.Errorf("property %.80q: %w", p.Name, err)
		}
		if p.Type == "object" && value.Number == 0 {
			value = scene.Value{} // it refers to nothing
		}
		if p.Type == "class" {
			defaults, err := l.defaults(p.PropertyType, "property")
			if err != nil {
				return nil, err
			}
			// What the owner's class says of a member beats the member's own class.
			value.Fields = overlay(overlay(defaults, inherited[p.Name].Fields), value.Fields)
		}
		own[p.Name] = value
	}
	return overlay(inherited, own), nil
}

func (l *loader) value(p *property) (v scene.Value, err error) {
	if p.Value != nil {
		return fromJSON(p.Type, p.Value), nil
	}
	if v.Text = p.Content; p.Attribute != nil {
		v.Text = *p.Attribute
	}
	switch p.Type {
	case "class":
		v.Text = ""
		v.Fields, err = l.properties(scene.Properties{}, p.Members)
		return v, err
	case "list":
		v = scene.Value{Items: make([]scene.Value, len(p.Items))}
		for i := 0; i < len(p.Items) && err == nil; i++ {
			v.Items[i], err = l.value(&p.Items[i])
		}
		return v, err
	case "bool":
		v.Bool, err = strconv.ParseBool(v.Text)
	case "int", "float", "object":
		v.Number, err = strconv.ParseFloat(v.Text, 64)
	default:
		return v, nil
	}
	if err != nil && v.Text != "" {
		return v, fmt.Errorf("%.40q is no %s", v.Text, p.Type)
	}
	if p.Type == "bool" {
		return load.Value(v.Bool), nil
	}
	return load.Value(v.Number), nil
}

// fromJSON unwraps the items of a list, each of which has its type beside its value.
func fromJSON(kind string, value any) scene.Value {
	items, isList := value.([]any)
	if kind != "list" || !isList {
		return load.Value(value)
	}
	v := scene.Value{Items: make([]scene.Value, len(items))}
	for i, item := range items {
		typed, _ := item.(map[string]any)
		kind, _ := typed["type"].(string)
		v.Items[i] = fromJSON(kind, typed["value"])
	}
	return v
}
