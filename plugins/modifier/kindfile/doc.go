// Package kindfile reads kinds of modifier from a designer's JSON file.
//
//	{"kinds": [
//		{"name": "chill", "tags": ["slow"], "resolve": "multiply", "levels": [{"speed": 0.8}]},
//		{"name": "unstoppable", "immune": ["slow"]}
//	]}
//
// Keys are the fields of [modifier.Kind] and [modifier.Level] in snake case.
// docs/effects.md lists them.
package kindfile
