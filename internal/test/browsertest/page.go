//go:build !js

package browsertest

import (
	"context"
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
