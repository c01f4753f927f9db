package scene

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
)

// Scene is one level of a file, in metres, with +Y up.
type Scene struct {
	Label
	// Bounds is the map's own box, grown to hold an infinite map's chunks, or for a 3D
	// file the least box around its triangles.
	Bounds collision.Volume
	// Offset is where the level lies among the others of an LDtk world.
	Offset mgl64.Vec3
	// Geometry is the triangles that belong to no object. They are solid, unless the
	// scene Is3D and its file says what collides.
	Geometry collision.Geometry
	// Layers hold tiles, from the back to the front.
	Layers  []Layer
	Objects []Object
	// MaxTriangles, unless it is zero, limits what Level builds.
	MaxTriangles int
	// Is3D says that the scene is made of meshes, as a glTF or OBJ file is.
	Is3D bool
	// TileSize is a tile's width in metres. Zero means 1.
	TileSize float64
	// Up is the axis that is up in the editor, and so in the properties "dx", "dy" and "dz".
	Up Axis
	// Warnings are about faults in the file that did not stop it from loading.
	Warnings []error
}

// Axis says which way is up in an editor.
type Axis uint8

// The axes that can be up.
const (
	YUp Axis = iota
	// ZUp is Blender's. Its (x, y, z) is the level's (x, z, -y).
	ZUp
	// UnknownUp is for a glTF file that does not name its editor. It is read as YUp, but
	// a "dz" without a "dy" is an error.
	UnknownUp
)

// Physics is what a file says about collision in its editor's own terms.
type Physics uint8

// What a file can say of a tile, an object or a layer.
const (
	Unsaid Physics = iota
	// Collider is solid by default: a tile with collision shapes, a sprite of such a tile,
	// a glTF physics shape, or a node with a suffix such as Godot's "-col".
	Collider
	// Trigger is never solid. A rule can make it a zone, a ladder or water.
	Trigger
	// Dynamic is a rigid body. It is solid only if a rule picks it.
	Dynamic
	// Missing is a tile that its tileset no longer has. It is solid only if it or its layer is picked.
	Missing
	// Art is drawn in place of something else in the file, such as a physics body or an integer grid. A name that
	// picks its parent does not pick it. A layer of Art is solid by default only if nothing else is.
	Art
	// Parallax is a layer that scrolls at its own speed. It is left out, with all that it holds.
	Parallax
	// Removed is a node that Godot takes out of the scene as it imports it. It is left out likewise.
	Removed
)

var physicsNames = [...]string{"unsaid", "a collision shape", "a trigger", "a rigid body", "a missing tile", "art", "parallax", "removed on import"}

func (p Physics) String() string {
	if int(p) >= len(physicsNames) {
		return "unknown"
	}
	return physicsNames[p]
}

// Label is what an editor says about something.
type Label struct {
	Name, Class string
	// Tags are an LDtk entity's or tile's tags, the group of a grid's value, the class and
	// name of a tile's shape, or a node's name without its Godot suffix.
	Tags       []string
	Properties Properties
	Physics    Physics
	// Parent is the label of the layer, group or node that holds the thing, or nil.
	Parent *Label
}

// Shape is the form that an object has in its editor.
type Shape uint8

// The shapes of an object.
const (
	Point Shape = iota
	Box
	Ellipse
	Capsule
	Polygon
	// Line is an open run of Points.
	Line
	// Sprite is a tile that stands free of the grid.
	Sprite
	// Text has what it says in the property "text".
	Text
	Mesh
)

var shapeNames = [...]string{"point", "box", "ellipse", "capsule", "polygon", "line", "sprite", "text", "mesh"}

func (s Shape) String() string {
	if int(s) >= len(shapeNames) {
		return "unknown"
	}
	return shapeNames[s]
}

// Object is a Tiled object, an LDtk entity or a glTF node with a name or a physics shape.
type Object struct {
	Label
	// ID is unique in the scene. It is the Text of a property that refers to the object.
	ID    string
	Shape Shape
	// Position is where a character would stand: the point itself, or else the middle of the underside.
	Position mgl64.Vec3
	// Centre, Size and Yaw are the smallest upright box around the object. A point's box is a tile across
	// or, in glTF, twice the node's scale, as Blender draws a cube empty.
	Centre, Size mgl64.Vec3
	Yaw          float64
	// Roll is how far it is turned clockwise on the screen, in a scene from the side.
	Roll float64
	// Points are the corners of a 2D shape.
	Points []mgl64.Vec3
	// Tile is what a Sprite shows.
	Tile *TileKind
	// Geometry is the triangles that the object has if a rule makes it solid.
	Geometry collision.Geometry
}

// Layer is a grid of tiles.
type Layer struct {
	Label
	// Origin is a corner of the cell in column 0 and row 0. Across, Down and Deep are a
	// cell's edges from there: to the right, down the screen, and towards the viewer.
	Origin, Across, Down, Deep mgl64.Vec3
	// Tiles leaves out the empty cells.
	Tiles []Tile
}

// Tile is one cell of a Layer.
type Tile struct {
	Column, Row int32
	*TileKind
}

// TileKind is shared by all tiles that are the same and are flipped the same way.
type TileKind struct {
	Label
	// Value is the tile's number in its Tileset, or the value in an LDtk grid.
	Value   int
	Tileset string
	// FlipDiagonal swaps x and y, before the other two flips.
	FlipDiagonal, FlipX, FlipY bool
	// Geometry is the tile's own shape, about its cell's Corner. It is nil if it fills the cell.
	Geometry collision.Geometry
}

// Corner returns the corner of a tile's cell from which Across, Down and Deep span it.
func (l *Layer) Corner(t Tile) mgl64.Vec3 { return l.at(float64(t.Column), float64(t.Row), 0) }

func (l *Layer) at(column, row, depth float64) mgl64.Vec3 {
	return exact.AddScaled(exact.AddScaled(exact.AddScaled(l.Origin, l.Across, column), l.Down, row), l.Deep, depth)
}

// Find returns the objects that a name picks, as a name in Rules does, in the order of the file.
func (s *Scene) Find(name string) []*Object {
	var found []*Object
	picks := newPicker(newPattern(name))
	for i := range s.Objects {
		if picks.within(&s.Objects[i].Label) {
			found = append(found, &s.Objects[i])
		}
	}
	return found
}
