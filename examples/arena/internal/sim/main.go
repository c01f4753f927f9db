// Package sim is the arena's "sim" command. It plays a scenario file through a
// server, an owner and an observer on a simulated clock, and prints or draws what
// each of them saw. The formats are in docs/scenarios.md.
package sim

import (
	"bufio"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/surefoot-go/surefoot/examples/arena/internal/cli"
	"github.com/surefoot-go/surefoot/examples/arena/internal/misuse"
)

const usage = `usage: arena sim [-plot FILE.svg] SCENARIO.json

Plays a scenario on a simulated clock, and prints a line of JSON for each frame.
A scenario looks like this; docs/scenarios.md has every key.

  {"seconds": 4, "rtt_ms": 200,
   "steps": [{"at": 0, "move": [0, -1]}, {"at": 1, "effect": "root", "for": 1}]}

  -plot FILE.svg
        draw owner, server and proxy over time, in place of the lines
`

// Main runs "arena sim" with the arguments that follow those words.
func Main(args []string, stdout, stderr io.Writer) error {
	path, plotPath, err := cli.FileAndPlot(flag.NewFlagSet("arena sim", flag.ContinueOnError), args, "scenario file", "[-plot FILE.svg] SCENARIO.json")
	if errors.Is(err, flag.ErrHelp) {
		_, err = io.WriteString(stderr, usage)
		return err
	} else if err != nil {
		return misuse.Errorf("%w", err)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := run(file, path, plotPath, stdout, stderr); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func run(file io.Reader, path, plotPath string, stdout, stderr io.Writer) error {
	s, err := readScenario(file)
	if err != nil {
		return err
	}
	m, err := newMatch(s, filepath.Dir(path))
	if err != nil {
		return err
	}
	for _, step := range s.steps {
		if step.at > s.timeOf(s.lines()-1) {
			fmt.Fprintf(stderr, "%s: note: the trace ends before step %d, at %s s\n", path, step.number, plain(step.at))
			break
		}
	}
	// A match that breaks off still gives what there is of it.
	if plotPath == "" {
		out := bufio.NewWriterSize(stdout, 64<<10)
		encoder := json.NewEncoder(out)
		if err := m.play(func(l *line) error { return encoder.Encode(l) }); err != nil {
			_ = out.Flush()
			return err
		}
		return out.Flush()
	}
	svg, err := os.Create(plotPath)
	if err != nil {
		return fmt.Errorf("-plot: %w", err)
	}
	p := newPlot(s, filepath.Base(path))
	return errors.Join(m.play(p.add), p.write(svg), svg.Close())
}
