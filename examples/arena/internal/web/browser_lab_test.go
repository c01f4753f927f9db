package web

import (
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/internal/test/browsertest"
)

// desktop is wide enough for the lab to start open.
var desktop = chromedp.EmulateViewport(800, 600)

func TestKeysAfterUsingTheLab(t *testing.T) {
	browser, h := startBrowser(t), startHost(t)
	v := h.visit(t, browser, url.Values{}, desktop)
	v.awaitText(t, "#prompt", "Click to play")
	assert.False(t, browsertest.Eval[bool](t, v.Page, "[...document.querySelectorAll('.for-touch')].some((part) => part.checkVisibility())"))
	settings := func() string {
		return browsertest.Eval[string](t, v.Page, "new URLSearchParams(new FormData(document.getElementById('lab-form'))) + document.body.className")
	}

	for _, control := range []string{"[name=jitter]", "[name=ghost]", "label:has([name=markers])", "[value=authority]", "#experiment", "#lab-toggle"} {
		t.Run("a click on "+control+" leaves them the game's", func(t *testing.T) {
			v.await(t, "!seen.me.airborne")
			v.click(t, control)
			clicked := settings()
			eventually(t, func() (bool, string) { // a stalled page can sleep through one jump
				v.press(t, "Space")
				return browsertest.Eval[bool](t, v.Page, "!!seen.me.airborne"), "a jump"
			})
			assert.Equal(t, clicked, settings())

			v.click(t, control)
			clicked = settings()
			v.run(t, "seen.before = seen.view")
			v.key(t, down, "ArrowLeft")
			v.await(t, "seen.view.yaw !== seen.before.yaw")
			v.key(t, up, "ArrowLeft")
			assert.Equal(t, clicked, settings())
		})
	}
	t.Run("the stall button silences the link", func(t *testing.T) {
		v.run(t, `seen.silence = seen.longest = 0
			seen.onNews = () => {
				seen.silence = seen.view.bytesIn ? 0 : seen.silence + seen.view.seconds
				seen.longest = Math.max(seen.longest, seen.silence)
			}`)
		if browsertest.Eval[bool](t, v.Page, "document.body.classList.contains('lab-closed')") {
			v.click(t, "#lab-toggle")
		}
		v.click(t, "#stall-link")
		v.await(t, "seen.longest > 0.3 && seen.silence === 0")
	})
	t.Run("a control that was tabbed to keeps them", func(t *testing.T) {
		v.click(t, "[name=jitter]")
		v.press(t, "Tab")
		v.press(t, "ArrowRight")
		assert.Equal(t, "1%", v.text(t, "#loss-out"))
		v.press(t, "Tab")
		v.press(t, "Tab")
		v.press(t, "Space")
		assert.NotContains(t, settings(), "prediction")
	})
	t.Run("the name keeps them", func(t *testing.T) {
		v.click(t, "#name")
		v.press(t, "Space")
		assert.Equal(t, " ", browsertest.Eval[string](t, v.Page, "document.getElementById('name').value"))
	})
	assert.Empty(t, v.Errors())
}

func TestTrialsInThePanel(t *testing.T) {
	browser, h := startBrowser(t), startHost(t)
	v := h.visit(t, browser, url.Values{}, desktop)

	t.Run("a stall is named, and shows no distance", func(t *testing.T) {
		v.key(t, down, "KeyW")
		v.await(t, "seen.figures[seen.own].ever.walking")
		v.run(t, `document.getElementById('snare-me').click();
			for (const until = performance.now() + 700; performance.now() < until;);`)
		v.await(t, "seen.trials.length")
		v.key(t, up, "KeyW")
		said := v.text(t, "#trial-acknowledged") + "\n" + v.text(t, "#trial-note")
		assert.Contains(t, said, "spoilt by a stall\nThe page or the link stalled")
		assert.NotRegexp(t, `\d`, said)
		assert.Equal(t, "doubtful", browsertest.Eval[string](t, v.Page, "document.getElementById('trial-acknowledged').className"))
	})
	t.Run("a missed deadline names the cap", func(t *testing.T) {
		// On a busy machine every real trial is spoilt, so this one is put in the news. Package client tests the making of it.
		v.run(t, `seen.onNews = (news) => {
			news.trial = { delivery: 'acknowledged', corrections: 1, metres: 0.2, late: { roundTrip: 530, effectWait: 500, capped: true } };
		}`)
		v.awaitText(t, "#trial-acknowledged", "0.20 m · past deadline")
		assert.Contains(t, v.text(t, "#trial-note"), "Your round trip is 530 ms, and this server waits 500 ms at most")
	})
	t.Run("tiny corrections get no marker and share a row", func(t *testing.T) {
		v.run(t, `seen.onNews = (news) => {
			const correction = (metres, field, ahead) => {
				const { eye, yaw } = seen.view;
				const from = [eye[0] - ahead * Math.sin(yaw * Math.PI / 180), 0, eye[2] - ahead * Math.cos(yaw * Math.PI / 180)];
				return { from, to: from, metres, field, cause: 'effect', values: '' };
			};
			news.corrections = [0, 0, 0.001, 0].map((metres) => correction(metres, 'Tiny.Field', 8));
			news.corrections.unshift(correction(0.5, 'Felt.Field', 12));
		}`)
		v.awaitText(t, "#labels", "0.50 m · Felt.Field")
		assert.NotContains(t, v.text(t, "#labels"), "Tiny.Field")
		log := v.text(t, "#correction-log")
		assert.Contains(t, log, "Felt.Field")
		assert.Equal(t, 1, strings.Count(log, "Tiny.Field"))
	})
	assert.Empty(t, v.Errors())
}
