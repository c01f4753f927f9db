// Package kindfile reads kinds of modifier from a designer's JSON file.
//
//	{"kinds": [
//		{"name": "chill", "tags": ["slow"], "resolve": "multiply", "levels": [{"speed": 0.8}]},
//		{"name": "unstoppable", "immune": ["slow"]}
//	]}
//
// Keys are the fields of [modifier.Kind] and [modifier.Level] in snake case.
//
//   - the file: "kinds", "version" (1), "$schema", "game".
//   - a kind: "name", "levels" (by default one that does nothing), "resolve" ("max", "min", "sum",
//     "average", "multiply"), "only_sprinting", "tags", "immune", "limit", "priority", "period" (in seconds), "game".
//   - a level: "speed", "acceleration", "braking", "friction", "braking_friction", "gravity",
//     "air_control", "gravity_curve" (a list of "fall_speed" and "scale"), "scales_forced",
//     "stop_vertical" ("never", "always", "if_falling", "if_rising"), "root", "no_jump",
//     "no_turn", "no_abilities".
//
// "game" is for your own data, and is not read. Any other key is an error, which names the place:
// "line 2, column 27: kind 2 ("chill"): level 2: "speed" is -1, want a number from 0 to 1000".
package kindfile
