package plugintest

import (
	"math/rand/v2"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
)

// leash is how far the others stray, in metres, before they run back to the character under test.
const leash = 2.5

// other is a character that the server plays beside the character under test.
type other struct {
	entity ecs.Entity
	input  generator
}

// playOthers spawns any that are missing, and gives each its input for the next dt.
func (t *trial) playOthers(dt time.Duration) error {
	app := t.match.App
	for len(t.crowd) < t.others {
		e, err := t.match.Server.SpawnKind(t.kind, t.spawn.Add(exact.Forward(360*t.random.Float64())), 0)
		if err != nil {
			return err
		}
		input := generator{random: rand.New(rand.NewPCG(t.random.Uint64(), 0)), catalog: t.probes[0].runner.Catalog}
		t.crowd = append(t.crowd, other{e, input})
	}
	centre := ecs.Get[components.Movement](app, t.player.OnServer())
	for i := range t.crowd {
		o := &t.crowd[i]
		state := ecs.Get[components.Movement](app, o.entity)
		if state == nil || centre == nil {
			continue
		}
		o.input.frame(app, o.entity, dt)
		if way := centre.Position.Sub(state.Position); exact.Len(way) > leash {
			ecs.Get[components.Input](app, o.entity).Stick = mgl64.Vec2{way[0], way[2]}
		}
	}
	return nil
}
