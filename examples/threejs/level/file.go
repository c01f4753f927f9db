package main

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"

	"github.com/surefoot-go/surefoot/collision"
)

// palette has each material's colour, in sRGB.
var palette = map[string]uint32{
	"grass": 0x7cbf5a, "earth": 0x9a6b4a, "rock": 0x8d8a96, "stone": 0xb9b2ac, "sand": 0xeadcc0,
	"wood": 0xc99356, "bark": 0x5d4037, "leaves": 0x47a05e, "blossom": 0xf5a3bd, "coral": 0xe2553f,
	"gold": 0xffd45c, "cloud": 0xffffff, "glow": 0x5ee6ff,
}

// emission is the share of its colour that a material gives off.
var emission = map[string]float64{"glow": 0.9, "cloud": 0.55}

// file is a glTF document that is being written.
type file struct {
	doc       *gltf.Document
	materials []string
	named     map[string]int
}

func newFile() *file {
	f := &file{doc: gltf.NewDocument(), materials: slices.Sorted(maps.Keys(palette)), named: map[string]int{}}
	for _, name := range f.materials {
		linear := func(shift int) float64 { return math.Pow(float64(palette[name]>>shift&0xff)/255, 2.2) }
		colour := vec{linear(16), linear(8), linear(0)}
		f.doc.Materials = append(f.doc.Materials, &gltf.Material{
			Name:                 name,
			EmissiveFactor:       colour.Mul(emission[name]),
			PBRMetallicRoughness: &gltf.PBRMetallicRoughness{BaseColorFactor: new([4]float64(colour.Vec4(1))), MetallicFactor: new(0.0)},
		})
	}
	return f
}

// add numbers a name that is taken, as Blender does.
func (f *file) add(node *gltf.Node) {
	if f.named[node.Name]++; f.named[node.Name] > 1 {
		node.Name = fmt.Sprintf("%s.%03d", node.Name, f.named[node.Name]-1)
	}
	f.doc.Scenes[0].Nodes = append(f.doc.Scenes[0].Nodes, len(f.doc.Nodes))
	f.doc.Nodes = append(f.doc.Nodes, node)
}

// empty adds a node with no mesh, which stands for a box of twice its scale.
func (f *file) empty(name string, at, scale vec) {
	f.add(&gltf.Node{Name: name, Translation: at, Scale: scale})
}

// mesh adds triangles with no normals, which a renderer shades flat.
func (f *file) mesh(name string, g collision.Geometry, properties map[string]float64) {
	mesh := &gltf.Mesh{}
	for material, materialName := range f.materials {
		var positions [][3]float32
		var indices []uint16
		indexOf := map[vec]uint16{}
		for _, t := range g {
			if t.Material != materialName {
				continue
			}
			for _, p := range []vec{t.A, t.B, t.C} {
				if _, known := indexOf[p]; !known {
					indexOf[p] = uint16(len(positions))
					positions = append(positions, [3]float32{float32(p[0]), float32(p[1]), float32(p[2])})
				}
				indices = append(indices, indexOf[p])
			}
		}
		if len(indices) > 0 {
			mesh.Primitives = append(mesh.Primitives, &gltf.Primitive{
				Attributes: gltf.PrimitiveAttributes{gltf.POSITION: modeler.WritePosition(f.doc, positions)},
				Indices:    new(modeler.WriteIndices(f.doc, indices)),
				Material:   new(material),
			})
		}
	}
	node := &gltf.Node{Name: name, Mesh: new(len(f.doc.Meshes))}
	if properties != nil {
		node.Extras = properties
	}
	f.doc.Meshes = append(f.doc.Meshes, mesh)
	f.add(node)
}

func (f *file) save(name string) error { return gltf.SaveBinary(f.doc, name) }
