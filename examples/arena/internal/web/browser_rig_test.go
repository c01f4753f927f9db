package web

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/arena/internal/lab"
	"github.com/surefoot-go/surefoot/examples/arena/internal/rules"
	"github.com/surefoot-go/surefoot/internal/browsertest"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

// patience is for a loaded machine. A test that passes waits for no fixed time.
const patience = 40 * time.Second

// sighting is a character as the server or a page has it. Ever keeps what a slow poll would miss.
type sighting struct {
	Position                 mgl64.Vec3
	Yaw                      float64
	Moving, Turning, Present bool
	Ever                     map[string]bool
}

// host is the arena's server in real time, with no bots, noting what it sees.
type host struct {
	url    string
	server *systems.Server
	app    *ecs.App

	mu   sync.Mutex
	seen map[components.NetID]sighting
}

func startHost(t *testing.T) *host {
	page, err := Handler(Config{})
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, get(page, "/wasm_exec.js").Code, get(page, "/build").Body)
	listener, err := transport.Listen("", transport.Config{Handler: page})
	require.NoError(t, err)

	h := &host{url: listener.URL(), server: &systems.Server{Listener: listener}, seen: map[components.NetID]sighting{}}
	referee := rules.New(h.server)
	h.server.Admit = func(a systems.Applicant) (systems.Admission, error) {
		// Side by side, on a run that has nothing but the far wall in it.
		return systems.Admission{Position: mgl64.Vec3{-24 + float64(a.Client%2), 0, 19 - float64(a.Client%2)}}, nil
	}
	h.app, err = ecs.New(append(game.Plugins(), h.server, referee, lab.Plugin{Server: h.server, Rules: referee, On: true})...)
	require.NoError(t, err)

	var ticking sync.WaitGroup
	ticking.Go(func() {
		for last := time.Now(); t.Context().Err() == nil; time.Sleep(time.Second / 60) {
			dt := time.Since(last)
			last = last.Add(dt)
			h.locked(func() {
				assert.NoError(t, h.app.Update(dt))
				ecs.Each(h.app, h.note)
			})
		}
	})
	t.Cleanup(func() {
		ticking.Wait()
		assert.NoError(t, listener.Close())
	})
	return h
}

func (h *host) locked(do func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	do()
}

func (h *host) note(e ecs.Entity, state *components.Movement) {
	id, speed := systems.IDOf(h.app, e), state.Velocity.Len()
	turning := ecs.Get[turninplace.State](h.app, e).Phase == turninplace.Turning
	ever := map[string]bool{
		"walking": speed > 2, "turning": turning, "snared": modifier.Snare.Level(h.app, e) > 0,
		"sprinting": ecs.Get[sprint.State](h.app, e).Level > 0,
	}
	maps.DeleteFunc(ever, func(_ string, is bool) bool { return !is })
	maps.Copy(ever, h.seen[id].Ever)
	h.seen[id] = sighting{state.Position, state.Yaw, speed > 0, turning, true, ever}
}

func (h *host) sees(id components.NetID) (s sighting) {
	h.locked(func() { s = h.seen[id] })
	return s
}

// noteFrames does in a page what host.note does on the server.
const noteFrames = `(() => {
	globalThis.seen = { figures: {}, shots: 0, notices: [] };
	Object.defineProperty(globalThis, 'arenaFrame', { set({ view, figures, news }) {
		seen.view = view;
		seen.shots += news.shots?.length ?? 0;
		if (news.status?.title) seen.notices.push(news.status.title);
		for (const f of figures.filter((f) => !f.ghost)) {
			const speed = Math.hypot(...f.velocity), ever = seen.figures[f.id]?.ever ?? {};
			for (const [name, is] of Object.entries({ walking: speed > 2, sprinting: f.sprinting, turning: f.turning, snared: f.snared })) {
				if (is) ever[name] = true;
			}
			seen.figures[f.id] = { position: f.position, yaw: f.yaw, moving: speed > 0.01, turning: !!f.turning, present: true, ever };
			if (f.own) seen.own = f.id;
		}
	} });
	return true;
})()`

type visitor struct {
	*browsertest.Page
	id components.NetID
}

func (h *host) visit(t *testing.T, browser *browsertest.Browser, query url.Values) *visitor {
	query.Set("quality", "low")
	v := &visitor{Page: browser.Open(t, h.url+"?"+query.Encode())}
	browsertest.Eval[bool](t, v.Page, noteFrames)
	v.await(t, "seen.own")
	v.id = browsertest.Eval[components.NetID](t, v.Page, "seen.own")
	return v
}

func (v *visitor) sees(t *testing.T, id components.NetID) (s sighting) {
	text := browsertest.Eval[string](t, v.Page, fmt.Sprintf("JSON.stringify(seen.figures[%d] ?? {})", id))
	require.NoError(t, json.Unmarshal([]byte(text), &s))
	return s
}

func (v *visitor) await(t *testing.T, condition string) {
	t.Helper()
	eventually(t, func() (bool, string) {
		return browsertest.Eval[bool](t, v.Page, "!!("+condition+")"),
			condition + "; the page says: " + browsertest.Eval[string](t, v.Page, "document.getElementById('notice-title').innerText")
	})
}

func (v *visitor) key(t *testing.T, kind input.DispatchKeyEventType, codes ...string) {
	for _, code := range codes {
		_, err := chromedp.Call(v.Context, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code})
		require.NoError(t, err)
	}
}

// eventually polls on the test's own goroutine, so that the condition may fail the test.
func eventually(t *testing.T, holds func() (ok bool, state string)) {
	t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		ok, state := holds()
		if ok {
			return
		}
		require.True(t, time.Now().Before(deadline), "gave up waiting: %s", state)
	}
}
