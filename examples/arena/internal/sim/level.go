package sim

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/levelfile"
)

const (
	floorReach = 1000
	// platformRest is the t at which platforms set off.
	platformRest = 500 * time.Millisecond
)

// buildLevel reads the level from the scenario's folder. start is the world time of t = 0.
func (s *scenario) buildLevel(folder string, start time.Duration) (*collision.Level, error) {
	solid, err := s.solid(folder)
	if err != nil {
		return nil, fmt.Errorf(`"level": %w`, err)
	}
	level := &collision.Level{Solid: solid, OneWay: s.oneWay}
	for i, p := range s.platforms {
		name := fmt.Sprintf("platform %d", i+1)
		x, z := p.size[0]/2, p.size[2]/2
		mesh, err := collision.NewMesh(collision.Box(mgl64.Vec3{-x, -p.size[1], -z}, mgl64.Vec3{x, 0, z}))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		path := collision.Shuttle{From: p.from, To: p.to, Period: p.period, Spin: p.spin, Start: start + platformRest}
		level.Bodies = append(level.Bodies, collision.Body{Name: name, Mesh: mesh, Path: path})
	}
	return level, nil
}

func (s *scenario) solid(folder string) (*collision.Mesh, error) {
	if s.level == "" {
		return collision.NewMesh(collision.Box(mgl64.Vec3{-floorReach, 0, -floorReach}, mgl64.Vec3{floorReach, 0, floorReach}))
	}
	// A scenario written on Windows is often played elsewhere.
	path := filepath.FromSlash(strings.ReplaceAll(s.level, `\`, "/"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	geometry, err := levelfile.LoadPath(path, collision.FileOptions{})
	if err != nil {
		return nil, err
	}
	return collision.NewMesh(geometry)
}
