package ldtk

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/internal/plan"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/internal/files/load"
)

// Load reads one level of the named project: the level that FileOptions.Scene names in any letter case,
// or else the first level. Its errors name the file.
func Load(fsys fs.FS, name string, options collision.FileOptions) (*scene.Scene, error) {
	scenes, err := read(fsys, name, options, false)
	if err != nil {
		return nil, err
	}
	return scenes[0], nil
}

// LoadAll reads every level, in the project's order. The limits are on all of them together.
func LoadAll(fsys fs.FS, name string, options collision.FileOptions) ([]*scene.Scene, error) {
	return read(fsys, name, options, true)
}

func read(fsys fs.FS, name string, options collision.FileOptions, all bool) ([]*scene.Scene, error) {
	return load.File(fsys, name, func(r io.Reader) ([]*scene.Scene, error) {
		files, err := plan.NewFiles(fsys, options)
		if err != nil {
			return nil, err
		}
		text, err := files.Text(r)
		if err != nil {
			return nil, err
		}
		l := &loader{Plan: plan.Plan{Files: files}, name: name}
		if err := load.JSON(text, &l.project); err != nil {
			return nil, err
		}
		l.index()
		levels, err := l.choose(all)
		if err != nil {
			return nil, err
		}
		scenes := make([]*scene.Scene, len(levels))
		for i := range levels {
			if scenes[i], err = l.readLevel(&levels[i]); err != nil {
				return nil, fmt.Errorf("level %.80q: %w", levels[i].Identifier, err)
			}
		}
		return scenes, nil
	})
}

// lineUp returns a world's levels. A linear layout gives them only an order, so it puts them edge to edge.
func lineUp(levels []level, layout string) []level {
	var next plan.Pixel
	for i := range levels {
		in := &levels[i]
		switch strings.ToLower(layout) {
		case "linearhorizontal":
			in.inLine = new(next)
			next[0] += in.PxWid
		case "linearvertical":
			in.inLine = new(next)
			next[1] += in.PxHei
		}
	}
	return levels
}

// choose returns at least one level.
func (l *loader) choose(all bool) ([]level, error) {
	const usualGrid = 16
	levels := lineUp(l.project.Levels, l.project.WorldLayout)
	for _, world := range l.project.Worlds {
		levels = append(levels, lineUp(world.Levels, world.WorldLayout)...)
	}
	l.Tile = cmp.Or(l.project.DefaultGridSize, usualGrid)
	wanted := l.Options.Scene
	switch {
	case l.project.LayerInstances != nil:
		return nil, errors.New("it is one level of a project: load the .ldtk file, and name the level in FileOptions.Scene")
	case len(levels) == 0 && l.project.JSONVersion == "":
		return nil, errors.New("not an LDtk project: it has no jsonVersion and no levels")
	case len(levels) == 0:
		return nil, errors.New("the project has no levels")
	case !(l.Tile >= 1):
		return nil, fmt.Errorf("its defaultGridSize is %g, want at least 1", l.Tile)
	case wanted == "" && all:
		return levels, nil
	case wanted == "":
		return levels[:1], nil
	}
	if i := slices.IndexFunc(levels, func(v level) bool { return strings.EqualFold(v.Identifier, wanted) }); i >= 0 {
		return levels[i : i+1], nil
	}
	var names []string
	for _, v := range levels[:min(len(levels), 20)] {
		names = append(names, v.Identifier)
	}
	return nil, fmt.Errorf("FileOptions.Scene is %q, but the project's levels are %.80q", wanted, names)
}
