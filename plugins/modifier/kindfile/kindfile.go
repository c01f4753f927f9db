package kindfile

import (
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/internal/files/strictjson"
	"github.com/surefoot-go/surefoot/plugins/modifier"
)

// These are package modifier's limits, checked here to name the line.
const (
	maxKinds     = 2048
	maxLevels    = 31
	maxLimit     = 48
	maxScale     = 1000
	maxFallSpeed = 1e4
	// These are in seconds.
	minPeriod, maxPeriod = 0.01, 86400
)

type value = strictjson.Value

// Load reads the file at a path.
func Load(path string) (modifier.Kinds, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	kinds, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return kinds, nil
}

// Read returns a file's kinds in its order, as a plugin for the server and every
// client. Give them any Behave or Allow before listing it.
func Read(r io.Reader) (modifier.Kinds, error) {
	root, err := strictjson.Read(r, "the list of kinds")
	if err != nil {
		return nil, err
	}
	root = root.Called("the file")
	// The version goes first, because a later format's other keys would mislead.
	root.Members(func(key string, v value) {
		if _, known := v.NumberIn(1, 1); key == "version" && !known {
			v.Want("1")
		}
	})
	var kinds modifier.Kinds
	if _, ok := fileKeys.Read(root, "", &kinds)["kinds"]; !ok {
		root.Fail(`needs "kinds"`)
	}
	if root.Err() != nil {
		return nil, root.Err()
	}
	return kinds, nil
}

func ignore[T any](*T, value) {}

var fileKeys = strictjson.Keys[modifier.Kinds]{
	"version": ignore[modifier.Kinds],
	"$schema": ignore[modifier.Kinds],
	"game":    ignore[modifier.Kinds],
	"kinds":   readKinds,
}

func readKinds(kinds *modifier.Kinds, list value) {
	numbers := map[string]int{}
	list.Each("kind", func(entry value) {
		// The name goes first, so that every message about the entry can give it.
		var kind modifier.Kind
		entry.Members(func(key string, v value) {
			if key == "name" {
				kind.Name = readName(v.Called(entry.Name() + `: "name"`))
			}
		})
		if kind.Name == "" {
			entry.Fail(`needs "name"`)
		}
		entry = entry.Called(fmt.Sprintf("%s (%q)", entry.Name(), kind.Name))
		if earlier := numbers[kind.Name]; earlier != 0 {
			entry.Fail("has the name of kind %d", earlier)
		}
		if len(*kinds) == maxKinds {
			entry.Fail("is over the limit of %d", maxKinds)
		}
		kindKeys.Read(entry, entry.Name()+": ", &kind)
		if kind.Levels == nil {
			kind.Levels = []modifier.Level{{}}
		}
		*kinds = append(*kinds, kind)
		numbers[kind.Name] = len(*kinds)
	})
}

func readPeriod(v value) time.Duration {
	seconds, ok := v.NumberIn(minPeriod, maxPeriod)
	if !ok {
		v.Want("a number of seconds from %g to %d", minPeriod, maxPeriod)
	}
	return time.Duration(math.Round(seconds * float64(time.Second)))
}

func readName(v value) string {
	const longest = 100
	name, _ := v.Text()
	name = strings.TrimSpace(name)
	if name == "" || len(name) > longest || name != strictjson.Printable(name) || strings.ContainsRune(name, '\ufffd') {
		v.Want("a name of 1 to %d bytes of printable UTF-8", longest)
	}
	return name
}

func readTags(list value) (tags []string) {
	list.Each(list.Name()+": tag", func(v value) { tags = append(tags, readName(v)) })
	return tags
}

// choice returns the place of a value among some names.
func choice(v value, names ...string) int { return slices.Index(names, v.OneOf(names...)) }

func wholeNumber(v value, low, high int) int {
	x, ok := v.NumberIn(float64(low), float64(high))
	if !ok || x != math.Trunc(x) {
		v.Want("a whole number from %d to %d", low, high)
	}
	return int(x)
}

var kindKeys = strictjson.Keys[modifier.Kind]{
	"name":           ignore[modifier.Kind],
	"game":           ignore[modifier.Kind],
	"levels":         readLevels,
	"only_sprinting": func(k *modifier.Kind, v value) { k.OnlySprinting = v.Bool() },
	"tags":           func(k *modifier.Kind, v value) { k.Tags = readTags(v) },
	"immune":         func(k *modifier.Kind, v value) { k.Immune = readTags(v) },
	"limit":          func(k *modifier.Kind, v value) { k.Limit = wholeNumber(v, 1, maxLimit) },
	"priority":       func(k *modifier.Kind, v value) { k.Priority = wholeNumber(v, -1e6, 1e6) },
	"period":         func(k *modifier.Kind, v value) { k.Period = readPeriod(v) },
	"resolve": func(k *modifier.Kind, v value) {
		k.Resolve = modifier.Resolve(choice(v, "max", "min", "sum", "average", "multiply"))
	},
}

func readLevels(kind *modifier.Kind, list value) {
	list.Each(strings.TrimSuffix(list.Name(), `"levels"`)+"level", func(entry value) {
		if len(kind.Levels) == maxLevels {
			entry.Fail("is over the limit of %d", maxLevels)
		}
		var level modifier.Level
		levelKeys.Read(entry, entry.Name()+": ", &level)
		kind.Levels = append(kind.Levels, level)
	})
	if len(kind.Levels) == 0 {
		list.Want("1 to %d levels", maxLevels)
	}
}

func scale(v value) *float64 { return new(v.Number(0, maxScale)) }

var levelKeys = strictjson.Keys[modifier.Level]{
	"speed":            func(l *modifier.Level, v value) { l.Speed = scale(v) },
	"acceleration":     func(l *modifier.Level, v value) { l.Acceleration = scale(v) },
	"braking":          func(l *modifier.Level, v value) { l.Braking = scale(v) },
	"friction":         func(l *modifier.Level, v value) { l.Friction = scale(v) },
	"braking_friction": func(l *modifier.Level, v value) { l.BrakingFriction = scale(v) },
	"air_control":      func(l *modifier.Level, v value) { l.AirControl = scale(v) },
	"gravity":          func(l *modifier.Level, v value) { l.Gravity = new(v.Number(-maxScale, maxScale)) },
	"gravity_curve":    readCurve,
	"scales_forced":    func(l *modifier.Level, v value) { l.ScalesForced = v.Bool() },
	"root":             func(l *modifier.Level, v value) { l.Root = v.Bool() },
	"no_jump":          func(l *modifier.Level, v value) { l.NoJump = v.Bool() },
	"no_turn":          func(l *modifier.Level, v value) { l.NoTurn = v.Bool() },
	"no_abilities":     func(l *modifier.Level, v value) { l.NoAbilities = v.Bool() },
	"stop_vertical": func(l *modifier.Level, v value) {
		l.StopVertical = modifier.StopVertical(choice(v, "never", "always", "if_falling", "if_rising"))
	},
}

var pointKeys = strictjson.Keys[modifier.GravityPoint]{
	"fall_speed": func(p *modifier.GravityPoint, v value) { p.FallSpeed = v.Number(-maxFallSpeed, maxFallSpeed) },
	"scale":      func(p *modifier.GravityPoint, v value) { p.Scale = v.Number(-maxScale, maxScale) },
}

func readCurve(level *modifier.Level, list value) {
	list.Each(list.Name()+": point", func(entry value) {
		var point modifier.GravityPoint
		given := pointKeys.Read(entry, entry.Name()+": ", &point)
		fallSpeed, hasSpeed := given["fall_speed"]
		_, hasScale := given["scale"]
		switch n := len(level.GravityCurve); {
		case !hasSpeed || !hasScale:
			entry.Fail(`needs "fall_speed" and "scale"`)
		case n > 0 && point.FallSpeed <= level.GravityCurve[n-1].FallSpeed:
			fallSpeed.Want("more than that of the point before")
		}
		level.GravityCurve = append(level.GravityCurve, point)
	})
}
