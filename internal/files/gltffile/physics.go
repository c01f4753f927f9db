package gltffile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/surefoot-go/surefoot/collision/scene"
)

// part is what a file says about one node's collision.
type part struct {
	visit
	physics scene.Physics
	// shape, unless it is nil, takes the place of the node's mesh. convex asks for the hull of either.
	shape  *shapeJSON
	convex bool
	// bareName is its name without a suffix, if it has one.
	bareName string
	// isBody says that it is a physics body or shape, and body is what the shapes within it are.
	isBody bool
	body   scene.Physics
	// isLost says that its editor could not export its shape.
	isLost bool
}

// nodeExtensions has each form that the OMI extensions have had.
type nodeExtensions struct {
	Body *struct {
		// Type is the first form's Motion.Type, and can be "trigger" too.
		Type              string
		Motion            struct{ Type string }
		Collider, Trigger *shapeReference
	} `json:"OMI_physics_body"`
	Shape    *shapeReference          `json:"OMI_physics_shape"`
	Collider *struct{ Collider *int } `json:"OMI_collider"`
}

type shapeReference struct{ Shape *int }

// index is negative if there is no shape, as for a trigger that is made of its children.
func (r *shapeReference) index() int {
	if r == nil || r.Shape == nil {
		return none
	}
	return *r.Shape
}

// shapeLists are the document's extensions.
type shapeLists struct {
	Shapes    struct{ Shapes []shapeJSON }    `json:"OMI_physics_shape"`
	Colliders struct{ Colliders []shapeJSON } `json:"OMI_collider"`
}

// suffix finds what Godot acts on in a name. The number of a copy may follow it.
var suffix = regexp.MustCompile(`(?i)^(.*)[-_$](col|colonly|convcol|convcolonly|rigid|noimp|navmesh|occonly)[\d\s._]*$`)

func (f *file) partOf(v visit, parent part) (part, error) {
	node := &f.Nodes[v.node]
	p := part{visit: v, body: parent.body}
	if err := f.readPhysics(&p); err != nil || p.shape != nil {
		return p, err
	}
	if node.Mesh != nil && (p.isBody || parent.isBody) {
		p.physics = scene.Art
	}
	match := suffix.FindStringSubmatch(node.Name)
	if match != nil {
		p.bareName = match[1]
	} else if node.Mesh != nil { // walkScene has checked the index
		match = suffix.FindStringSubmatch(f.Meshes[*node.Mesh].Name)
	}
	if match == nil {
		return p, nil
	}
	switch word := strings.ToLower(match[2]); {
	case word == "noimp":
		p.physics = scene.Removed
	case node.Mesh == nil:
	case word == "navmesh" || word == "occonly":
		p.physics = scene.Removed
	case word == "rigid":
		p.physics = scene.Dynamic
	default:
		p.physics, p.convex = scene.Collider, strings.HasPrefix(word, "conv")
	}
	return p, nil
}

// readPhysics applies a node's OMI extensions.
func (f *file) readPhysics(p *part) error {
	extensions := f.Nodes[p.node].Extensions
	if len(extensions) == 0 {
		return nil
	}
	// The values are raw JSON, unless the program has registered a type for them.
	var e nodeExtensions
	text, err := json.Marshal(extensions)
	if err == nil {
		err = json.Unmarshal(text, &e)
	}
	if err != nil {
		return invalid(err)
	}
	index, isTrigger := e.Shape.index(), false
	if b := e.Body; b != nil {
		switch cmp.Or(b.Motion.Type, b.Type) {
		case "static", "kinematic":
			p.body = scene.Collider
		case "dynamic", "rigid", "vehicle", "character":
			p.body = scene.Dynamic
		case "trigger":
			p.body = scene.Trigger
		}
		if index = max(index, b.Collider.index()); index < 0 {
			index, isTrigger = b.Trigger.index(), true
		}
	}
	p.isBody = e.Body != nil
	switch {
	case e.Collider != nil && e.Collider.Collider != nil:
		p.shape, err = f.shape(*e.Collider.Collider, true)
		isTrigger = false
	case index >= 0:
		p.shape, err = f.shape(index, false)
	}
	if p.shape == nil {
		return err
	}
	if p.shape.Type == "" { // as Godot exports a height map or a world boundary
		p.shape, p.isLost = nil, true
		return nil
	}
	p.isBody, p.physics = true, cmp.Or(p.body, scene.Collider)
	p.convex = p.shape.Type == "convex" || p.shape.Type == "hull"
	if isTrigger || p.shape.IsTrigger {
		p.physics = scene.Trigger
	}
	return nil
}

// shape returns one of the document's physics shapes, from the list of OMI_collider if isOlder.
func (f *file) shape(index int, isOlder bool) (*shapeJSON, error) {
	if f.shapes == nil {
		f.shapes = new(shapeLists)
		if err := json.Unmarshal(f.Extensions, f.shapes); err != nil && len(f.Extensions) > 0 {
			return nil, fmt.Errorf("physics shapes: %w", invalid(err))
		}
	}
	if isOlder {
		return item(f.shapes.Colliders.Colliders, index, "collider")
	}
	return item(f.shapes.Shapes.Shapes, index, "physics shape")
}
