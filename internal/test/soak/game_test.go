package soak

import (
	"fmt"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/collision/tiled"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/session"
	"github.com/surefoot-go/surefoot/session/keeper"
	"github.com/surefoot-go/surefoot/systems"
)

// A yard and a hall, seen from above, with a doorway between them.
const keep = `<map orientation="orthogonal" width="9" height="9" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="stone" tilewidth="16" tileheight="16"/>
<layer name="walls" width="9" height="9"><data encoding="csv">
1,1,1,1,1,1,1,1,1,
1,0,0,0,0,0,0,0,1,
1,0,0,0,0,0,0,0,1,
1,1,1,1,0,1,1,1,1,
1,0,0,0,0,0,0,0,1,
1,0,0,0,0,0,0,0,1,
1,0,0,0,0,0,0,0,1,
1,0,0,0,0,0,0,0,1,
1,1,1,1,1,1,1,1,1</data></layer>
<objectgroup name="things">
<object id="1" type="start" x="72" y="80"><point/></object>
<object id="2" type="guard" x="68" y="56"><point/></object>
<object id="3" type="guard" x="76" y="56"><point/></object>
<object id="4" type="harbour" x="40" y="104"><point/></object>
</objectgroup></map>`

var boots = modifier.Kind{Name: "boots", Tags: []string{"item"}, Levels: []modifier.Level{{}}}

type game struct {
	*harness.Match
	t    *testing.T
	keep *scene.Scene
	door *door
	ship ecs.Entity
	// guests counts those who have joined with no name of their own.
	guests int
}

func newGame(t *testing.T) *game {
	keep, err := tiled.Load(fstest.MapFS{"keep.tmx": {Data: []byte(keep)}}, "keep.tmx", collision.FileOptions{TopDown: true, Scale: 3, Depth: 12})
	require.NoError(t, err)
	level, err := keep.Level(scene.Rules{})
	require.NoError(t, err)
	hero, guard := components.DefaultSettings(), components.DefaultSettings()
	hero.Blocks, guard.Blocks = true, true
	guard.Capsule.Radius = 0.7
	class := func(name string, energy float64) systems.Kind {
		plugins := []ecs.Plugin{sprint.Plugin{}, stamina.Plugin{Max: energy}, boots, hexes, aware, masonry, archery, attach.Plugin{}, scenery.Plugin{}, ladder.Plugin{}, systems.Tunable{}}
		return systems.Kind{Name: name, Settings: &hero, Plugins: append(plugins, traversal...)}
	}
	g := &game{t: t, keep: keep}
	g.door = newDoor(g, func(p keeper.Player, a systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Kind: p.Data, Position: g.place("start").Add(mgl64.Vec3{float64(a.Client%5) - 2, 0, 0})}, nil
	})
	server := &systems.Server{Admit: g.door.Admit}
	g.Match, err = harness.New(harness.Config{Seed: 1, Server: server, ServerPlugins: []ecs.Plugin{&g.door.Keeper}, Plugins: func() []ecs.Plugin {
		return []ecs.Plugin{
			systems.Movement{Level: level}, session.Plugin{}, transfers, navigation,
			class("knight", 200), class("rogue", 60), systems.Kind{Name: "guard", Settings: &guard},
		}
	}})
	require.NoError(t, err)
	g.door.watch(g)
	t.Cleanup(func() { require.NoError(t, g.door.Close()) })
	for _, post := range keep.Find("guard") {
		_, err := g.Server.SpawnKind("guard", post.Position, 180)
		require.NoError(t, err)
	}
	return g
}

func (g *game) place(name string) mgl64.Vec3 { return g.keep.Find(name)[0].Position }

func (g *game) run(d time.Duration) {
	g.t.Helper()
	require.NoError(g.t, g.Run(d))
}

func (g *game) join(class string, rtt time.Duration, fps float64) *harness.Player {
	g.guests++
	return g.joinAs(fmt.Sprint("guest ", g.guests), class, rtt, fps)
}

// joinAs gives a player the character that is stored under a name, or a new one of a class.
func (g *game) joinAs(name, class string, rtt time.Duration, fps float64) *harness.Player {
	client := &systems.Client{Token: g.door.ticket(g, name, class)}
	p, err := g.Join(harness.PlayerConfig{Client: client, FPS: fps, Link: simlink.Conditions{RTT: rtt, Jitter: 15 * time.Millisecond, Loss: 0.02}})
	require.NoError(g.t, err)
	return p
}

func (g *game) buildShip() ecs.Entity {
	ship, err := scenery.Build(g.App, scenery.Body{Size: mgl64.Vec3{4, 0.3, 5}, Position: g.place("harbour").Add(mgl64.Vec3{0, 0.2, 0})})
	require.NoError(g.t, err)
	g.ship = ship
	return ship
}

func (g *game) giveBoots(p *harness.Player, speed float64) {
	_, err := boots.ApplyWith(g.App, p.OnServer(), modifier.Options{Speed: &speed, Duration: 3 * time.Second}, systems.Acknowledged())
	require.NoError(g.t, err)
}
