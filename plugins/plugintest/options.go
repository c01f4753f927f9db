package plugintest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Option changes what Check plays.
type Option func(*config)

// Action does something to the character under test, drawing on a seeded source.
type Action func(app *ecs.App, character ecs.Entity, random *rand.Rand) error

type config struct {
	// kind is the kind of the character under test.
	kind              string
	plugins           []ecs.Plugin
	level             *collision.Level
	spawn             mgl64.Vec3
	seed              uint64
	length            time.Duration
	others            int
	onServer, onOwner []Action
	err               error
}

// With adds plugins that the plugin under test needs, or should work beside. They are held to the same rules.
func With(plugins ...ecs.Plugin) Option {
	return func(c *config) { c.plugins = append(c.plugins, plugins...) }
}

// Level sets the level, and where the character starts and is now and then sent
// back to. The default is a yard with a step, a wall, a low roof and a platform.
// With a nil level it sets the place alone, for a systems.Movement given to With.
func Level(level *collision.Level, spawn mgl64.Vec3) Option {
	return func(c *config) { c.level, c.spawn = level, spawn }
}

// Seed chooses the input, the actions and the links' faults. Default 1.
func Seed(seed uint64) Option { return func(c *config) { c.seed = seed } }

// Length sets the simulated time of each match. Default 6 s.
func Length(length time.Duration) Option { return func(c *config) { c.length = length } }

// Among has so many other characters, up to 64, run about the character under test. The server plays
// them with the same plugins, kind and generated input.
func Among(others int) Option { return func(c *config) { c.others = others } }

// OnServer adds things that the server's game does, such as applying an effect.
// About three times a second, one of them is chosen and run.
func OnServer(actions ...Action) Option {
	return func(c *config) { c.onServer = append(c.onServer, c.present("OnServer", actions)...) }
}

// OnOwner adds actions that run before each of the owner's frames, after its
// input has been generated. They steer it to where chance would seldom go.
func OnOwner(actions ...Action) Option {
	return func(c *config) { c.onOwner = append(c.onOwner, c.present("OnOwner", actions)...) }
}

func (c *config) present(option string, actions []Action) []Action {
	if slices.ContainsFunc(actions, func(a Action) bool { return a == nil }) {
		c.err = fmt.Errorf("%s was given a nil action", option)
	}
	return actions
}

// Fresh stands for a plugin that needs a new value in each app. Pass it to
// Check or With in place of that plugin.
func Fresh(construct func() ecs.Plugin) ecs.Plugin { return fresh(construct) }

type fresh func() ecs.Plugin

func (fresh) Build(*ecs.App) error {
	return errors.New("plugintest.Fresh takes a function, and is for Check and With alone")
}

func configure(plugin ecs.Plugin, options []Option) (*config, error) {
	if plugin == nil {
		return nil, errors.New("the plugin is nil")
	}
	c := &config{plugins: []ecs.Plugin{plugin}, seed: 1, length: 6 * time.Second}
	for _, option := range options {
		option(c)
	}
	if c.length < time.Second || c.length > time.Hour {
		return nil, fmt.Errorf("the Length is %v, want 1s to 1h", c.length)
	}
	if c.others < 0 || c.others > 64 {
		return nil, fmt.Errorf("Among was given %d, want 0 to 64", c.others)
	}
	return c, c.err
}

// appPlugins returns the plugins of one more app.
func (c *config) appPlugins() []ecs.Plugin {
	plugins, hasMovement := slices.Clone(c.plugins), false
	for i, plugin := range plugins {
		if construct, ok := plugin.(fresh); ok && construct != nil {
			plugins[i] = construct()
		}
		if movement, ok := plugins[i].(*systems.Movement); ok && movement != nil {
			plugins[i] = *movement
		}
		if movement, ok := plugins[i].(systems.Movement); ok {
			plugins[i], hasMovement = c.withLevel(movement), true
		}
	}
	if !hasMovement {
		plugins = append(plugins, c.withLevel(systems.Movement{}))
	}
	return plugins
}

func (c *config) withLevel(movement systems.Movement) systems.Movement {
	if c.level != nil {
		movement.Level = c.level
	} else if movement.Level == nil {
		movement.Level = yard()
	}
	return movement
}
