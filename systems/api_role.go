package systems

import "github.com/surefoot-go/surefoot/ecs"

// ServerOf returns the app's Server, or nil on a client. A plugin may ask in its
// Build, to add what only a server needs, but calls no method until the app has started.
func ServerOf(app *ecs.App) *Server {
	c := ecs.Resource[core](app)
	if c.serving != nil || c.started {
		return c.server()
	}
	// Its name puts it after the plugin that is being built. For the type, see core.serving.
	listed, _ := ecs.Listed[interface {
		ecs.Plugin
		serves()
	}](app)
	server, _ := listed.(*Server)
	return server
}

func (*Server) serves() {}

// ClientOf returns the app's Client, or nil on a server. A plugin may call it in Build, as it may ServerOf.
func ClientOf(app *ecs.App) *Client {
	c := ecs.Resource[core](app)
	if c.client != nil || c.started {
		return c.client
	}
	listed, _ := ecs.Listed[*Client](app)
	return listed
}
