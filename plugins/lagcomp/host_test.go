package lagcomp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/systems"
)

func TestAHostHitsARespawnedClientOnlyOnceItHasDrawnTheNewLife(t *testing.T) {
	g := newGame(t, &systems.Server{Hosted: true}, nil, gun)
	host, client := g.Spawn(vec{}), g.join(vec{0, 0, -5}, rough, 30)
	g.Play(second)
	var found [][]lagcomp.Hit
	ecs.On(g.App, func(_ ecs.Entity, f fired) { found = append(found, lagcomp.Overlap(g.App, f.Shot, 50, nil)) })
	require.NoError(t, g.Server.Respawn(client.OnServer(), vec{9, 0, 0}, 0))
	for shots := range 2 {
		ecs.Get[trigger](g.App, host).Pull = true
		g.Until(func() bool { return len(found) > shots })
		g.Play(200 * ms)
	}
	for _, hit := range found[0] {
		assert.InDelta(t, 9, hit.Pose.Position[0], 0.01)
	}
	require.Len(t, found[1], 1)
	assert.InDelta(t, 9, found[1][0].Pose.Position[0], 0.01)
}
