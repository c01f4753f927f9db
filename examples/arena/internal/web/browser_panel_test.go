package web

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/internal/test/browsertest"
	"github.com/surefoot-go/surefoot/systems"
)

func (v *visitor) swipe(t *testing.T, from, by mgl64.Vec2) {
	t.Helper()
	v.touch(t, land, from)
	for _, share := range []float64{0.05, 0.3, 0.6, 1} {
		v.touch(t, slide, from.Add(by.Mul(share)))
	}
	v.run(t, "seen.before = seen.view")
	v.await(t, "seen.view !== seen.before") // a finger that has rested flings nothing
	v.touch(t, lift)
}

func TestThePanelAndScoresOnAPhone(t *testing.T) {
	browser, h := startBrowser(t), startHost(t)
	v := h.visit(t, browser, url.Values{}, phone(360, 640))
	v.setLabOpen(t, true)

	t.Run("a swipe scrolls, and changes nothing", func(t *testing.T) {
		v.run(t, "seen.inputs = 0; addEventListener('input', () => seen.inputs++)")
		for _, control := range []string{"#snare-me", "[name=latency]"} {
			from := v.centre(t, control)
			v.run(t, "seen.scrolled = document.getElementById('lab').scrollTop")
			v.swipe(t, from, mgl64.Vec2{6, -90})
			v.await(t, "document.getElementById('lab').scrollTop > seen.scrolled")
		}
		browsertest.Eval[bool](t, v.Page, "new Promise((done) => setTimeout(done, 700, true))") // time for a snare to land
		assert.Zero(t, browsertest.Eval[int](t, v.Page, "seen.inputs"))
		assert.False(t, h.sees(v.id).Ever["snared"])
	})
	t.Run("a tap or a sideways drag moves a slider", func(t *testing.T) {
		v.tap(t, "[name=jitter]")
		v.awaitText(t, "#jitter-out", "50 ms")
		v.swipe(t, v.centre(t, "[name=jitter]"), mgl64.Vec2{-120, 0})
		v.await(t, "document.getElementById('jitter-out').textContent === '0 ms'")
	})
	t.Run("a friend with no points is listed", func(t *testing.T) {
		h.locked(func() {
			for i := range 9 {
				e, err := h.server.Spawn(mgl64.Vec3{-23.5, 0, float64(-2 * i)}, 0)
				require.NoError(t, err)
				name, err := game.ParseName(fmt.Sprint("Friend ", i))
				require.NoError(t, err)
				ecs.Set(h.app, e, game.Player{Name: name, Score: uint16(i), Bot: i > 0, Health: game.MaxHealth})
			}
		})
		v.awaitText(t, "#scores", "Friend 8")
		v.awaitText(t, "#scores", "Friend 0")
	})
	t.Run("a rename warns of its cost, and then reports it", func(t *testing.T) {
		h.locked(func() {
			own, _ := systems.Find(h.app, v.id)
			ecs.Get[game.Player](h.app, own).Score = 3
		})
		v.run(t, "document.getElementById('name').focus()")
		v.awaitText(t, "#rename", "Rejoining drops your score of 3.")
		v.run(t, "document.getElementById('name').value = 'Grace'; document.getElementById('rename').requestSubmit()")
		v.awaitText(t, "#toast", "You rejoined as a new player, so your score of 3 is gone.")
	})
	assert.Empty(t, v.Errors())
}
