package plugintest

import (
	"slices"
	"sync"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
)

// yard puts one of each obstacle that an ability can run into within a second's run of the origin.
var yard = sync.OnceValue(func() *collision.Level {
	type v = mgl64.Vec3
	floor := collision.Box(v{-1000, -1, -1000}, v{1000, 0, 1000})
	step := collision.Box(v{2, 0, -2}, v{5, 0.3, 2})
	wall := collision.Box(v{-4, 0, -4}, v{4, 3, -3.5})
	roof := collision.Box(v{-5, 1.3, -2}, v{-2, 1.5, 2})
	deck := collision.Box(v{-2, 0, 2}, v{2, 0.2, 5})
	return &collision.Level{
		Solid:  mustMesh(slices.Concat(floor, step, wall, roof)),
		Bodies: []collision.Body{{Name: "platform", Mesh: mustMesh(deck), Path: collision.Shuttle{To: v{0, 0, 3}, Period: 4 * time.Second}}},
	}
})

func mustMesh(g collision.Geometry) *collision.Mesh {
	mesh, err := collision.NewMesh(g)
	if err != nil {
		panic(err)
	}
	return mesh
}
