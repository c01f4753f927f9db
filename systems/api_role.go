package systems

import "github.com/surefoot-go/surefoot/ecs"

// ServerOf returns the app's Server, or nil on a client. A plugin may ask in its
// Build, to add what only a server needs, but calls no method until the app has started.
func ServerOf(app *ecs.App) *Server { return roleOf(app, ecs.Resource[core](app).server) }

// ClientOf returns the app's Client, or nil on a server. Ask as for ServerOf.
func ClientOf(app *ecs.App) *Client { return roleOf(app, ecs.Resource[core](app).client) }

// roleOf finds a role whose name puts it after the plugin that is being built.
func roleOf[T interface {
	comparable
	ecs.Plugin
}](app *ecs.App, built T) T {
	var none T
	if built != none || ecs.Resource[core](app).started {
		return built
	}
	listed, _ := ecs.Listed[T](app)
	return listed
}
