package tiled

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Up to Tiled 1.1, JSON has properties and tiles as objects, keyed by name and by ID. Later it has lists.

type properties []property

func (p *properties) UnmarshalJSON(text []byte) error {
	if !bytes.HasPrefix(text, []byte("{")) {
		return inner("properties", json.Unmarshal(text, (*[]property)(p)))
	}
	var byName map[string]any
	err := json.Unmarshal(text, &byName)
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		*p = append(*p, property{Name: name, Value: byName[name]})
	}
	return inner("properties", err)
}

type tiles []tile

func (t *tiles) UnmarshalJSON(text []byte) error {
	if !bytes.HasPrefix(text, []byte("{")) {
		return inner("tiles", json.Unmarshal(text, (*[]tile)(t)))
	}
	var byID map[int]tile
	err := json.Unmarshal(text, &byID)
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		one := byID[id]
		one.ID = id
		*t = append(*t, one)
	}
	return inner("tiles", err)
}

// inner words an error about a part of a file. Its offset is within that part, so it would give the wrong line.
func inner(part string, err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: unexpected %.40s in %.80q", part, wrong.Value, wrong.Field)
	}
	return err
}
