package bench

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/levelfile"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/nav"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/systems"
)

type pathFigures struct {
	BuildMS float64 `json:"build_ms"`
	PathUS  float64 `json:"path_us"`
	// Walked is the share of the complete paths that a character follows in time.
	Walked    float64 `json:"walked"`
	Complete  float64 `json:"complete"`
	Polygons  int     `json:"polygons"`
	Triangles int     `json:"triangles"`
}

// route is a start and a goal, and once it has a path, that path's length.
type route struct {
	from, to mgl64.Vec3
	length   float64
}

// measurePaths bakes a mesh with no links, and finds and walks a path for each pair of points. Times are the process's CPU time.
func measurePaths(levelPath, pairsPath, lengthsPath string) (f pathFigures, err error) {
	routes, err := readFile(pairsPath, func(r io.Reader) ([]route, error) {
		return readRows(r, "pairs", "x y z x y z", func(v []float64) route { return route{from: mgl64.Vec3(v), to: mgl64.Vec3(v[3:])} })
	})
	if err != nil {
		return f, err
	}
	var c course
	if err := c.loadLevel(func() (collision.Geometry, error) { return levelfile.LoadPath(levelPath, collision.FileOptions{}) }); err != nil {
		return f, err
	}
	level := &collision.Level{Solid: c.mesh}
	runtime.GC() // the loader's garbage is not the bake's
	var mesh *nav.Mesh
	baking, err := processTimeOf(func() (err error) {
		mesh, err = nav.Bake(context.Background(), level, nav.Options{NoJumps: true, NoDrops: true, NoLadders: true})
		return err
	})
	if err != nil {
		return f, err
	}
	f.BuildMS, f.Triangles = rounded(milliseconds(baking)), c.mesh.Len()
	for range mesh.Polygons() {
		f.Polygons++
	}
	complete, lengths := findPaths(mesh, routes)
	if err := os.WriteFile(lengthsPath, lengths, 0o666); err != nil {
		return f, err
	}
	if f.PathUS, err = timePaths(mesh, routes); err != nil {
		return f, err
	}
	walked, err := walkPaths(level, mesh, complete)
	f.Complete, f.Walked = float64(len(complete))/float64(len(routes)), float64(walked)/float64(max(len(complete), 1))
	return f, err
}

func processTimeOf(work func() error) (time.Duration, error) {
	start, err := processTime()
	if err != nil {
		return 0, err
	}
	if err := work(); err != nil {
		return 0, err
	}
	end, err := processTime()
	return end - start, err
}

// findPaths returns the routes that have a complete path, with their ends put on the mesh, and a line of text for every route.
func findPaths(mesh *nav.Mesh, routes []route) (complete []route, lengths []byte) {
	query, path := mesh.NewQuery(), nav.Path{}
	for _, r := range routes {
		length := -1.0
		if query.Path(&path, r.from, r.to) == nav.Complete {
			length = path.Length()
			complete = append(complete, route{path.Corners[0].Position, path.Corners[len(path.Corners)-1].Position, length})
		}
		lengths = fmt.Appendf(lengths, "%.6g\n", length)
	}
	return complete, lengths
}

// timePaths returns the mean time of a query, in microseconds.
func timePaths(mesh *nav.Mesh, routes []route) (float64, error) {
	const roundsOfEach = 50
	query, path := mesh.NewQuery(), nav.Path{}
	took, err := processTimeOf(func() error {
		for range roundsOfEach {
			for _, r := range routes {
				query.Path(&path, r.from, r.to)
			}
		}
		return nil
	})
	return rounded(1000 * milliseconds(took) / float64(roundsOfEach*len(routes))), err
}

// walkPaths counts the routes that a character follows to within 0.5 m of the goal, in 1.3 times the time at top speed
// and 1 s more. The characters share a server, but neither collide with nor avoid each other.
func walkPaths(level *collision.Level, mesh *nav.Mesh, routes []route) (walked int, err error) {
	const nearEnough = 0.5
	server, settings := &systems.Server{}, mesh.Settings()
	app, err := ecs.New(systems.Movement{Level: level, Settings: &settings}, server, navigate.Plugin{Meshes: []*nav.Mesh{mesh}, PathsPerFrame: max(len(routes), 1)})
	if err != nil {
		return 0, err
	}
	defer server.Close("done")
	type trip struct {
		route
		character ecs.Entity
	}
	trips := make([]trip, len(routes))
	for i, r := range routes {
		trips[i].route = r
		if trips[i].character, err = server.Spawn(r.from, 0); err != nil {
			return 0, err
		}
		if err := navigate.Go(app, trips[i].character, navigate.To(r.to).Alone()); err != nil {
			return 0, err
		}
	}
	for frame := 0; len(trips) > 0 && err == nil; frame++ {
		err = app.Update(frameLength(frame))
		trips = slices.DeleteFunc(trips, func(t trip) bool {
			late := float64(frame+1)/frameRate > 1.3*t.length/settings.Gait.Speed+1
			arrived := !late && ecs.Get[components.Movement](app, t.character).Position.Sub(t.to).Len() <= nearEnough
			if arrived {
				walked++
			}
			if (arrived || late) && err == nil {
				err = server.Despawn(t.character)
			}
			return arrived || late
		})
	}
	return walked, err
}
