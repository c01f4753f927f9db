// Package agonestest is a stand-in for Agones's sidecar, which answers as its SDK server does in local mode.
package agonestest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Sidecar listens on loopback until it is closed.
type Sidecar struct {
	*httptest.Server
	mu    sync.Mutex
	calls []string
	state string
	// unready counts the requests that it has yet to fail, as one that is starting does.
	unready int
}

// Start fails the first few requests, and gives the game server this port.
func Start(unready, gamePort int) *Sidecar {
	s := &Sidecar{state: "Scheduled", unready: unready}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.answer(w, r, gamePort) }))
	return s
}

var states = map[string]string{"POST /ready": "Ready", "POST /allocate": "Allocated", "POST /shutdown": "Shutdown"}

func (s *Sidecar) answer(w http.ResponseWriter, r *http.Request, gamePort int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	call := r.Method + " " + r.URL.Path
	var body struct{ Key, Value string }
	switch {
	case s.unready > 0:
		s.unready--
		http.Error(w, `{"code":14,"message":"connection error","details":[]}`, http.StatusServiceUnavailable)
	case call == "GET /gameserver":
		fmt.Fprintf(w, `{"object_meta":{"name":"local","generation":"1"},"spec":{"health":{"disabled":false,"period_seconds":1}},`+
			`"status":{"state":%q,"address":"127.0.0.1","ports":[{"name":"default","port":%d}],"players":null}}`, s.state, gamePort)
	case states[call] == "" && call != "POST /health" && call != "PUT /metadata/annotation":
		http.Error(w, `{"code":5,"message":"Not Found","details":[]}`, http.StatusNotFound)
	case json.NewDecoder(r.Body).Decode(&body) != nil:
		http.Error(w, `{"code":3,"message":"invalid body","details":[]}`, http.StatusBadRequest)
	default:
		if states[call] != "" {
			s.state = states[call]
		}
		s.calls = append(s.calls, strings.TrimSpace(fmt.Sprintln(r.URL.Path, body.Key, body.Value)))
		fmt.Fprint(w, "{}")
	}
}

// Port is the sidecar's own.
func (s *Sidecar) Port() string { return s.URL[strings.LastIndex(s.URL, ":")+1:] }

// Calls returns the path of each call that changed something, with an annotation's key and value.
func (s *Sidecar) Calls() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}
