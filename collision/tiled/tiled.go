package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/internal/plan"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/files/load"
)

// loader is one load in progress.
type loader struct {
	plan.Plan
	name  string
	scene *scene.Scene
	// cell is the size of the map's grid, in pixels.
	cell     plan.Pixel
	infinite bool
	tilesets palette
	// These hold each file that has been read.
	sets      map[string]*set
	templates map[string]*template
	// classes is nil until something has a class.
	classes map[string]*class
}

// Load reads the named map from fsys, and its tilesets and templates from where it
// says that they are. Its errors name the file.
func Load(fsys fs.FS, name string, options collision.FileOptions) (*scene.Scene, error) {
	return load.File(fsys, name, func(r io.Reader) (*scene.Scene, error) {
		files, err := plan.NewFiles(fsys, options)
		if err != nil {
			return nil, err
		}
		if options.Scene != "" {
			return nil, errors.New("FileOptions.Scene is set, but a Tiled file has one map")
		}
		text, err := files.Text(r)
		if err != nil {
			return nil, err
		}
		m, err := decode(text, "map")
		if err != nil {
			return nil, err
		}
		l := &loader{Plan: plan.Plan{Files: files}, name: name, sets: map[string]*set{}, templates: map[string]*template{}}
		if err := l.readMap(m); err != nil {
			return nil, err
		}
		return l.scene, nil
	})
}

func (l *loader) readMap(m *document) (err error) {
	switch {
	case m.Orientation == "":
		return errors.New("not a Tiled map: it has no orientation")
	case !strings.EqualFold(m.Orientation, "orthogonal"):
		return fmt.Errorf("the map is %.40q: %w: use an orthogonal one", m.Orientation, errors.ErrUnsupported)
	case !(min(m.TileWidth, m.TileHeight) >= 1 && max(m.TileWidth, m.TileHeight) <= 1e6):
		return fmt.Errorf("the map's tiles are %g by %g pixels, want 1 to 1000000", m.TileWidth, m.TileHeight)
	case m.Width < 0 || m.Height < 0:
		return fmt.Errorf("the map is %d by %d tiles", m.Width, m.Height)
	}
	l.cell = plan.Pixel{m.TileWidth, m.TileHeight}
	l.Tile = m.TileWidth
	l.infinite = m.Infinite
	size := l.pixels(float64(m.Width), float64(m.Height))
	l.Height = size[1]
	whole := extent{to: size}
	l.coverChunks(&whole, m.Layers, plan.Pixel{})
	if l.scene, err = l.Scene(whole.from, whole.to); err != nil {
		return fmt.Errorf("the map: %w", err)
	}
	l.scene.Name = strings.TrimSuffix(path.Base(l.name), path.Ext(l.name))
	l.scene.Class = m.Class
	if l.Options.Project != "" { // a wrong name is an error even in a map that has no class
		if err := l.readClasses(); err != nil {
			return err
		}
	}
	if l.scene.Properties, err = l.classProperties(m.Class, "map", m.Properties); err != nil {
		return err
	}
	if l.tilesets, err = l.readPalette(l.name, m.Tilesets); err != nil {
		return err
	}
	return l.readLayers(m.Layers, group{parallax: plan.Pixel{1, 1}})
}

// warn notes a fault that Tiled overlooks.
func (l *loader) warn(format string, args ...any) {
	l.scene.Warnings = append(l.scene.Warnings, fmt.Errorf(format, args...))
}

// group is what layers take from the groups that hold them.
type group struct {
	label            *scene.Label
	offset, parallax plan.Pixel
}

// saysParallax reports whether a layer has parallax as maps gave it before Tiled 1.5: by its name, or by its or its
// group's property. A factor of 0 or 1 means none, since engines differ in which is neutral.
func saysParallax(l *scene.Label) bool {
	if strings.HasPrefix(strings.ToLower(l.Name), "parallax") {
		return true
	}
	for ; l != nil; l = l.Parent {
		for _, name := range [...]string{"parallax", "parallaxX", "parallaxY", "parallax_x", "parallax_y"} {
			value := l.Properties.Get(name)
			factor, _ := strconv.ParseFloat(value.Text, 64) // any other text is no factor
			if value.Bool || factor != 0 && factor != 1 {
				return true
			}
		}
	}
	return false
}

func (l *loader) readLayers(layers []layer, parent group) error {
	for i := range layers {
		if err := l.readLayer(&layers[i], parent); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) readLayer(in *layer, parent group) (err error) {
	label, offset := &scene.Label{Name: in.Name, Class: in.Class, Parent: parent.label}, parent.offset.Add(plan.Pixel{in.OffsetX, in.OffsetY})
	parallax := parent.parallax
	for axis, factor := range [...]*float64{in.ParallaxX, in.ParallaxY} {
		if factor != nil {
			parallax[axis] = exact.Mul(parallax[axis], *factor)
		}
	}
	label.Properties, err = l.classProperties(in.Class, "layer", in.Properties)
	kind := cmp.Or(in.Type, in.XMLName.Local)
	if kind != "group" && (parallax != (plan.Pixel{1, 1}) || saysParallax(label)) {
		label.Physics = scene.Parallax
	}
	switch {
	case err != nil:
	case kind == "group":
		return l.readLayers(in.Layers, group{label, offset, parallax})
	case kind == "layer" || kind == "tilelayer":
		err = l.readTiles(in, label, offset)
	case kind == "objectgroup" && len(in.Objects) == 0:
		// No object has it as a parent, yet its name may say what collides.
		l.scene.Layers = append(l.scene.Layers, scene.Layer{Label: *label})
	case kind == "objectgroup":
		err = l.readObjects(in.Objects, label, offset)
	}
	if err != nil {
		return fmt.Errorf("layer %.80q: %w", in.Name, err)
	}
	return nil
}
