// Package level is the arena's "level" command, which says what a level file holds.
package level

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/levelfile"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/examples/arena/internal/cli"
	"github.com/surefoot-go/surefoot/examples/arena/internal/misuse"
	"github.com/surefoot-go/surefoot/internal/files/strictjson"
)

const usage = `usage: arena level [-json] [-plot FILE.svg] FILE

Loads a .tmx, .tmj, .ldtk, .gltf, .glb or .obj file with the default options and
rules, and says what it holds. Of several levels it takes the first.

  -json
        print one JSON object
  -plot FILE.svg
        draw it too: a 2D level from the side, a 3D one from above
`

type report struct {
	Name      string         `json:"name"`
	Triangles int            `json:"triangles"`
	Min       mgl64.Vec3     `json:"min"`
	Max       mgl64.Vec3     `json:"max"`
	Water     int            `json:"water"`
	Ladders   int            `json:"ladders"`
	Layers    []layerReport  `json:"layers"`
	Objects   []objectReport `json:"objects"`
}

type layerReport struct {
	Name  string `json:"name"`
	Tiles int    `json:"tiles"`
}

type objectReport struct {
	Name       string            `json:"name"`
	Class      string            `json:"class"`
	Shape      string            `json:"shape"`
	Position   mgl64.Vec3        `json:"position"`
	Size       mgl64.Vec3        `json:"size"`
	Properties map[string]string `json:"properties,omitempty"`
}

// Main runs "arena level" with the arguments that follow those words.
func Main(args []string, stdout, stderr io.Writer) error {
	flags := flag.NewFlagSet("arena level", flag.ContinueOnError)
	asJSON := flags.Bool("json", false, "")
	path, plotPath, err := cli.FileAndPlot(flags, args, "level file", "[-json] [-plot FILE.svg] FILE")
	if errors.Is(err, flag.ErrHelp) {
		_, err = io.WriteString(stderr, usage)
		return err
	} else if err != nil {
		return misuse.Errorf("%w", err)
	}
	s, err := levelfile.LoadScenePath(path, collision.FileOptions{})
	if err != nil {
		return err
	}
	level, err := s.Level(scene.Rules{})
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if plotPath != "" {
		is3D := slices.Contains([]string{".obj", ".gltf", ".glb"}, strings.ToLower(filepath.Ext(path)))
		if err := os.WriteFile(plotPath, plot(s, level, filepath.Base(path), is3D), 0o666); err != nil {
			return fmt.Errorf("-plot: %w", err)
		}
	}
	if *asJSON {
		return json.NewEncoder(stdout).Encode(newReport(s, level))
	}
	return newReport(s, level).print(stdout)
}

func newReport(s *scene.Scene, level *collision.Level) report {
	r := report{
		Name: s.Name, Triangles: level.Solid.(*collision.Mesh).Len(), Min: s.Bounds.Min, Max: s.Bounds.Max,
		Water: len(level.Water), Ladders: len(level.Zones), Layers: []layerReport{}, Objects: []objectReport{},
	}
	for _, l := range s.Layers {
		r.Layers = append(r.Layers, layerReport{l.Name, len(l.Tiles)})
	}
	for _, o := range s.Objects {
		r.Objects = append(r.Objects, objectReport{o.Name, o.Class, o.Shape.String(), o.Position, o.Size, spellAll(o.Properties)})
	}
	return r
}

func spellAll(properties scene.Properties) map[string]string {
	spelt := map[string]string{}
	for name, value := range properties {
		spelt[name] = spell(value)
	}
	return spelt
}

func spell(v scene.Value) string {
	switch {
	case v.Point != nil:
		return fmt.Sprint(*v.Point)
	case v.Text == "" && v.Fields != nil:
		return strings.TrimPrefix(fmt.Sprint(spellAll(v.Fields)), "map")
	case v.Items != nil:
		items := make([]string, len(v.Items))
		for i := range items {
			items[i] = spell(v.Items[i])
		}
		return fmt.Sprint(items)
	}
	return v.Text
}

func (r report) print(out io.Writer) error {
	text := func(s string) string { return strictjson.Printable(s) }
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%d triangles, %d objects, %d boxes of water and %d ladders, from %.5g to %.5g\n",
		r.Triangles, len(r.Objects), r.Water, r.Ladders, r.Min, r.Max)
	for _, l := range r.Layers {
		fmt.Fprintf(w, "layer %q: %d tiles\n", l.Name, l.Tiles)
	}
	if len(r.Objects) > 0 {
		fmt.Fprintln(w, "\nNAME\tCLASS\tSHAPE\tPOSITION\tPROPERTIES")
	}
	for _, o := range r.Objects {
		properties := strings.TrimSuffix(strings.TrimPrefix(fmt.Sprint(o.Properties), "map["), "]")
		fmt.Fprintf(w, "%s\t%s\t%s\t%.2f\t%s\n", text(o.Name), text(o.Class), o.Shape, o.Position, text(properties))
	}
	return w.Flush()
}
