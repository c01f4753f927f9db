package web

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/internal/test/browsertest"
)

const (
	land, slide  = input.DispatchTouchEventTypeTouchStart, input.DispatchTouchEventTypeTouchMove
	lift, cancel = input.DispatchTouchEventTypeTouchEnd, input.DispatchTouchEventTypeTouchCancel
)

func phone(width, height int64) action {
	return chromedp.EmulateViewport(width, height, chromedp.EmulateMobile, chromedp.EmulateTouch)
}

// touch takes every finger that is down, in the order in which they landed.
func (v *visitor) touch(t *testing.T, kind input.DispatchTouchEventType, fingers ...mgl64.Vec2) {
	t.Helper()
	event := input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{}}
	for id, at := range fingers {
		event.TouchPoints = append(event.TouchPoints, &input.TouchPoint{X: at[0], Y: at[1], ID: new(float64(id))})
	}
	_, err := chromedp.Call(v.Context, input.DispatchTouchEvent, event)
	require.NoError(t, err)
}

func (v *visitor) tap(t *testing.T, selector string) {
	t.Helper()
	v.touch(t, land, v.centre(t, selector))
	v.touch(t, lift)
}

// setLabOpen taps until it is so, since a busy machine can stretch a tap into a long press.
func (v *visitor) setLabOpen(t *testing.T, open bool) {
	t.Helper()
	eventually(t, func() (bool, string) {
		if browsertest.Eval[bool](t, v.Page, "document.getElementById('lab').checkVisibility()") == open {
			return true, ""
		}
		v.tap(t, "#lab-toggle")
		browsertest.Eval[bool](t, v.Page, "new Promise((done) => setTimeout(done, 500, true))")
		return false, "the lab's button"
	})
}

// layoutFaults lists the parts of the page that are missing, cut off, too small for a finger, or on top of each other.
const layoutFaults = `(() => {
	const faults = [];
	const buffs = document.getElementById('buffs');
	buffs.innerHTML = '<li><b>snare</b><span>1.5</span><bdi>WWWWWWWWWWWWWWWW</bdi></li>'.repeat(6);
	const parts = [...document.querySelectorAll('#scores, #buffs, #lab-toggle, #crosshair, #stick, #pad > *, #weapons [data-action], #bars')];
	const lab = document.getElementById('lab');
	if (lab.checkVisibility()) parts.push(lab);
	const name = (part) => part.id || part.dataset.action;
	parts.forEach((part, i) => {
		const a = part.getBoundingClientRect();
		if (!a.width || a.left < 0 || a.top < 0 || a.right > screen.width + 0.5 || a.bottom > screen.height + 0.5) faults.push(name(part) + ' is not all on the screen');
		if (part.dataset.action && Math.min(a.width, a.height) < 36) faults.push(name(part) + ' is small');
		for (const other of parts.slice(0, i)) {
			const b = other.getBoundingClientRect();
			if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom) faults.push(name(part) + ' covers ' + name(other));
		}
	});
	for (const part of [document.documentElement, lab]) {
		if (part.scrollWidth > part.clientWidth) faults.push(part.tagName + ' scrolls sideways');
	}
	buffs.replaceChildren();
	return faults;
})()`

func TestOnAPhone(t *testing.T) {
	browser, h := startBrowser(t), startHost(t)
	v := h.visit(t, browser, url.Values{}, phone(390, 844))
	v.await(t, "!document.getElementById('hud').hidden") // until it is drawn, its text has the hidden parts too
	v.awaitText(t, "#prompt", "Drag on the left")
	assert.NotContains(t, v.text(t, "#hud"), "Click")
	thumb := mgl64.Vec2{90, 300}
	walking, sprinting := thumb.Sub(mgl64.Vec2{0, 50}), thumb.Sub(mgl64.Vec2{0, 100})

	t.Run("the layout fits", func(t *testing.T) {
		for _, size := range [][2]int64{{844, 390}, {360, 740}, {390, 844}} {
			v.do(t, phone(size[0], size[1]))
			v.await(t, fmt.Sprintf("innerWidth === %d && !document.getElementById('hud').hidden", size[0]))
			for _, open := range []bool{true, false} {
				v.setLabOpen(t, open)
				assert.Empty(t, browsertest.Eval[[]string](t, v.Page, layoutFaults), "%v, with the lab open: %v", size, open)
			}
		}
	})
	t.Run("the stick walks and sprints", func(t *testing.T) {
		start := h.sees(v.id)
		v.touch(t, land, thumb)
		v.touch(t, slide, walking)
		eventually(t, func() (bool, string) { return h.sees(v.id).Position[2] < start.Position[2]-1, "a walk" })
		assert.False(t, h.sees(v.id).Ever["sprinting"])
		v.touch(t, slide, sprinting)
		eventually(t, func() (bool, string) { return h.sees(v.id).Ever["sprinting"], "a sprint" })
		v.touch(t, lift)
		v.await(t, "!seen.figures[seen.own].moving")
		assert.InDelta(t, start.Position[0], h.sees(v.id).Position[0], 0.01)
	})
	t.Run("a second finger works the lab, and a cancelled touch lets go", func(t *testing.T) {
		v.setLabOpen(t, true)
		snareMe := v.centre(t, "#snare-me")
		v.touch(t, land, thumb)
		v.touch(t, slide, sprinting)
		v.touch(t, land, sprinting, snareMe)
		_, err := chromedp.Call(v.Context, input.DispatchTouchEvent, input.DispatchTouchEventParams{
			Type: lift, TouchPoints: []*input.TouchPoint{{X: snareMe[0], Y: snareMe[1], ID: new(1.0)}}, // the second finger alone
		})
		require.NoError(t, err)
		eventually(t, func() (bool, string) { return h.sees(v.id).Ever["snared"], "a snare" })
		v.awaitText(t, "#buffs", "snare")
		v.touch(t, cancel)
		v.await(t, "!seen.figures[seen.own].moving && !document.querySelector('.down')")
		v.setLabOpen(t, false)
	})
	t.Run("one thumb looks while the other is on the stick", func(t *testing.T) {
		v.run(t, "seen.before = seen.view")
		v.touch(t, land, thumb)
		v.touch(t, land, thumb, mgl64.Vec2{250, 400})
		v.touch(t, slide, thumb, mgl64.Vec2{350, 350})
		v.touch(t, lift)
		v.await(t, "Math.abs(seen.before.yaw - seen.view.yaw - 30) < 1 && Math.abs(seen.view.pitch - seen.before.pitch - 15) < 1")
	})
	t.Run("the buttons", func(t *testing.T) {
		for _, c := range [][2]string{
			{"weapon3", "seen.view.weapon === 2"},
			{"fire", "seen.shots > 0"},
			{"crouch", "seen.me.crouching"},
			{"prone", "seen.me.prone"},
			{"prone", "!seen.me.prone && !seen.me.crouching"},
			{"aim", "document.querySelector('[data-action=aim].down')"},
			{"aim", "!document.querySelector('.down')"},
			{"jump", "seen.figures[seen.own].ever.airborne"},
			{"dash", "seen.dashed"},
			{"switchKind", "seen.me.heavy"},
		} {
			v.tap(t, fmt.Sprintf("[data-action=%s]", c[0]))
			v.await(t, c[1])
		}
	})
	t.Run("a tap on the view takes no mouse", func(t *testing.T) {
		v.tap(t, "#view")
		v.run(t, "seen.before = seen.view")
		v.await(t, "seen.view !== seen.before")
		assert.False(t, browsertest.Eval[bool](t, v.Page, "!!document.pointerLockElement"))
	})
	assert.Empty(t, v.Errors())
}
