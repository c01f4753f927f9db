//go:build !js

package platformertest

import (
	"bytes"
	"image"
	"image/png"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/internal/test/browsertest"
)

// build compiles the game in the folder that SUREFOOT_PLATFORMER names.
func build(t *testing.T) (binary, folder string) {
	if folder = os.Getenv("SUREFOOT_PLATFORMER"); folder == "" {
		t.Skip("it needs Ebitengine: run bash .ci/platformer")
	}
	binary = filepath.Join(t.TempDir(), "game")
	command := exec.Command("go", "build", "-o", binary, ".")
	command.Dir = folder
	complaint, err := command.CombinedOutput()
	require.NoError(t, err, string(complaint))
	return binary, folder
}

// serve starts the game. It returns the page's address, and what reports whether the server has logged some text.
func serve(t *testing.T) (url string, says func(part string) func() bool) {
	binary, folder := build(t)
	logName := filepath.Join(t.TempDir(), "log")
	log, err := os.Create(logName)
	require.NoError(t, err)
	server := exec.Command(binary, "-listen", "127.0.0.1:0")
	server.Dir, server.Stdout, server.Stderr = folder, log, log
	require.NoError(t, server.Start())
	output := func() string {
		text, _ := os.ReadFile(logName)
		return string(text)
	}
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
		_ = log.Close()
		t.Log(output())
	})
	says = func(part string) func() bool { return func() bool { return strings.Contains(output(), part) } }
	require.Eventually(t, says("Play at"), time.Minute, 50*time.Millisecond)
	return regexp.MustCompile(`http://\S+`).FindString(output()), says
}

// photograph returns the tab's picture, and saves it in the folder that SUREFOOT_SCREENSHOTS names.
func photograph(t *testing.T, tab *browsertest.Page, name string) image.Image {
	shot, err := chromedp.Call(tab.Context, page.CaptureScreenshot, page.CaptureScreenshotParams{})
	require.NoError(t, err)
	if folder := os.Getenv("SUREFOOT_SCREENSHOTS"); folder != "" {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), shot.Data, 0o600))
	}
	picture, err := png.Decode(bytes.NewReader(shot.Data))
	require.NoError(t, err)
	return picture
}

func TestABusyPortNamesTheFlag(t *testing.T) {
	binary, folder := build(t)
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer busy.Close()
	server := exec.Command(binary, "-listen", busy.Addr().String())
	server.Dir = folder
	complaint, err := server.CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(complaint), "another address with -listen")
}

func TestAHiddenTabKeepsItsSeat(t *testing.T) {
	url, says := serve(t)
	tab := browsertest.StartWindow(t).Open(t, "about:blank")
	await := func(expression string) {
		require.Eventually(t, func() bool { return browsertest.Eval[bool](t, tab, expression) }, time.Minute, 100*time.Millisecond, expression)
	}
	hide := func() {
		_, err := chromedp.Call(tab.Context, target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
		require.NoError(t, err)
		await("document.hidden")
	}
	hide()
	require.NoError(t, chromedp.Do(tab.Context, chromedp.Navigate(url)))
	require.Eventually(t, says("joined"), 10*time.Minute, 100*time.Millisecond, "it joins from the background")
	_, err := chromedp.Call(tab.Context, target.ActivateTarget, target.ActivateTargetParams{TargetID: chromedp.FromContext(tab.Context).Target.TargetID})
	require.NoError(t, err)
	await("!document.hidden && document.getElementById('status').hidden")
	photograph(t, tab, "shown.png")
	hide()
	assert.Never(t, says("client left"), 40*time.Second, time.Second, "a silent client is dropped after 30 s")
}

func TestAFingerScoresOnAPhone(t *testing.T) {
	url, says := serve(t)
	tab := browsertest.Start(t).Open(t, url)
	require.NoError(t, chromedp.Do(tab.Context, chromedp.EmulateViewport(360, 640, chromedp.EmulateTouch)))
	require.Eventually(t, says("joined"), 10*time.Minute, 100*time.Millisecond)
	touch := func(kind input.DispatchTouchEventType, fingers ...*input.TouchPoint) {
		_, err := chromedp.Call(tab.Context, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: fingers})
		require.NoError(t, err)
		time.Sleep(300 * time.Millisecond)
	}
	right, jump := &input.TouchPoint{ID: new(1.0), X: 125, Y: 560}, &input.TouchPoint{ID: new(2.0), X: 300, Y: 540}
	touch(input.DispatchTouchEventTypeTouchStart, right)
	for turn := 0; turn < 4 || !says("scored")(); turn++ {
		require.Less(t, turn, 200, "it reaches no coin")
		touch(input.DispatchTouchEventTypeTouchStart, right, jump)
		touch(input.DispatchTouchEventTypeTouchEnd, jump)
	}
	photograph(t, tab, "phone.png")
	assert.Empty(t, tab.Errors())
}

func TestAVisitorJoinsScoresAndSeesTheGame(t *testing.T) {
	url, says := serve(t)
	tab := browsertest.Start(t).Open(t, url)
	require.NoError(t, chromedp.Do(tab.Context, chromedp.EmulateViewport(1024, 576)))
	require.Eventually(t, says("joined"), 10*time.Minute, 100*time.Millisecond)

	key := func(kind input.DispatchKeyEventType, code string) {
		_, err := chromedp.Call(tab.Context, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code})
		require.NoError(t, err)
	}
	key(input.DispatchKeyEventTypeKeyDown, "ArrowRight")
	for turn := 0; turn < 8 || !says("scored")(); turn++ {
		require.Less(t, turn, 200, "it reaches no coin")
		code := []string{"Space", "Space", "KeyX", "Space", "ArrowDown"}[turn%5]
		key(input.DispatchKeyEventTypeKeyDown, code)
		time.Sleep(400 * time.Millisecond)
		key(input.DispatchKeyEventTypeKeyUp, code)
		time.Sleep(200 * time.Millisecond)
	}

	picture := photograph(t, tab, "platformer.png")
	colours := map[[3]uint32]bool{}
	for y := range picture.Bounds().Dy() {
		r, g, b, _ := picture.At(picture.Bounds().Dx()/2, y).RGBA()
		colours[[3]uint32{r, g, b}] = true
	}
	assert.Greater(t, len(colours), 20, "sky, planks and ground")
	assert.Empty(t, tab.Errors())
}
