package bench

import (
	"fmt"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/levelfile"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	frameRate = 60
	topSpeed  = 6
	jumpEvery = 120 // frames
)

// course is a level and the characters that walk it.
type course struct {
	mesh    *collision.Mesh
	walkers []walker
	// loading is the time from the level's file to its mesh.
	loading time.Duration
	// shared is the level and the settings of every app, and features are what the workload adds to its play.
	shared   systems.Movement
	features []feature
}

// courseFigures are reported by both workloads.
type courseFigures struct {
	Players   int     `json:"players"`
	Triangles int     `json:"triangles"`
	LoadMS    float64 `json:"load_ms"`
}

func (c *course) figures() courseFigures {
	return courseFigures{len(c.walkers), c.mesh.Len(), rounded(milliseconds(c.loading))}
}

func loadCourse(levelPath, spawnsPath string) (c *course, err error) {
	c = &course{}
	if c.walkers, err = loadWalkers(spawnsPath); err != nil {
		return nil, err
	}
	return c, c.loadLevel(func() (collision.Geometry, error) { return levelfile.LoadPath(levelPath, collision.FileOptions{}) })
}

func (c *course) loadLevel(read func() (collision.Geometry, error)) error {
	start := time.Now()
	geometry, err := read()
	if err != nil {
		return err
	}
	if c.mesh, err = collision.NewMesh(geometry); err != nil {
		return fmt.Errorf("the level: %w", err)
	}
	c.loading = time.Since(start)
	return nil
}

// movement makes characters reach top speed within a move, on the ground or off
// it, as they do in engines whose game sets the velocity.
func (c *course) movement() systems.Movement {
	settings := components.DefaultSettings()
	settings.Gait.Speed = topSpeed
	settings.Gait.Acceleration = 2 * topSpeed * frameRate
	settings.AirControl = 1
	return systems.Movement{Level: &collision.Level{Solid: c.mesh}, Settings: &settings}
}

// prepare gives the course a workload's settings and features.
func (c *course) prepare(o *options) {
	c.shared = c.movement()
	if o.isOrdinary() {
		*c.shared.Settings = components.DefaultSettings()
	}
	if o.workload == "full" {
		c.features = features
	}
	for _, f := range c.features {
		if f.setUp != nil {
			f.setUp(c, &c.shared)
		}
	}
}

// steer writes the input of character i for a frame. It looks where it walks.
func (c *course) steer(app *ecs.App, e ecs.Entity, i, frame int) {
	w, input := &c.walkers[i], ecs.Get[components.Input](app, e)
	sin, cos := math.Sincos(w.heading + w.turnRate*float64(frame)/frameRate)
	input.Stick, input.Yaw = mgl64.Vec2{cos, sin}, exact.YawOf(mgl64.Vec3{cos, 0, sin})
	if (frame+i)%jumpEvery == 0 && ecs.Get[components.Movement](app, e).Grounded() {
		input.Jump = true
	}
}

// frameLength spreads the odd nanoseconds, so that frames do not drift.
func frameLength(frame int) time.Duration {
	n := time.Duration(frame)
	return (n+1)*time.Second/frameRate - n*time.Second/frameRate
}
