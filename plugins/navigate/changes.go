package navigate

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/nav"
	"github.com/surefoot-go/surefoot/systems"
)

// perFrame is how many pieces of scenery a frame looks at. With more, they take turns.
const perFrame = 1024

// changes tells meshes of switched doors, and of the scenery that is at rest.
type changes struct {
	// on is what the meshes have been told of each of the level's bodies.
	on []bool
	// pieces are the pieces that the meshes have, and byEntity indexes them.
	pieces   []*piece
	byEntity []*piece
	// byID has the newest piece of each ID. A client makes a new entity for a piece that comes back into range.
	byID map[components.NetID]*piece
	// nextEntity and nextPiece are where the last frame's searches for new and for removed pieces ended.
	nextEntity, nextPiece int
	filter                arche.Mask
}

// piece is a body or a zone as the meshes have it.
type piece struct {
	entity ecs.Entity
	id     components.NetID
	form   components.Form
	pose   collision.Pose
	// body is nil for a zone.
	body *collision.Body
}

func newChanges() changes { return changes{byID: map[components.NetID]*piece{}} }

func (p *piece) addTo(m *nav.Mesh) {
	if f := &p.form; p.body == nil {
		m.SetZone(p.id, &collision.Zone{ID: p.id, Shape: f.Shape, Size: f.Size, Water: f.Water, Tag: f.Tag, Data: f.Data}, p.pose)
	} else {
		m.SetBody(p.id, p.body, p.pose)
	}
}

// retell tells a new mesh all that the others have been told.
func (c *changes) retell(m *nav.Mesh) {
	for body, on := range c.on {
		m.SetSwitch(body, on)
	}
	for _, p := range c.pieces {
		p.addTo(m)
	}
}

// audience is the meshes that hear of changes.
type audience []*mesh

func (a audience) each(yield func(*nav.Mesh) bool) {
	for _, m := range a {
		if m.err == nil && !yield(m.Mesh) {
			return
		}
	}
}

func (c *changes) tell(app *ecs.App, now collision.Moment, meshes audience) {
	for body := range now.Level().Bodies {
		on := now.IsOn(body)
		if body == len(c.on) {
			c.on = append(c.on, !on)
		}
		if on != c.on[body] {
			c.on[body] = on
			for m := range meshes.each {
				m.SetSwitch(body, on)
			}
		}
	}
	id := arche.ComponentID[components.Scenery](app.World())
	c.removeStale(app.World(), id, now, meshes)
	c.addNew(app, id, now, meshes)
}

// removeStale takes out the pieces that have gone, moved or changed.
func (c *changes) removeStale(world *ecs.World, id arche.ID, now collision.Moment, meshes audience) {
	for range min(perFrame, len(c.pieces)) {
		c.nextPiece %= len(c.pieces)
		p := c.pieces[c.nextPiece]
		if world.Alive(p.entity) {
			if s := (*components.Scenery)(world.Get(p.entity, id)); s != nil && s.Form == p.form {
				if pose, rests := restingPose(s, now); rests && pose.Position == p.pose.Position && pose.Yaw == p.pose.Yaw {
					c.nextPiece++
					continue
				}
			}
		}
		if c.byID[p.id] == p {
			delete(c.byID, p.id)
			for m := range meshes.each {
				m.Remove(p.id)
			}
		}
		c.byEntity[p.entity.ID()] = nil
		last := len(c.pieces) - 1
		c.pieces[c.nextPiece] = c.pieces[last]
		c.pieces = slices.Delete(c.pieces, last, last+1)
	}
}

// addNew puts in the pieces at rest that the meshes lack.
func (c *changes) addNew(app *ecs.App, id arche.ID, now collision.Moment, meshes audience) {
	c.filter.Set(id, true)
	query := app.World().Query(&c.filter)
	more := query.Step(c.nextEntity + 1)
	for looked := 0; more; more, looked = query.Next(), looked+1 {
		if looked == perFrame {
			c.nextEntity += perFrame
			query.Close()
			return
		}
		e, s := query.Entity(), (*components.Scenery)(query.Get(id))
		c.byEntity = append(c.byEntity, make([]*piece, max(0, int(e.ID())+1-len(c.byEntity)))...)
		if c.byEntity[e.ID()] != nil {
			continue
		}
		pose, rests := restingPose(s, now)
		body := now.Body(int(s.Number) - 1)
		if !rests || s.Form.Solid != (body != nil) {
			continue
		}
		netID := systems.IDOf(app, e)
		if netID == 0 {
			continue // the server has yet to accept it
		}
		p := &piece{entity: e, id: netID, form: s.Form, pose: pose, body: body}
		c.pieces, c.byEntity[e.ID()], c.byID[netID] = append(c.pieces, p), p, p
		for m := range meshes.each {
			p.addTo(m)
		}
	}
	c.nextEntity = 0
}

// restingPose returns where a piece is, and whether it stays there. A loose object is no obstacle, and never counts as resting.
func restingPose(s *components.Scenery, now collision.Moment) (collision.Pose, bool) {
	if s.Form.Loose != 0 {
		return collision.Pose{}, false
	}
	m := &s.Motion
	if m.Velocity == (mgl64.Vec3{}) && m.Spin == 0 {
		return collision.Pose{Position: m.Position, Yaw: m.Yaw}, true
	}
	took := m.For.Seconds()
	return collision.Pose{Position: exact.AddScaled(m.Position, m.Velocity, took), Yaw: m.Yaw + float64(m.Spin*took)}, m.For > 0 && now.Time() >= m.Since+m.For
}
