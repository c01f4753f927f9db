//go:build !js

package bridge

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/cdproto/heapprofiler"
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
	t.Run("writing false cancels no press in an array", func(t *testing.T) {
		do(t, p, "globalThis.slots = game.input['yard.Buttons'].slots")
		expect(t, p, `[false, true]`, "(slots[1] = true, slots[1] = false, slots)")
		await(t, p, "!slots[1]")
	})
	t.Run("goroutines may print during a call", func(t *testing.T) {
		assert.Empty(t, thrown(t, p, "for (let i = 0; i < 5; i++) game.call('main.Chatter', {})"))
		expect(t, p, `"playing"`, "game.status.state")
	})
	t.Run("a ball has a size, and a crate has triangles as it falls", func(t *testing.T) {
		var ball, box ecs.Entity
		s.Do(func() {
			ball, err = scenery.Toss(s.app, scenery.Loose{Radius: 0.25, Position: mgl64.Vec3{20, 1, 0}})
			require.NoError(t, err)
			box, err = scenery.Toss(s.app, scenery.Loose{Radius: 1, Solid: true, Position: mgl64.Vec3{25, 30, 0}})
			require.NoError(t, err)
		})
		do(t, p, "globalThis.loose = (isSolid) => game.entities.find((e) => e.get('components.Scenery')?.form.loose && e.get('components.Scenery').form.solid === isSolid)")
		await(t, p, "loose(true) && Math.abs(loose(false)?.position.y - 0.25) < 0.01")
		expect(t, p, `[0.5, null, 108]`, "[loose(false).get('components.Scenery').form.size.x, game.meshOf(loose(false)), game.meshOf(loose(true))[0].positions.length]")
		s.Do(func() { err = errors.Join(s.server.Despawn(ball), s.server.Despawn(box)) })
		require.NoError(t, err)
		await(t, p, "game.entities.length === 4")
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
	t.Run("a kicked player is told why, and joins a full server once there is room", func(t *testing.T) {
		first := s.clients()[0]
		s.Do(func() {
			s.server.Admit = func(systems.Applicant) (systems.Admission, error) { return systems.Admission{}, systems.ErrServerFull }
			err = s.server.Disconnect(first.Client, "<b>rude</b>")
		})
		require.NoError(t, err)
		awaitNotice(t, p, "<b>rude</b>")
		expect(t, p, `["kicked", "Reload"]`, "[game.status.state, document.querySelector('#status button').innerText]")
		do(t, p, "game.join()")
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
		assert.Contains(t, thrown(t, p, "game.call('main.Crash', {})"), "panicked")
		awaitNotice(t, p, "The game has stopped")
	})
	const another = "import('./surefoot/index.js').then(({ connect }) => connect(%s)).then((game) => %s).catch((error) => error.message)"
	t.Run("so are a command that sleeps, and an address with no scheme", func(t *testing.T) {
		assert.Contains(t, browsertest.Eval[string](t, p, fmt.Sprintf(another, "{ join: false }", "game.call('main.Sleep', {})")), "waited for a timer")
		assert.Contains(t, browsertest.Eval[string](t, p, fmt.Sprintf(another, "{ server: 'localhost:1' }", "''")), `must be such as "http://`)
	})
	t.Run("a closed game is freed", func(t *testing.T) {
		do(t, p, `const instantiate = WebAssembly.instantiate;
			WebAssembly.instantiate = (...args) => instantiate(...args).then((made) => ((globalThis.memory = new WeakRef(made.exports.mem)), made))`)
		assert.Empty(t, browsertest.Eval[string](t, p, fmt.Sprintf(another, "{ join: false }", "(game.close(), '')")))
		require.Eventually(t, func() bool {
			_, err := chromedp.Call(p.Context, heapprofiler.CollectGarbage, struct{}{})
			return err == nil && browsertest.Eval[bool](t, p, "!memory.deref()")
		}, 10*time.Second, 500*time.Millisecond)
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
