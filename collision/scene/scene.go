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
	// Geometry is the triangles that belong to no object. They are solid.
	Geometry collision.Geometry
	// Layers hold tiles, from the back to the front.
	Layers  []Layer
	Objects []Object
	// MaxTriangles, unless it is zero, limits what Level builds.
	MaxTriangles int
}

// Label is what an editor says about something.
type Label struct {
	Name, Class string
	// Tags are an LDtk entity's tags, the group of a grid's value, or the class and name of a tile's shape.
	Tags       []string
	Properties Properties
	// Parent is that of the layer, group or node that holds it, or nil.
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

// Object is a Tiled object, an LDtk entity or a named glTF node.
type Object struct {
	Label
	// ID is unique in the scene. It is the Text of a property that refers to the object.
	ID    string
	Shape Shape
	// Position is where a character would stand: the point itself, or else the middle of the underside.
	Position mgl64.Vec3
	// Centre, Size and Yaw are the least upright box around it. That of a point is a
	// tile across or, in glTF, twice the node's scale, as Blender draws a cube empty.
	Centre, Size mgl64.Vec3
	Yaw          float64
	// Roll is how far it is turned clockwise on the screen, in a scene from the side.
	Roll float64
	// Points are the corners of a 2D shape.
	Points []mgl64.Vec3
	// Tile is what a Sprite shows.
	Tile *TileKind
	// Geometry is what it would be if it were solid.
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

// TileKind is what the tiles have in common that are alike, and flipped alike.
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

// Find returns the objects that a name picks, as one in Rules does, in the order of the file.
func (s *Scene) Find(name string) []*Object {
	var found []*Object
	picks := newPicker([]string{name})
	for i := range s.Objects {
		if picks.within(&s.Objects[i].Label) {
			found = append(found, &s.Objects[i])
		}
	}
	return found
}
