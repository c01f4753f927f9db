//go:build unix

package threejstest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/internal/test/browsertest"
)

// patience is for a cold build on a loaded machine. A test that passes waits for no fixed time.
const patience = 8 * time.Minute

// start runs the game as its README says, and returns the page's address.
func start(t *testing.T, folder string) string {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	output := func() string {
		text, _ := os.ReadFile(log.Name())
		return string(text)
	}
	npm := exec.Command("npm", "start", "--", "-listen", "127.0.0.1:0")
	npm.Dir, npm.Stdout, npm.Stderr = folder, log, log
	npm.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // the server is npm's descendant
	require.NoError(t, npm.Start())
	ended := make(chan struct{})
	go func() {
		_ = npm.Wait()
		close(ended)
	}()
	t.Cleanup(func() {
		_ = syscall.Kill(-npm.Process.Pid, syscall.SIGKILL)
		<-ended
		_ = log.Close()
		t.Log(output())
	})
	for deadline := time.After(patience); ; {
		if found := regexp.MustCompile(`Play at (\S+)\n`).FindStringSubmatch(output()); found != nil {
			return found[1]
		}
		select {
		case <-ended:
			t.Fatal("npm start has ended")
		case <-deadline:
			t.Fatal("npm start printed no address")
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// watch notes in each frame what the other player has ever been seen doing.
const watch = `{
	globalThis.seen = { corrections: [] };
	globalThis.other = () => game.entities.find((e) => e.isCharacter && !e.own);
	game.on('correction', (correction) => seen.corrections.push(JSON.stringify(correction)));
	const look = () => {
		const e = other();
		seen.sprinting ||= e?.get('sprint.State').level > 0;
		seen.turning ||= e?.get('turninplace.State').phase === 1;
		seen.feather ||= e?.modifier('feather') > 0;
		seen.top = Math.max(seen.top ?? 0, e?.position.y ?? 0);
		requestAnimationFrame(look);
	};
	look();
}`

type player struct {
	*browsertest.Page
	t *testing.T
}

func (p player) run(statements string) { browsertest.Eval[bool](p.t, p.Page, statements+"; true") }

func (p player) await(condition string, patience time.Duration) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); !browsertest.Eval[bool](p.t, p.Page, "!!("+condition+")"); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("gave up waiting for %s; the page says: %s", condition, browsertest.Eval[string](p.t, p.Page, "document.body.innerText"))
		}
	}
}

func (p player) sees(condition string) {
	p.t.Helper()
	p.await(condition, time.Minute)
}

func (p player) keys(kind input.DispatchKeyEventType, codes ...string) {
	for _, code := range codes {
		_, err := chromedp.Call(p.Context, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code})
		require.NoError(p.t, err)
	}
}

// drag lands a finger, slides it, and lifts it once the page has seen a condition.
func (p player) drag(x, y, dx, dy float64, until string) {
	p.t.Helper()
	touch := func(kind input.DispatchTouchEventType, points ...*input.TouchPoint) {
		_, err := chromedp.Call(p.Context, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, points...)})
		require.NoError(p.t, err)
	}
	touch(input.DispatchTouchEventTypeTouchStart, &input.TouchPoint{X: x, Y: y})
	touch(input.DispatchTouchEventTypeTouchMove, &input.TouchPoint{X: x + dx, Y: y + dy})
	p.sees(until)
	touch(input.DispatchTouchEventTypeTouchEnd)
}

// SUREFOOT_THREEJS names the game's folder, in which npm install has run.
func TestTwoPlayersAreNotCorrectedAt200ms(t *testing.T) {
	folder := os.Getenv("SUREFOOT_THREEJS")
	if folder == "" {
		t.Skip("it needs npm's packages: run bash .ci/threejs")
	}
	address, browser := start(t, folder), browsertest.Start(t, chromedp.WindowSize(400, 360))
	open := func(options ...chromedp.EmulateViewportOption) player {
		p := player{browser.Open(t, "about:blank"), t}
		require.NoError(t, chromedp.Do(p.Context, chromedp.EmulateViewport(400, 300, options...), chromedp.Navigate(address+"?quality=low&lag=200")))
		p.await("globalThis.game?.me && !document.getElementById('hud').hidden", patience)
		// The next page's loading would stall this page, and so could drawing with no GPU.
		p.run("game.leave(); WebGL2RenderingContext.prototype.drawElements = () => {}")
		p.sees("!game.me")
		return p
	}
	keyboard, phone := open(), open(chromedp.EmulateMobile, chromedp.EmulateTouch)
	both := []player{keyboard, phone}
	for _, p := range both {
		p.run(watch + "game.join()")
		p.sees("game.me")
	}
	for _, p := range both {
		p.sees("document.getElementById('network').innerText.startsWith('2 players') && game.stats.rtt >= 200")
	}

	const down, up = input.DispatchKeyEventTypeKeyDown, input.DispatchKeyEventTypeKeyUp
	keyboard.keys(down, "ArrowLeft")
	phone.sees("seen.turning")
	keyboard.keys(up, "ArrowLeft")
	// A key can come up late, so the page itself aims at the spring, by the mouse's own handler.
	keyboard.run(`Object.defineProperty(document, 'pointerLockElement', { value: document.querySelector('canvas') })`)
	keyboard.sees(`(() => {
		const { x, z } = game.me.position, off = Math.atan2(x, z) * 180 / Math.PI - game.input['components.Input'].yaw;
		const wrapped = off - 360 * Math.round(off / 360);
		dispatchEvent(new MouseEvent('mousemove', { movementX: -wrapped * 4 }));
		return Math.abs(wrapped) < 1;
	})()`)
	keyboard.keys(down, "KeyW", "ShiftLeft")
	keyboard.sees("!document.getElementById('feather').hidden")
	keyboard.keys(up, "KeyW", "ShiftLeft")
	phone.sees("seen.sprinting && seen.feather && seen.top > 7")

	phone.drag(250, 100, 100, 0, "Math.abs(game.me.get('components.Movement').viewYaw % 360 + 30) % 360 < 1")
	phone.drag(80, 200, 0, -100, "game.me.position.z < 7")
	phone.drag(332, 208, 0, 0, "game.me.position.y > 0.4")
	keyboard.sees("seen.sprinting && seen.top > 0.3")

	for i, p := range both {
		p.sees("game.me.get('components.Movement').mode === 1 && !game.me.get('components.Movement').velocity.x")
		at := browsertest.Eval[[3]float64](t, p.Page, "[game.me.position.x, game.me.position.y, game.me.position.z]")
		both[1-i].sees(fmt.Sprintf("Math.hypot(other().position.x - %v, other().position.y - %v, other().position.z - %v) < 0.05", at[0], at[1], at[2]))
	}
	for _, p := range both {
		assert.Empty(t, browsertest.Eval[[]string](t, p.Page, "seen.corrections"))
		assert.Zero(t, browsertest.Eval[int](t, p.Page, "game.stats.corrections"))
		assert.Greater(t, browsertest.Eval[int](t, p.Page, "game.stats.moves"), 50)
		assert.Empty(t, p.Errors())
	}
}
