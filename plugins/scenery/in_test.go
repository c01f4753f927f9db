package scenery_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

func TestInYieldsTheZonesThatTheCapsuleTouches(t *testing.T) {
	var tags []uint16
	server := &systems.Server{}
	app, err := ecs.New(server, scenery.Plugin{}, ecs.Func("lists zones", func(app *ecs.App) error {
		return systems.OnMove(app, systems.Finish, "lists zones", func(m *systems.Move) {
			tags = nil
			for zone := range scenery.In(m) {
				tags = append(tags, zone.Tag)
			}
		})
	}))
	require.NoError(t, err)
	// The zones are round the feet, at the head, 0.2 m from the axis, 0.5 m from the axis, and overhead.
	for tag, centre := range []vec{{}, {0, 2, 0}, {0.7, 1, 0}, {1, 1, 0}, {0, 3, 0}} {
		_, err := scenery.Mark(app, collision.Zone{Tag: uint16(tag), Position: centre, Size: vec{1, 1, 1}})
		require.NoError(t, err)
	}
	_, err = server.Spawn(vec{}, 0)
	require.NoError(t, err)
	require.NoError(t, app.Update(16*ms))
	assert.ElementsMatch(t, []uint16{0, 1, 2}, tags)
}
