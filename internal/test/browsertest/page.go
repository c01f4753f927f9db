//go:build !js

package browsertest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

// Eval returns the value of a JavaScript expression, or of the promise that it
// gives, within a minute.
func Eval[T any](t testing.TB, page *Page, expression string) T {
	t.Helper()
	if page.evaluate != nil {
		var value T
		require.NoError(t, page.evaluate(expression, &value), "evaluating %.200s", expression)
		return value
	}
	ctx, cancel := context.WithTimeout(page.Context, time.Minute)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	require.NoError(t, err, "evaluating %.200s", expression)
	return value
}

// BuildWasm compiles a main package for the browser. It returns a folder with
// main.wasm and the toolchain's wasm_exec.js.
func BuildWasm(t testing.TB, pkg string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", filepath.Join(dir, "main.wasm"), pkg)
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	output, err := build.CombinedOutput()
	require.NoError(t, err, "%s", output)

	root, err := exec.Command("go", "env", "GOROOT").Output()
	require.NoError(t, err)
	loader, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "wasm_exec.js"), loader, 0o600))
	return dir
}
