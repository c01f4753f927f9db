//go:build !js

// Package browsertest runs tests in headless Chromium or Firefox.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// Browser lasts until its test ends.
type Browser struct {
	ctx     context.Context
	firefox *firefox
}

// Start launches the Chromium that SUREFOOT_BROWSER names, or one on the PATH.
// With none it skips the test, or fails it if SUREFOOT_REQUIRE_BROWSER=1.
//
// The browser reaches only loopback. Names that end in .test lead there too, and
// are not secure contexts, so they stand in for a host on the LAN.
func Start(t testing.TB, extra ...chromedp.ExecAllocatorOption) *Browser {
	t.Helper()
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(find(t)),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"),
		chromedp.Flag("enable-unsafe-swiftshader", true), // WebGL with no GPU
	}, extra)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, cancel := chromedp.NewContext(allocator)
	t.Cleanup(cancel)
	require.NoError(t, chromedp.Do(ctx), "starting Chromium")
	return &Browser{ctx: ctx}
}

func find(t testing.TB) string {
	t.Helper()
	if named := os.Getenv("SUREFOOT_BROWSER"); named != "" {
		path, err := exec.LookPath(named)
		require.NoError(t, err, "SUREFOOT_BROWSER")
		return path
	}
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const missing = "no Chromium found: install it, or set SUREFOOT_BROWSER to its path"
	if os.Getenv("SUREFOOT_REQUIRE_BROWSER") == "1" {
		t.Fatal(missing)
	}
	t.Skip(missing)
	return ""
}

// Page is a window of the browser.
type Page struct {
	// Context is for chromedp.Do and chromedp.Run.
	Context context.Context
	// Close closes the window before its test ends.
	Close func()
	// evaluate is set in Firefox, where Context is not.
	evaluate func(expression string, value any) error

	mu     sync.Mutex
	errors []string
}

// Open loads a URL in a window of its own, so that no page hides another. If
// the test fails, it logs the page's console.
func (b *Browser) Open(t testing.TB, url string) *Page {
	t.Helper()
	if b.firefox != nil {
		return b.firefox.open(t, url)
	}
	ctx, cancel := chromedp.NewContext(b.ctx, chromedp.WithNewWindow(true))
	page := &Page{Context: ctx, Close: cancel}
	var reading sync.WaitGroup
	var console []string
	t.Cleanup(func() {
		cancel()
		reading.Wait()
		if t.Failed() {
			for _, line := range console {
				t.Log("console:", line)
			}
		}
	})
	messages := chromedp.Console(ctx)
	reading.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			console = append(console, message.String())
			if message.Type == chromedp.ConsoleError || message.IsException() {
				page.mu.Lock()
				page.errors = append(page.errors, message.String())
				page.mu.Unlock()
			}
		}
	})
	require.NoError(t, chromedp.Do(ctx, chromedp.Navigate(url)), "opening %s", url)
	return page
}

// Errors are the console's errors and uncaught exceptions so far.
func (p *Page) Errors() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.errors)
}
