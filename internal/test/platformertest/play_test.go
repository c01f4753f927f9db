//go:build !js

package platformertest

import (
	"bytes"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/internal/test/browsertest"
)

// serve builds and starts the game in a folder, and returns what reads its output so far.
func serve(t *testing.T, folder string) (output func() string) {
	binary, logName := filepath.Join(t.TempDir(), "game"), filepath.Join(t.TempDir(), "log")
	build := exec.Command("go", "build", "-o", binary, ".")
	build.Dir = folder
	complaint, err := build.CombinedOutput()
	require.NoError(t, err, string(complaint))
	log, err := os.Create(logName)
	require.NoError(t, err)
	server := exec.Command(binary, "-listen", "127.0.0.1:0")
	server.Dir, server.Stdout, server.Stderr = folder, log, log
	require.NoError(t, server.Start())
	output = func() string {
		text, _ := os.ReadFile(logName)
		return string(text)
	}
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
		_ = log.Close()
		t.Log(output())
	})
	return output
}

// SUREFOOT_PLATFORMER names the game's folder, and SUREFOOT_SCREENSHOT a file for its picture.
func TestAVisitorJoinsScoresAndSeesTheGame(t *testing.T) {
	folder := os.Getenv("SUREFOOT_PLATFORMER")
	if folder == "" {
		t.Skip("it needs Ebitengine: run bash .ci/platformer")
	}
	output := serve(t, folder)
	says := func(part string) func() bool { return func() bool { return strings.Contains(output(), part) } }
	require.Eventually(t, says("Play at"), time.Minute, 50*time.Millisecond)
	tab := browsertest.Start(t).Open(t, regexp.MustCompile(`http://\S+`).FindString(output()))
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

	shot, err := chromedp.Call(tab.Context, page.CaptureScreenshot, page.CaptureScreenshotParams{})
	require.NoError(t, err)
	picture, err := png.Decode(bytes.NewReader(shot.Data))
	require.NoError(t, err)
	colours := map[[3]uint32]bool{}
	for y := range picture.Bounds().Dy() {
		r, g, b, _ := picture.At(picture.Bounds().Dx()/2, y).RGBA()
		colours[[3]uint32{r, g, b}] = true
	}
	assert.Greater(t, len(colours), 20, "sky, planks and ground")
	assert.Empty(t, tab.Errors())
	if name := os.Getenv("SUREFOOT_SCREENSHOT"); name != "" {
		require.NoError(t, os.WriteFile(name, shot.Data, 0o600))
	}
}
