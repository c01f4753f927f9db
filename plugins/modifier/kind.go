package modifier

import (
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	maxLevels = 31
	// maxKinds is what a request and an icon can number.
	maxKinds = 2048
)

// Kind describes a modifier. It is a plugin, and is known by its name alone, so
// one value serves any number of apps. A systems.Kind can list its own version, and
// systems.Tune can change it: a character has the effect of its own version.
type Kind struct {
	Name string
	// Levels are level 1, level 2 and so on, up to 31.
	Levels []Level
	// Resolve makes one level of several instances. The default is Max.
	Resolve Resolve
	// OnlySprinting makes the scales count only while the character sprints.
	OnlySprinting bool
	// Behave returns the kind's own code. It is called once for each app, as a plugin's Build is, so it
	// can declare the state, events and senses that the code needs. All versions of a kind that have a
	// Behave must have the same function value.
	Behave func(app *ecs.App) Behaviour
	// Period is the time between an instance's calls of Behaviour.Tick, from 10 ms to a day.
	Period time.Duration
	// Allow returns the highest level that a character's owner may Ask for. With no Allow, the owner may
	// ask for no level. The server alone calls it, for every character before each tick's moves. It may
	// read anything, and must add or remove nothing.
	Allow func(app *ecs.App, e ecs.Entity) int

	// Tags are on each of the kind's instances, for Cleanse, Immune and OnApply.
	// Letter case does not matter, and an app has up to 128.
	Tags []string
	// Immune refuses new instances and holds that have any of these tags, while
	// the kind is on. Instances that the character already has stay.
	Immune []string
	// Limit is how many instances of the kind a character can have, holds aside. The default is 8. Adding
	// one more drops the weakest instance, which may be the new instance.
	Limit int
	// Priority decides what is dropped when a character's pool is full: the kind with the lowest priority. Among equal
	// priorities, a kind that roots, stuns or gives immunity stays, and then the stronger instance. Behaviours run in
	// order of rising priority and then of name, so the highest has the last word on input.
	Priority int

	// variant is set on the completed value of a kind of character, or of a tuning, that has its own.
	variant *kind
}

// Resolve is how the instances of a kind become one level. The result is capped
// at the kind's top level.
type Resolve uint8

// The ways to resolve. An average is rounded to the nearest level, halves up.
// Where instances have a Speed or Strength of their own, the strongest gives the
// scales: the instance that takes top speed furthest from normal, as a ratio.
const (
	Max Resolve = iota
	Min
	Sum
	Average
	// Multiply has the level of Max, and the product of all instances' scales.
	Multiply
)

// The built-in kinds. Each has its own name as a tag, and "buff" or "debuff".
var (
	Boost    = Kind{Name: "boost", Tags: []string{"boost", "buff"}, Levels: []Level{{Speed: new(1.5)}}}
	Haste    = Kind{Name: "haste", Tags: []string{"haste", "buff"}, Levels: []Level{{Speed: new(1.5)}}, OnlySprinting: true}
	Slow     = Kind{Name: "slow", Tags: []string{"slow", "debuff"}, Levels: []Level{{Speed: new(0.5)}}}
	Snare    = Kind{Name: "snare", Tags: []string{"snare", "slow", "debuff"}, Levels: []Level{{Speed: new(0.5)}}}
	SlowFall = Kind{Name: "slowfall", Tags: []string{"slowfall", "buff"}, Levels: []Level{{Gravity: new(0.1)}}}
	Root     = Kind{Name: "root", Tags: []string{"root", "control", "debuff"}, Levels: []Level{{Root: true}}}
	Stun     = Kind{Name: "stun", Tags: []string{"stun", "control", "debuff"}, Levels: []Level{{Root: true, NoTurn: true, NoAbilities: true}}}
)

func builtIn() []Kind { return []Kind{Boost, Haste, Slow, Snare, SlowFall, Root, Stun} }

// ID names a kind in events. It is the same in every app.
type ID uint32

// ID returns the kind's id, which follows from its name.
func (k Kind) ID() ID {
	digest := fnv.New32a()
	digest.Write([]byte(k.Name))
	return ID(digest.Sum32())
}

// Name returns the name of one of the app's kinds, or "".
func (id ID) Name(app *ecs.App) string {
	if k := ecs.Resource[registry](app).byID[id]; k != nil {
		return k.Name
	}
	return ""
}

// PluginName lets an app list many kinds.
func (k Kind) PluginName() string { return fmt.Sprintf("modifier.Kind(%s)", k.Name) }

// Build implements ecs.Plugin. It brings Plugin with it.
func (k Kind) Build(app *ecs.App) error {
	app.Include(Plugin{})
	systems.Provide(app, brought(k.Name))
	r := ecs.Resource[registry](app)
	config := systems.Config(app, k, r.complete).ForProxies("Resolve")
	systems.Tuning(app, struct{}{}) // Plugin has the handshake compare every kind
	if k.validate() != nil {
		return nil //nolint:nilerr // Config has reported it
	}
	if err := r.define(k, listed); err != nil {
		return err
	}
	r.byName[k.Name].config = &config
	r.byName[k.Name].buildBehaviour(app)
	return nil
}

func (k Kind) validate() error {
	switch {
	case k.Name == "":
		return errors.New("a kind of modifier has no Name")
	case len(k.Levels) == 0 || len(k.Levels) > maxLevels:
		return fmt.Errorf("modifier %q has %d Levels, want 1 to %d", k.Name, len(k.Levels), maxLevels)
	case k.Resolve > Multiply:
		return fmt.Errorf("modifier %q has the unknown Resolve %d", k.Name, k.Resolve)
	case k.Limit < 0 || k.Limit > maxPool:
		return fmt.Errorf("modifier %q has a Limit of %d, want 1 to %d, or 0 for %d", k.Name, k.Limit, maxPool, defaultLimit)
	case k.Period != 0 && (k.Period < minPeriod || k.Period > maxDuration):
		return fmt.Errorf("modifier %q has a Period of %v, want %v to %v", k.Name, k.Period, minPeriod, maxDuration)
	case slices.Contains(k.Tags, "") || slices.Contains(k.Immune, ""):
		return fmt.Errorf("modifier %q has an empty tag", k.Name)
	}
	for i := range k.Levels {
		if err := k.Levels[i].validate(); err != nil {
			return fmt.Errorf("modifier %q: Levels[%d].%w", k.Name, i, err)
		}
	}
	return nil
}
