package web

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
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
	"github.com/surefoot-go/surefoot/internal/test/browsertest"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/session/keeper"
	"github.com/surefoot-go/surefoot/systems"
)

// patience is for a loaded machine. A test that passes waits for no fixed time.
const patience = 90 * time.Second

func needBrowser(t *testing.T) {
	if os.Getenv("SUREFOOT_REQUIRE_BROWSER") != "1" {
		t.Skip("a page takes seconds to load: set SUREFOOT_REQUIRE_BROWSER=1, as .ci/run does")
	}
}

// startBrowser is for the tests of details, which take a minute in all. Its window is small, since the processor does the drawing.
func startBrowser(t *testing.T) *browsertest.Browser {
	needBrowser(t)
	return browsertest.Start(t, chromedp.WindowSize(400, 360))
}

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
	keeper *keeper.Keeper
	app    *ecs.App

	mu   sync.Mutex
	seen map[components.NetID]sighting
}

// sharedPage builds the client once for all hosts.
var sharedPage = sync.OnceValues(func() (http.Handler, error) { return Handler("", nil) })

func startHost(t *testing.T) *host {
	page, err := sharedPage()
	require.NoError(t, err)
	require.HTTPSuccess(t, page.ServeHTTP, http.MethodGet, "/arena.wasm", nil)
	listener, err := transport.Listen("", transport.Config{Handler: page})
	require.NoError(t, err)

	h := &host{url: listener.URL(), server: &systems.Server{Listener: listener}, seen: map[components.NetID]sighting{}}
	referee := rules.New(h.server)
	h.keeper = referee.Keeper
	h.keeper.Place = func(_ keeper.Player, a systems.Applicant) (systems.Admission, error) {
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
		assert.NoError(t, h.keeper.Close())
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
	globalThis.seen = { figures: {}, shots: 0, notices: [], trials: [] };
	Object.defineProperty(globalThis, 'arenaFrame', { set({ view, figures, news }) {
		seen.onNews?.(news);
		seen.view = view;
		seen.dashed ||= view.dashCooldown > 0;
		if (news.trial) seen.trials.push(news.trial);
		seen.shots += news.shots?.length ?? 0;
		if (arenaGame.status.title) seen.notices.push(arenaGame.status.title);
		for (const f of figures.filter((f) => !f.ghost)) {
			const speed = Math.hypot(...f.velocity), ever = seen.figures[f.id]?.ever ?? {};
			for (const [name, is] of Object.entries({ walking: speed > 2, sprinting: f.sprinting, turning: f.turning, snared: f.snared, airborne: f.airborne })) {
				if (is) ever[name] = true;
			}
			seen.figures[f.id] = { position: f.position, yaw: f.yaw, moving: speed > 0.01, turning: !!f.turning, present: true, ever };
			if (f.own) [seen.own, seen.me] = [f.id, f];
		}
	} });
	return true;
})()`

type visitor struct {
	*browsertest.Page
	id components.NetID
}

// visit opens the page, after any actions that set its window up, and waits until it plays.
func (h *host) visit(t *testing.T, browser *browsertest.Browser, query url.Values, setUp ...action) *visitor {
	query.Set("quality", "low")
	v := &visitor{Page: browser.Open(t, "about:blank")}
	v.do(t, append(setUp, chromedp.Navigate(h.url+"?"+query.Encode()))...)
	v.awaitJoining(t)
	return v
}

func (v *visitor) awaitJoining(t *testing.T) {
	t.Helper()
	browsertest.Eval[bool](t, v.Page, noteFrames)
	v.await(t, "seen.own")
	v.id = browsertest.Eval[components.NetID](t, v.Page, "seen.own")
}

type action = chromedp.Action[chromedp.Void]

func (v *visitor) do(t *testing.T, actions ...action) {
	t.Helper()
	require.NoError(t, chromedp.Do(v.Context, actions...))
}

// run runs JavaScript statements.
func (v *visitor) run(t *testing.T, statements string) {
	t.Helper()
	browsertest.Eval[bool](t, v.Page, "{"+statements+"}; true")
}

func (v *visitor) text(t *testing.T, selector string) string {
	t.Helper()
	return browsertest.Eval[string](t, v.Page, fmt.Sprintf("document.querySelector(%q).innerText", selector))
}

func (v *visitor) awaitText(t *testing.T, selector, part string) {
	t.Helper()
	v.await(t, fmt.Sprintf("document.querySelector(%q)?.innerText.includes(%q)", selector, part))
}

// centre scrolls an element into view, and returns its middle.
func (v *visitor) centre(t *testing.T, selector string) mgl64.Vec2 {
	t.Helper()
	return browsertest.Eval[mgl64.Vec2](t, v.Page, fmt.Sprintf(`{
		const target = document.querySelector(%q);
		target.scrollIntoView({ block: 'nearest' });
		const box = target.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2];
	}`, selector))
}

func (v *visitor) click(t *testing.T, selector string) {
	t.Helper()
	at := v.centre(t, selector)
	v.do(t, chromedp.MouseClickXY(at[0], at[1]))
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

// controlKeys have what Chromium needs, besides the code, to let a key work a control.
var controlKeys = map[string]input.DispatchKeyEventParams{
	"Tab":        {Key: "Tab", WindowsVirtualKeyCode: 9},
	"Space":      {Key: " ", Text: " ", WindowsVirtualKeyCode: 32},
	"ArrowLeft":  {Key: "ArrowLeft", WindowsVirtualKeyCode: 37},
	"ArrowRight": {Key: "ArrowRight", WindowsVirtualKeyCode: 39},
}

func (v *visitor) key(t *testing.T, kind input.DispatchKeyEventType, codes ...string) {
	for _, code := range codes {
		event := controlKeys[code]
		event.Type, event.Code = kind, code
		_, err := chromedp.Call(v.Context, input.DispatchKeyEvent, event)
		require.NoError(t, err)
	}
}

func (v *visitor) press(t *testing.T, code string) {
	v.key(t, down, code)
	v.key(t, up, code)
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
