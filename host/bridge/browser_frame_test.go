//go:build !js

package bridge

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/test/browsertest"
)

// crowdedPage returns a page that has so many running characters, and measure.js as the global "measure".
func crowdedPage(t testing.TB, characters int) *browsertest.Page {
	needBrowser(t)
	s := serve(t, scriptedPage)
	s.Do(func() {
		steer := crowd(t, s.app, characters-1)
		require.NoError(t, s.app.AddSystem(ecs.Input, "steer", func(time.Duration) error { steer(); return nil }))
	})
	p := browsertest.Start(t, chromedp.WindowSize(300, 200)).Open(t, s.URL())
	await(t, p, fmt.Sprintf("globalThis.game?.me && game.entities.length === %d", characters))
	browsertest.Eval[bool](t, p, "import('./measure.js').then((module) => !!(globalThis.measure = module))")
	return p
}

// garbage returns the bytes that a frame of play allocates in JavaScript's heap, by function. It counts those of
// the connection apart, as "packets": the browser and package syscall/js make objects for each packet. So it does
// the "events" that the page listens for, which are new objects.
func garbage(t *testing.T, p *browsertest.Page) map[string]float64 {
	const frames = 200
	_, err := chromedp.Call(p.Context, heapprofiler.StartSampling, heapprofiler.StartSamplingParams{
		SamplingInterval: 128, IncludeObjectsCollectedByMajorGC: new(true), IncludeObjectsCollectedByMinorGC: new(true),
	})
	require.NoError(t, err)
	browsertest.Eval[bool](t, p, fmt.Sprintf("measure.playFrames(game, %d)", frames))
	sampled, err := chromedp.Call(p.Context, heapprofiler.StopSampling, struct{}{})
	require.NoError(t, err)

	bytes := map[string]float64{}
	var add func(node *heapprofiler.SamplingHeapProfileNode, owner string)
	add = func(node *heapprofiler.SamplingHeapProfileNode, owner string) {
		switch at := node.CallFrame; {
		case strings.HasSuffix(at.URL, "wasm_exec.js"):
			owner = "packets"
		case at.FunctionName == "#deliver", owner == "events":
			owner = "events"
		case at.FunctionName == "playFrame", owner != "" && owner != "packets" && at.FunctionName != "":
			owner = at.FunctionName
		}
		if owner != "" && node.SelfSize > 0 {
			bytes[owner] += node.SelfSize / frames
		}
		for _, child := range node.Children {
			add(child, owner)
		}
	}
	add(sampled.Profile.Head, "")
	return bytes
}

func TestAFrameMakesNoGarbage(t *testing.T) {
	p := crowdedPage(t, 100)
	var bytes map[string]float64
	// The engine boxes numbers until it has optimised the code. The smallest object takes 12 bytes.
	const smallest = 12.0
	total := smallest
	for try := 0; try < 4 && total >= smallest; try++ {
		browsertest.Eval[bool](t, p, "measure.playFrames(game, 100).then(() => measure.warmUp(game, 4000))")
		bytes, total = garbage(t, p), 0
		for owner, size := range bytes {
			if owner != "packets" && owner != "events" {
				total += size
			}
		}
		t.Logf("bytes a frame: %v", bytes)
	}
	assert.Less(t, total, smallest)
}

// scriptTime returns the processor time that a page has spent in JavaScript and WebAssembly.
func scriptTime(b *testing.B, p *browsertest.Page) (ms float64) {
	all, err := chromedp.Call(p.Context, performance.GetMetrics, struct{}{})
	require.NoError(b, err)
	for _, metric := range all.Metrics {
		if metric.Name == "ScriptDuration" {
			ms = metric.Value * 1000
		}
	}
	return ms
}

// BenchmarkFrameInChromium times whole frames of a page that plays over a real connection. The median is by the
// wall clock, which ticks in 0.1 ms. The processor time has the receiving of packets too. It needs SUREFOOT_REQUIRE_BROWSER=1.
func BenchmarkFrameInChromium(b *testing.B) {
	for _, characters := range []int{10, 100} {
		b.Run(fmt.Sprint(characters, " characters"), func(b *testing.B) {
			const frames = 600
			p, timeFrames := crowdedPage(b, characters), fmt.Sprintf("measure.timeFrames(game, %d)", frames)
			_, err := chromedp.Call(p.Context, performance.Enable, performance.EnableParams{TimeDomain: "threadTicks"})
			require.NoError(b, err)
			browsertest.Eval[[]float64](b, p, timeFrames)
			var times []float64
			before := scriptTime(b, p)
			for b.Loop() {
				times = browsertest.Eval[[]float64](b, p, timeFrames)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[frames/2], "median-ms/frame")
			b.ReportMetric((scriptTime(b, p)-before)/float64(b.N*frames), "cpu-ms/frame")
		})
	}
}
