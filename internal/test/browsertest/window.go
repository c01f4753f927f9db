//go:build !js

package browsertest

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// StartWindow is Start for a real window, on a screen of Xvfb's. Unlike a headless
// browser, it stops the animation frames and slows the timers of a tab that is hidden.
func StartWindow(t testing.TB) *Browser {
	t.Helper()
	if _, err := exec.LookPath("Xvfb"); err != nil && os.Getenv("CI") == "" {
		t.Skip("no Xvfb found")
	}
	screen := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp")
	output, err := screen.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, screen.Start())
	t.Cleanup(func() {
		_ = screen.Process.Signal(os.Interrupt)
		_ = screen.Wait()
	})
	display, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err, "starting Xvfb")
	options := []chromedp.ExecAllocatorOption{chromedp.Env("DISPLAY=:" + strings.TrimSpace(display)), chromedp.WindowSize(600, 440), chromedp.DisableGPU}
	for _, flag := range []string{"headless", "disable-background-timer-throttling", "disable-backgrounding-occluded-windows", "disable-renderer-backgrounding"} {
		options = append(options, chromedp.Flag(flag, false))
	}
	return Start(t, options...)
}
