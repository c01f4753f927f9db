// Package origin carries a listener's verdict on a request's Origin header to the handler of a game's page.
package origin

import (
	"context"
	"net/http"
)

type allowed struct{}

// Allow returns the request, marked as one from a page that may connect to the game.
func Allow(r *http.Request) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), allowed{}, true))
}

// IsAllowed reports whether Allow has marked a request.
func IsAllowed(r *http.Request) bool { return r.Context().Value(allowed{}) != nil }
