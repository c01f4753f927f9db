// Package cli reads the command line of the commands that take one file and can plot it.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// FileAndPlot adds -plot to some flags, which may come before or after the file.
// what names the file, and usage is the command line after the command.
func FileAndPlot(flags *flag.FlagSet, args []string, what, usage string) (path, plotPath string, err error) {
	flags.SetOutput(io.Discard)
	flags.Func("plot", "", func(name string) error {
		// This also keeps a forgotten name from costing the user's file.
		if plotPath = name; !strings.EqualFold(filepath.Ext(name), ".svg") {
			return errors.New("want a name that ends in .svg")
		}
		return nil
	})
	var paths []string
	for err = flags.Parse(args); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		paths = append(paths, flags.Arg(0))
	}
	if err != nil {
		return "", "", err
	}
	if len(paths) != 1 {
		return "", "", fmt.Errorf("want one %s, got %d: %s %s", what, len(paths), flags.Name(), usage)
	}
	return paths[0], plotPath, nil
}
