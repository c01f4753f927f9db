package page

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/surefoot-go/surefoot/internal/netcode/origin"
)

type handler struct {
	page         assets
	wasm, policy string
	builder      *builder
}

// Handler serves the page at "/". It builds nothing until a browser asks.
func Handler(config Config) (http.Handler, error) {
	client, err := config.program()
	if err != nil {
		return nil, err
	}
	h := &handler{wasm: client.wasm(), policy: config.Policy}
	if h.page, err = config.files(); err != nil {
		return nil, err
	}
	if config.Prebuilt == "" {
		h.builder = &builder{logger: cmp.Or(config.Logger, slog.New(slog.DiscardHandler)), build: client.build}
	} else {
		prebuilt, err := config.readPrebuilt(client)
		if err != nil {
			return nil, fmt.Errorf("%s is not a prebuilt page: %w", config.Prebuilt, err)
		}
		maps.Copy(h.page, prebuilt)
		h.builder = builtAlready(prebuilt)
	}
	return h, nil
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "the page can only be read", http.StatusMethodNotAllowed)
		return
	}
	w.Header().Set("Content-Security-Policy", securityPolicy(r.Host, h.policy))
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "no-referrer")

	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "build" || name == h.wasm || name == runtimeName {
		// A page from a bundler's server, or from a CDN, loads the client from here. Any other
		// site that a developer visits must not read the game from the developer's own machine.
		w.Header().Set("Vary", "Origin")
		if from := r.Header.Get("Origin"); from != "" && origin.IsAllowed(r) {
			w.Header().Set("Access-Control-Allow-Origin", from)
		}
	}
	switch name {
	case "":
		h.page["index.html"].ServeHTTP(w, r)
	case "build":
		h.serveProgress(w, r)
	case h.wasm, runtimeName:
		client, err := h.builder.start().wait(r.Context())
		if err != nil {
			http.Error(w, explain(err, r), http.StatusServiceUnavailable)
			return
		}
		client[name].ServeHTTP(w, r)
	default:
		if file, ok := h.page[name]; ok {
			file.ServeHTTP(w, r)
		} else {
			http.NotFound(w, r)
		}
	}
}

// serveProgress starts the build, and reports on it in lines of JSON until it ends.
func (h *handler) serveProgress(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	w.Header().Set("Cache-Control", "no-store")
	lines := json.NewEncoder(w)
	if from := r.Header.Get("Origin"); from != "" && !origin.IsAllowed(r) {
		w.Header().Set("Access-Control-Allow-Origin", "*") // or the page could not tell this from silence
		_ = lines.Encode(map[string]string{"error": "the server does not accept this page: its owner must list " + from + " in Limits.Origins"})
		return
	}
	job := h.builder.start()
	for step := range job.watch(r.Context()) {
		if lines.Encode(step) != nil {
			return
		}
		_ = http.NewResponseController(w).Flush() // without it, progress only comes late
	}
	var end struct {
		Bytes int    `json:"bytes,omitempty"`
		File  string `json:"file,omitempty"`
		Error string `json:"error,omitempty"`
	}
	if client, err := job.wait(r.Context()); err != nil {
		end.Error = explain(err, r)
	} else {
		end.Bytes = client[h.wasm].size
		end.File = h.wasm
	}
	_ = lines.Encode(end) // the browser may have gone
}

// explain keeps the compiler's words, which name local files, for the server's own machine,
// and there for pages that the machine itself has served.
func explain(err error, r *http.Request) string {
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	if from.Addr().IsLoopback() && r.Header.Get("X-Forwarded-For") == "" && localOrigin.MatchString(r.Header.Get("Origin")) {
		return err.Error()
	}
	return "the server's log says why"
}

// localOrigin matches no origin too, which is what a page sends to its own server.
var localOrigin = regexp.MustCompile(`^(https?://(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?)?$`)

var plainHost = regexp.MustCompile(`^[A-Za-z0-9.-]+(:[0-9]+)?$`)

// securityPolicy allows the page its own files and its own server, and nothing else,
// but where the game has a directive of its own.
func securityPolicy(host, own string) string {
	connect := "'self'"
	if plainHost.MatchString(host) {
		// Not every browser counts other schemes on the same port as 'self'.
		connect += " https://" + host + " ws://" + host + " wss://" + host
		if port, ok := strings.CutPrefix(host, "localhost:"); ok {
			connect += " https://127.0.0.1:" + port // where WebTransport is dialled
		}
	}
	directives := []string{
		"default-src 'none'", "script-src 'self' 'wasm-unsafe-eval'", "style-src 'self'", "img-src 'self'", "font-src 'self'",
		"media-src 'self'", "worker-src 'self' blob:", "base-uri 'none'", "form-action 'none'", "frame-ancestors 'none'", "connect-src " + connect,
	}
	for directive := range strings.SplitSeq(own, ";") {
		if words := strings.Fields(directive); len(words) > 0 {
			directives = slices.DeleteFunc(directives, func(d string) bool { return strings.HasPrefix(d, strings.ToLower(words[0])+" ") })
			directives = append(directives, strings.Join(words, " "))
		}
	}
	return strings.Join(directives, "; ")
}
