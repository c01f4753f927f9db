//go:build !js

package bridge

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/host/bridge/testdata/yard"
	"github.com/surefoot-go/surefoot/internal/test/browsertest"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

func TestAPagePlaysThroughTheBridge(t *testing.T) {
	needBrowser(t)
	s := serve(t, scriptedPage)
	var npc, coin, crate ecs.Entity
	var err error
	s.Do(func() {
		npc, err = s.server.Spawn(mgl64.Vec3{10, 0, 0}, 90)
		require.NoError(t, err)
		crate, err = scenery.Build(s.app, scenery.Body{Size: mgl64.Vec3{2, 2, 2}, Position: mgl64.Vec3{-10, 1, 0}, Tag: 7})
		require.NoError(t, err)
		coin = s.app.World().NewEntity()
		ecs.Set(s.app, coin, yard.Coin{Position: mgl64.Vec3{1, 2, 3}, Worth: [3]int16{-5, 0, 300}})
	})
	p := browsertest.Start(t, chromedp.WindowSize(400, 300)).Open(t, s.with(`{"lag": {"rtt": 200}}`))
	await(t, p, "globalThis.game?.me && game.entities.length === 4")
	s.Do(func() {
		find := "globalThis.npc = game.entity(%d); globalThis.coin = game.entity(%d); globalThis.crate = game.entity(%d)"
		do(t, p, fmt.Sprintf(find, systems.IDOf(s.app, npc), systems.IDOf(s.app, coin), systems.IDOf(s.app, crate)))
	})

	t.Run("the progress bar had the game's name", func(t *testing.T) {
		expect(t, p, `[true, true, "playing"]`, "[bars.has('Loading The yard'), document.getElementById('status').hidden, game.status.state]")
	})
	t.Run("entities have poses and components", func(t *testing.T) {
		expect(t, p, `[10, 90, true, false, "", 1.76]`, "[npc.position.x, npc.yaw, npc.isCharacter, npc.own, npc.kind, npc.get('components.Movement').capsule.height]")
		expect(t, p, `[{"x": 1, "y": 2, "z": 3}, [-5, 0, 300], [300, 0, -5], null]`, "[coin.position, coin.get('yard.Coin').worth, [...coin.get('yard.Coin').worth].reverse(), coin.get('yard.Waves')]")
		expect(t, p, `[{"x": -10, "y": 1, "z": 0}, 7, 108, null]`, "[crate.position, crate.get('components.Scenery').form.tag, game.meshOf(crate)[0].positions.length, game.meshOf(npc)]")
	})
	t.Run("the level and rays", func(t *testing.T) {
		expect(t, p, `[["brick", 108], ["grass", 108]]`, "game.level().solid.map((s) => [s.material, s.positions.length]).sort()")
		expect(t, p, `["lift", 50, true]`, "[game.level().bodies[0].name, game.bodies[0].position.x, game.bodies[0].on]")
		do(t, p, "globalThis.eye = { x: 0, y: 1, z: 0 }")
		expect(t, p, `{"point": {"x": 0, "y": 1, "z": -20}, "normal": {"x": 0, "y": 0, "z": 1}, "distance": 20, "material": "brick"}`, "game.ray(eye, { x: 0, y: 0, z: -3 }, Infinity)")
		expect(t, p, `[true, null]`, "[game.ray(eye, { x: -1, y: 0, z: 0 }, 30).entity === crate, game.ray(eye, { x: 1, y: 0, z: 0 }, 30)]")
		expect(t, p, `true`, "game.shoot(eye, { x: 1, y: 0, z: 0 }, 30).entity === npc")
		expect(t, p, `true`, "game.debugLines(eye, 3).positions.length > 50")
	})
	t.Run("a message makes the round trip", func(t *testing.T) {
		do(t, p, "game.send('yard.Chat', { text: 'héllo 🐐', to: [1, 4294967295], at: eye, id: 2n ** 64n - 1n, offset: -(2 ** 40) - 3, wait: -1.5, lines: [{ words: ['a', ''] }, {}] })")
		await(t, p, "heard.some((h) => h.name === 'yard.Chat')")
		expect(t, p, `{"text": "héllo 🐐", "to": [1, 4294967295], "at": {"x": 0, "y": 1, "z": 0}, "id": "18446744073709551615n", "offset": -1099511627779, "wait": -1.5,
			"lines": [{"words": ["a", ""]}, {"words": []}]}`, "heard.find((h) => h.name === 'yard.Chat').event")
	})
	t.Run("mistakes are named", func(t *testing.T) {
		for statements, want := range map[string]string{
			"game.send('yard.Chat', { txet: '' })":      "yard.Chat has no field txet",
			"game.send('yard.Chat', { to: [-1] })":      "yard.Chat.to[0] is -1, and must be a whole number from 0 to 4294967295",
			"game.send('yard.Chat', { at: { x: NaN }})": "yard.Chat.at.x is NaN",
			"game.send('yard.Waved', {})":               `no message "yard.Waved". It has: yard.Chat`,
			"game.on('yard.Wave', () => {})":            `no event "yard.Wave"`,
			"npc.get('Waves')":                          `no component "Waves"`,
			"npc.modifier('fast')":                      `no modifier "fast"`,
			"game.input['yard.Buttons'].waev = true":    "waev",
			"npc.get('yard.Waves').count = 1":           "count",
			"game.join({ transport: 'udp' })":           "want auto, webtransport or websocket",
			"game.join({ lag: { loss: 5 } })":           "Loss",
		} {
			assert.Contains(t, thrown(t, p, statements), want)
		}
	})
	t.Run("input moves the character, even as Go's memory grows", func(t *testing.T) {
		do(t, p, `globalThis.move = game.input['components.Input']; globalThis.waves = game.me.get('yard.Waves');
			game.call('main.Strain', { megabytes: 64 });
			move.stick = { x: 0, y: -1 }; game.input['sprint.Input'].level = 1;
			Object.assign(game.input['yard.Buttons'], { tool: 999, wave: true }).wave = false`)
		await(t, p, "game.me.position.z < -19.5")
		expect(t, p, `[1, [[{"tool": 255}, true]]]`, "[waves.count, heard.filter((h) => h.name === 'yard.Waved').map((h) => [h.event, h.entity.own])]")
		require.Eventually(t, func() (arrived bool) {
			s.Do(func() {
				own, _ := s.server.Character(s.server.Clients(nil)[0].Client)
				arrived = ecs.Get[components.Movement](s.app, own).Position[2] < -19.5 && ecs.Get[yard.Waves](s.app, own).Count == 1
			})
			return arrived
		}, patience, 20*time.Millisecond)
		assert.Greater(t, browsertest.Eval[float64](t, p, "game.stats.rtt"), 190.0)
	})
	t.Run("a modifier shows on a proxy", func(t *testing.T) {
		s.Do(func() { _, err = modifier.Snare.Apply(s.app, npc, 1, time.Minute, systems.Immediate()) })
		require.NoError(t, err)
		await(t, p, "npc.modifier('snare') === 1 && heard.some((h) => h.name === 'modifier.Added' && game.modifierName(h.event.kind) === 'snare')")
		expect(t, p, `[true, 0, 0]`, "[npc.modifierLeft('snare') > 30, npc.modifier('root'), game.me.modifier('snare')]")
	})
	t.Run("an entity despawns", func(t *testing.T) {
		s.Do(func() { err = s.server.Despawn(npc) })
		require.NoError(t, err)
		await(t, p, "heard.some((h) => h.name === 'despawn' && h.entity === npc)")
		expect(t, p, `[false, null, null, 3, 0]`, "[npc.alive, npc.get('yard.Waves'), game.entity(npc.id), game.entities.length, npc.modifier('snare')]")
	})
	t.Run("a full server is joined once there is room", func(t *testing.T) {
		first := s.clients()[0]
		s.Do(func() {
			s.server.Admit = func(systems.Applicant) (systems.Admission, error) { return systems.Admission{}, systems.ErrServerFull }
			err = s.server.Disconnect(first.Client, "a test")
		})
		require.NoError(t, err)
		awaitNotice(t, p, "The server is full")
		do(t, p, "move.stick.x = 1")
		s.Do(func() {
			s.server.Admit = func(systems.Applicant) (systems.Admission, error) { return systems.Admission{Yaw: 45}, nil }
		})
		await(t, p, "game.me && document.getElementById('status').hidden")
		expect(t, p, `[0, 45]`, "[move.stick.x, move.yaw]")
	})
	assert.Empty(t, p.Errors())
	t.Run("a crash is shown", func(t *testing.T) {
		thrown(t, p, "game.call('main.Crash', {})")
		awaitNotice(t, p, "The game has stopped")
	})
}

func TestAPageOfAnotherBuildOffersAReload(t *testing.T) {
	needBrowser(t)
	type novelty struct{ On bool }
	s := serve(t, scriptedPage, ecs.Func("novelty", func(app *ecs.App) error { systems.Predicted[novelty](app); return nil }))
	p := browsertest.Start(t, chromedp.WindowSize(400, 300)).Open(t, s.with(`{"wasm": "client.wasm"}`)) // as from a host of files
	awaitNotice(t, p, "different versions")
	expect(t, p, `["Reload", true]`, "[document.querySelector('#status button').innerText, game.status.cause.includes('novelty')]")
}
