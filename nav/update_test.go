package nav

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
)

func TestADoorOpensAndCloses(t *testing.T) {
	level := levelOf(t, strip(), doorway(1.5))
	level.Bodies = []collision.Body{{Name: "door", Mesh: meshOf(t, box(-0.05, 0, -1, 0.05, 3, 1))}}
	mesh, from, to := baked(t, level, Options{}), v3{-3, 0, 0}, v3{3, 0, 0}
	shut := mesh.Clone()
	assert.Equal(t, Partial, pathOf(mesh, from, to).Status)

	mesh.SetSwitch(0, false)
	assert.Equal(t, Partial, pathOf(mesh, from, to).Status, "nothing changes before Update")
	require.True(t, mesh.Update(0))
	open := pathOf(mesh, from, to)
	assert.Equal(t, Complete, open.Status)
	assert.Equal(t, Partial, pathOf(shut, from, to).Status, "a clone has its own doors")

	mesh.SetSwitch(0, false)
	mesh.SetSwitch(7, true)
	mesh.Update(0)
	assert.Equal(t, open.Version, mesh.Version())
	assert.Zero(t, testing.AllocsPerRun(10, func() { mesh.Update(time.Millisecond) }))

	mesh.SetSwitch(0, true)
	mesh.Update(0)
	assert.Greater(t, mesh.Version(), open.Version)
	assert.False(t, mesh.NewQuery().Valid(open.Corners))
}

func TestABuiltBridgeReachesPastTheLevel(t *testing.T) {
	mesh := baked(t, levelOf(t, strip()), walkOnly)
	mesh.SetBody(1, &collision.Body{Mesh: meshOf(t, box(-1, -0.2, -10, 1, 0, 10))}, collision.Pose{Position: v3{14, 0, 0}, Yaw: 90})
	mesh.Update(0)
	assert.Equal(t, Complete, pathOf(mesh, v3{}, v3{22, 0, 0}).Status)
	mesh.SetZone(2, &collision.Zone{Water: true, Size: v3{4, 4, 4}}, collision.Pose{Position: v3{10, 0, 0}})
	mesh.Update(0)
	assert.Equal(t, Partial, pathOf(mesh, v3{}, v3{22, 0, 0}).Status)
}

func drawingOf(mesh *Mesh) (corners []v3, links []Link) {
	for polygon := range mesh.Polygons() {
		corners = append(corners, polygon.Corners...)
	}
	for link := range mesh.Links() {
		links = append(links, *link)
	}
	return corners, links
}

func TestRebakingGivesWhatAFreshBakeWould(t *testing.T) {
	rng := seeded(5)
	level := levelOf(t, ground(20), box(-12, 0, 0, -9, 0.8, 6), box(3, 0, 3, 8, 2, 9))
	mesh := baked(t, level, Options{})
	pieces := map[components.NetID]collision.Body{}
	for range 24 {
		id := components.NetID(1 + rng.IntN(8))
		delete(pieces, id)
		if mesh.Remove(id); rng.IntN(4) > 0 {
			at := restingPose{v3{between(rng, -10, 10), 0, between(rng, -10, 10)}, between(rng, 0, 360)}
			body := collision.Body{Name: string(rune('a' + id)), Mesh: meshOf(t, box(0, 0, 0, between(rng, 1, 5), between(rng, 0.3, 2), 2))}
			mesh.SetBody(id, &body, at.At(0))
			body.Mesh = meshOf(t, body.Mesh.AppendTriangles(nil, v3{-9, -9, -9}, v3{9, 9, 9}).Turned(at.yaw).Moved(at.position))
			pieces[id] = body
		}
		// Changes also come in the middle of a rebake.
		mesh.Update(time.Duration(1+rng.IntN(12)) * time.Millisecond)
	}
	for !mesh.Update(time.Millisecond) {
	}
	for id := range components.NetID(9) {
		if body, built := pieces[id]; built {
			level.Bodies = append(level.Bodies, body)
		}
	}
	corners, links := drawingOf(mesh)
	freshCorners, freshLinks := drawingOf(baked(t, level, Options{}))
	near := func(a, b v3) bool { return a.Sub(b).Len() < 1e-4 }
	assert.True(t, slices.EqualFunc(freshCorners, corners, near), "%d corners, and %d when fresh", len(corners), len(freshCorners))
	assert.True(t, slices.EqualFunc(freshLinks, links, func(a, b Link) bool { return a.Kind == b.Kind && near(a.From, b.From) && near(a.To, b.To) }),
		"%d links, and %d when fresh", len(links), len(freshLinks))
	assert.NotEmpty(t, links)
}

func TestAChangeRebakesOnlyNearbyTilesWithinTheBudget(t *testing.T) {
	mesh := baked(t, levelOf(t, ground(60)), Options{})
	before, far := mesh.current.Load(), pathOf(mesh, v3{-50, 0, -50}, v3{-50, 0, 50})
	mesh.SetBody(1, &collision.Body{Mesh: meshOf(t, box(0, 0, 0, 2, 3, 2))}, collision.Pose{Position: v3{12, 0, 12}})
	ticks := 1
	for ; !mesh.Update(250 * time.Microsecond); ticks++ {
		require.Equal(t, before.version, mesh.Version(), "a rebake is published whole")
	}
	assert.Greater(t, ticks, 4)
	assert.Less(t, ticks, 30)
	rebaked := 0
	for i, ground := range mesh.current.Load().ground {
		if ground != before.ground[i] {
			rebaked++
		}
	}
	assert.Equal(t, 1, rebaked)
	assert.True(t, mesh.NewQuery().Valid(far.Corners))
}

func TestQueriesRunDuringUpdates(t *testing.T) {
	mesh := baked(t, levelOf(t, strip()), Options{})
	var stop atomic.Bool
	var readers sync.WaitGroup
	for range 3 {
		readers.Go(func() {
			var path Path
			for q := mesh.NewQuery(); !stop.Load(); runtime.Gosched() {
				status := q.Path(&path, v3{-3, 0, 0}, v3{3, 0, 0})
				assert.Equal(t, path.Version%2 == 1, status == Complete)
			}
		})
	}
	wall := &collision.Body{Mesh: meshOf(t, box(0, 0, -3, 0.2, 3, 3))}
	for range 5 {
		mesh.SetBody(1, wall, collision.Pose{})
		mesh.Update(0)
		mesh.Remove(1)
		mesh.Update(0)
	}
	stop.Store(true)
	readers.Wait()
}

func TestSceneryFarBeyondASmallLevelIsGround(t *testing.T) {
	mesh := baked(t, levelOf(t, ground(5)), Options{})
	mesh.SetBody(1, &collision.Body{Mesh: meshOf(t, box(5, -1, -2, 200, 0, 2))}, collision.Pose{})
	mesh.Update(0)
	assert.Equal(t, Complete, pathOf(mesh, v3{}, v3{195, 0, 0}).Status)
}

func TestCloseEndsARebakeAndLosesNoChange(t *testing.T) {
	others := goleak.IgnoreCurrent()
	mesh, from, to := baked(t, levelOf(t, strip()), Options{}), v3{-3, 0, 0}, v3{3, 0, 0}
	mesh.SetBody(1, &collision.Body{Mesh: meshOf(t, box(0, 0, -3, 0.2, 3, 3))}, collision.Pose{})
	// Each round is closed at a later point of the work.
	for budget := time.Microsecond; !mesh.Update(budget); budget *= 2 {
		mesh.Close()
		goleak.VerifyNone(t, others)
		require.Equal(t, Complete, pathOf(mesh, from, to).Status)
	}
	mesh.Close()
	mesh.Close()
	goleak.VerifyNone(t, others)
	assert.Equal(t, Partial, pathOf(mesh, from, to).Status)
}

func TestAnAbandonedRebakeEnds(t *testing.T) {
	// A game's Progress may well refer to whatever holds the mesh.
	owner := new(struct{ mesh *Mesh })
	mesh := baked(t, levelOf(t, strip()), Options{Progress: func(int, int) { assert.Nil(t, owner.mesh) }})
	owner.mesh = mesh
	mesh.SetBody(1, &collision.Body{Mesh: meshOf(t, box(0, 0, 0, 1, 1, 1))}, collision.Pose{})
	require.False(t, mesh.Update(time.Microsecond))
	// Only the goroutine holds the worker, once the mesh has gone.
	var freed atomic.Bool
	runtime.AddCleanup(mesh.rebake.worker, func(freed *atomic.Bool) { freed.Store(true) }, &freed)
	require.Eventually(t, func() bool {
		runtime.GC()
		return freed.Load()
	}, time.Minute, time.Millisecond)
}
