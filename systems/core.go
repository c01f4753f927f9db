package systems

import (
	"errors"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/spans"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
	"github.com/surefoot-go/surefoot/internal/state/kinds"
	"github.com/surefoot-go/surefoot/internal/state/structure"
)

// core holds the declarations of an app's plugins. Server and Client are both built on it.
type core struct {
	app *ecs.App
	// One of these is set. serving is a *Server: naming that type here would
	// link the whole server into every client, a tenth of a browser's download.
	serving ecs.Plugin
	client  *Client

	kinds *kinds.Set
	code  code
	// programs are by kind, once the app has started.
	programs []*program
	// pages is nil unless the app has Tunable.
	pages *kinds.Pages
	// catalog has the types of all kinds.
	catalog    *catalog.Catalog
	store      *mover.Store
	world      world.World
	teleported EventHandle[Teleported]
	spans      spans.Tracker
	// seats are the plugins' answers to where a passenger is drawn.
	seats []seatFunc
	// move is the Move of the goroutine that calls Update. It is nil until the app has started.
	move *Move

	started          bool
	onStart, onClose []func()
}

// coreOf returns the app's core. Plugins are built in order of name, so any
// of them may be the first to ask.
func coreOf(app *ecs.App) *core {
	c := ecs.Resource[core](app)
	if c.app != nil {
		return c
	}
	*c = core{app: app, kinds: ecs.Resource[kinds.Set](app), code: newCode(app), store: ecs.Resource[mover.Store](app)}
	c.catalog = ecs.Resource[catalog.Catalog](app)
	c.catalog.Compared = map[string]catalog.Comparison{}
	c.kinds.Start(app, c.catalog, func(settings *components.Settings) ecs.Plugin { return Movement{Settings: settings} })
	ecs.Resource[mover.Access[*Move]](app).Runner = (*Move).bound
	app.Include(Movement{})
	// The inner hook follows every plugin's own, which may still declare things.
	app.AtStart(func() error {
		app.AtStart(c.start)
		return nil
	})
	return c
}

// server returns nil on a client.
func (c *core) server() *Server {
	server, _ := c.serving.(*Server)
	return server
}

// declaring is coreOf for a declaration, which only a plugin can make.
func declaring(app *ecs.App, what string) *core {
	if plugin, _ := app.Building(); plugin == nil {
		panic("systems: " + what + " must be called from a plugin's Build")
	}
	return coreOf(app)
}

func (c *core) start() (err error) {
	if (c.server() == nil) == (c.client == nil) {
		return errors.New("an app needs exactly one of *systems.Server and *systems.Client; a Server with no Listener plays offline")
	}
	c.started = true
	if err := c.kinds.Compile(); err != nil {
		return err
	}
	if c.programs, err = c.code.programsFor(c.kinds.List); err != nil {
		return err
	}
	listRules(c.app, c.catalog)
	c.store.Start(ecs.Resource[structure.Editor](c.app), c.catalog)
	c.world.Use(ecs.Resource[world.Scenery](c.app))
	c.spans.Start(c.catalog.Events)
	c.move = newMove(c)
	c.store.Runner = c.move.runner
	for _, run := range c.onStart {
		run()
	}
	return nil
}

// whenStarted runs a function once every declared type has its index.
func (c *core) whenStarted(run func()) {
	if c.started {
		run()
	} else {
		c.onStart = append(c.onStart, run)
	}
}
