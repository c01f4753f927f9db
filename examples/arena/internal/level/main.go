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
	"strings"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/levelfile"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/examples/arena/internal/cli"
	"github.com/surefoot-go/surefoot/examples/arena/internal/misuse"
	"github.com/surefoot-go/surefoot/internal/files/strictjson"
)

const usage = `usage: arena level [flags] FILE

Loads a Tiled, LDtk, glTF or OBJ file. Says what it holds, and which rule
decided each layer and object. Warnings go to standard error.

  -solid, -one-way, -water, -ladders, -platforms, -zones, -ignore NAME,NAME
        the lists of scene.Rules, each in place of its default
  -top-down
        read a 2D map as seen from above
  -scene NAME
        the glTF scene or LDtk level (default: the first)
  -project FILE
        the Tiled project, as a path from the map (default: the nearest)
  -json
        print one JSON object
  -plot FILE.svg
        draw it too: a 2D level as its editor does, a 3D one from above
` + meshUsage

// Main runs "arena level" with the arguments that follow those words.
func Main(args []string, stdout, stderr io.Writer) error {
	flags := flag.NewFlagSet("arena level", flag.ContinueOnError)
	asJSON := flags.Bool("json", false, "")
	var options collision.FileOptions
	warnings := []string{}
	rules := scene.Rules{Warn: func(warning error) { warnings = append(warnings, warning.Error()) }}
	addRuleFlags(flags, &rules, &options)
	var drawn navigation
	drawn.addFlags(flags)
	path, plotPath, err := cli.FileAndPlot(flags, args, "level file", "[flags] FILE")
	if errors.Is(err, flag.ErrHelp) {
		_, err = io.WriteString(stderr, usage)
		return err
	} else if err != nil {
		return misuse.Errorf("%w", err)
	} else if drawn.wanted && plotPath == "" {
		return misuse.Errorf("-mesh and -path need -plot")
	}
	s, err := levelfile.LoadScenePath(path, options)
	if err != nil {
		return err
	}
	level, err := s.Level(rules)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	explanation, err := s.Explain(rules)
	if err != nil {
		return err
	}
	if plotPath != "" {
		overlay, err := drawn.overlay(level, planeOf(s.Is3D, options.TopDown), rules.Warn)
		if err != nil {
			return err
		}
		if err := os.WriteFile(plotPath, plot(s, level, filepath.Base(path), s.Is3D || options.TopDown, overlay), 0o666); err != nil {
			return fmt.Errorf("-plot: %w", err)
		}
	}
	r := newReport(s, level, explanation, warnings)
	if *asJSON {
		err = json.NewEncoder(stdout).Encode(r)
	} else {
		err = r.print(stdout)
	}
	for _, warning := range warnings {
		fmt.Fprintln(stderr, "warning:", strictjson.Printable(warning))
	}
	return err
}

// addRuleFlags has flags fill in rules and options.
func addRuleFlags(flags *flag.FlagSet, rules *scene.Rules, options *collision.FileOptions) {
	for name, list := range map[string]*[]string{
		"solid": &rules.Solid, "one-way": &rules.OneWay, "water": &rules.Water,
		"ladders": &rules.Ladders, "platforms": &rules.Platforms, "ignore": &rules.Ignore,
	} {
		flags.Func(name, "", func(names string) error {
			*list = append(append([]string{}, *list...), split(names)...)
			return nil
		})
	}
	rules.Zones = map[string]uint16{}
	flags.Func("zones", "", func(names string) error {
		for _, name := range split(names) {
			rules.Zones[name] = uint16(len(rules.Zones) + 1)
		}
		return nil
	})
	flags.BoolVar(&options.TopDown, "top-down", false, "")
	flags.StringVar(&options.Scene, "scene", "", "")
	flags.StringVar(&options.Project, "project", "", "")
}

func split(names string) []string {
	return strings.FieldsFunc(names, func(r rune) bool { return r == ',' })
}
