package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/files/strictjson"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

const maxSteer = 1000

// newBox is what a step builds. at is the centre of its top.
type newBox struct {
	name     string
	size, at mgl64.Vec3
}

// course is how a step steers a box.
type course struct {
	name     string
	velocity mgl64.Vec3
	spin     float64
}

var (
	newBoxKeys = strictjson.Keys[newBox]{
		"name": func(b *newBox, v value) { b.name = readName(v) },
		"size": func(b *newBox, v value) { v.Numbers(b.size[:], "[x, y, z]", 0.001, collision.MaxSize) },
		"at":   func(b *newBox, v value) { b.at = v.Vector(maxMetres) },
	}
	courseKeys = strictjson.Keys[course]{
		"name":     func(c *course, v value) { c.name = readName(v) },
		"velocity": func(c *course, v value) { c.velocity = v.Vector(maxSteer) },
		"spin":     func(c *course, v value) { c.spin = v.Number(-maxSteer, maxSteer) },
	}
)

// readAll reads an object that must have some of its keys.
func readAll[T any](keys strictjson.Keys[T], object value, needed ...string) *T {
	var read T
	given := keys.Read(object, object.Name()+".", &read)
	for _, key := range needed {
		if _, ok := given[key]; !ok {
			object.Fail("needs %q", key)
		}
	}
	return &read
}

func (s *scenario) builds() bool {
	return slices.ContainsFunc(s.steps, func(s step) bool { return s.build != nil })
}

// checkBoxes reports the first step that names a box wrongly. The steps are in order of time.
func (s *scenario) checkBoxes() error {
	standing := map[string]bool{}
	for _, step := range s.steps {
		if b := step.build; b != nil {
			if standing[strings.ToLower(b.name)] {
				return fmt.Errorf("step %d: build: there is a box named %q already", step.number, b.name)
			}
			standing[strings.ToLower(b.name)] = true
		}
		if c := step.steer; c != nil && !standing[strings.ToLower(c.name)] {
			return fmt.Errorf("step %d: steer: there is no box named %q at that time", step.number, c.name)
		}
		if name := step.demolish; name != nil {
			if !standing[strings.ToLower(*name)] {
				return fmt.Errorf("step %d: demolish: there is no box named %q at that time", step.number, *name)
			}
			delete(standing, strings.ToLower(*name))
		}
	}
	return nil
}

// boxes are the boxes that a scenario has built.
type boxes struct {
	onServer map[string]ecs.Entity
	names    map[components.NetID]string
}

func (b *boxes) apply(app *ecs.App, s *step) error {
	if box := s.build; box != nil {
		e, err := scenery.Build(app, scenery.Body{Size: box.size, Position: box.at.Sub(mgl64.Vec3{0, box.size[1] / 2, 0})})
		if err != nil {
			return err
		}
		b.onServer[strings.ToLower(box.name)] = e
		b.names[systems.IDOf(app, e)] = box.name
	}
	if c := s.steer; c != nil {
		if err := scenery.Steer(app, b.onServer[strings.ToLower(c.name)], c.velocity, c.spin); err != nil {
			return err
		}
	}
	if s.demolish != nil {
		return systems.ServerOf(app).Despawn(b.onServer[strings.ToLower(*s.demolish)])
	}
	return nil
}

// drawnBox is a box as a client draws it, by the centre of its top.
type drawnBox struct {
	Pos mgl64.Vec3 `json:"pos"`
	Yaw float64    `json:"yaw"`
}

func (b *boxes) drawnBy(app *ecs.App) map[string]drawnBox {
	drawn := map[string]drawnBox{}
	ecs.Each(app, func(e ecs.Entity, c *components.Scenery) {
		pose, _ := scenery.PoseOf(app, e)
		top := pose.Position.Add(mgl64.Vec3{0, c.Form.Size[1] / 2, 0})
		drawn[b.names[systems.IDOf(app, e)]] = drawnBox{unsignedZeros(top), unsignedZero(pose.Yaw)}
	})
	return drawn
}

func readName(v value) string {
	name, ok := v.Text()
	if !ok || name == "" {
		v.Want("a name")
	}
	return name
}
