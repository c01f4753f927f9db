package systems

import (
	"github.com/surefoot-go/surefoot/ecs"
)

// ServerOf returns the app's Server, or nil on a client. Plugins are built in
// order of name, so ask from ecs.App.AtStart or later.
func ServerOf(app *ecs.App) *Server { return ecs.Resource[core](app).server }

// ClientOf returns the app's Client, or nil on a server. Ask as for ServerOf.
func ClientOf(app *ecs.App) *Client { return ecs.Resource[core](app).client }
