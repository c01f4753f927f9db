// Package bench is the arena's "bench" command. It measures what a move and a
// whole server tick cost, through the same public API that a game uses.
package bench

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"

	"github.com/surefoot-go/surefoot/examples/arena/internal/misuse"
)

const usage = `usage: arena bench match|full|sockets|server|move [flags] [LEVEL SPAWNS]
       arena bench path LEVEL PAIRS LENGTHS

  match    a server's ticks in ordinary play, with a real client for each character
  full     the same play with every feature: stances, blocking, buffs, shots, built walls and more
  sockets  ordinary play over real sockets, and the CPU time of the whole server
  server   the cheapest ticks: steady circles on a clean link
  move     600 moves of each character, offline
  path     baking a navigation mesh, and finding and walking paths on it

LEVEL is an OBJ or glTF file. SPAWNS has a line "x y z heading turn_rate" for each
character, in metres and radians. With no files, both are generated.
PAIRS has a line "x y z x y z" for each start and goal. LENGTHS is written, with
each path's length, or -1 if the goal cannot be reached.
The figures are one line of JSON.

`

type options struct {
	workload string
	files    []string
	layout   layout
	workers  int
	save     string
	profile  string
	nearest  int
	seconds  float64
	noLane   bool
	// connect is the address that the clients of sockets dial, and args is how they are started.
	connect string
	args    []string
}

var workloads = []string{"match", "full", "sockets", "server", "move", "path"}

func (o *options) isOrdinary() bool { return o.workload != "server" && o.workload != "move" }

// Main runs "arena bench" with the arguments that follow those words.
func Main(args []string, stdout, stderr io.Writer) error {
	o, err := parseOptions(args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return nil
	} else if err != nil {
		return misuse.Errorf("%w", err)
	}
	if o.workload == "path" {
		return report(stdout, o.profile, func() (pathFigures, error) { return measurePaths(o.files[0], o.files[1], o.files[2]) })
	}
	var c *course
	if len(o.files) > 0 {
		c, err = loadCourse(o.files[0], o.files[1])
	} else {
		c, err = o.layout.generate(o.save)
	}
	if err != nil {
		return err
	}
	c.prepare(&o)

	if o.connect != "" {
		return playClients(c, &o)
	}

	// The meter reads this thread's clock.
	if o.workload != "sockets" {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
	}
	switch o.workload {
	case "move":
		return report(stdout, o.profile, func() (moveFigures, error) { return measureMoves(c, o.workers) })
	case "sockets":
		return report(stdout, o.profile, func() (socketFigures, error) { return measureSockets(c, &o, stderr) })
	}
	return report(stdout, o.profile, func() (serverFigures, error) { return measureServer(c, &o) })
}

// report runs a workload, under a profile if one is named, and prints its figures.
func report[F pathFigures | moveFigures | socketFigures | serverFigures](stdout io.Writer, profile string, measure func() (F, error)) error {
	stop, err := startProfile(profile)
	if err != nil {
		return err
	}
	figures, err := measure()
	if err := errors.Join(err, stop()); err != nil {
		return err
	}
	return json.NewEncoder(stdout).Encode(figures)
}

func parseOptions(args []string, stderr io.Writer) (o options, err error) {
	flags := flag.NewFlagSet("arena bench", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.IntVar(&o.layout.players, "players", 1000, "characters on the generated level, which grows to hold them")
	flags.Float64Var(&o.layout.area, "area", 64, "square metres of the generated level for each character")
	flags.IntVar(&o.layout.triangles, "triangles", 0, "triangles in the generated level, roughly (default 2 a square metre)")
	flags.IntVar(&o.workers, "workers", 1, "goroutines that share the server's tick; with more than one, times are by the wall clock")
	flags.IntVar(&o.nearest, "nearest", 100, "characters that each client is sent; 0 is all")
	flags.Float64Var(&o.seconds, "seconds", 5, "the time of play that a server is measured over")
	flags.BoolVar(&o.noLane, "no-lane", false, "keep the datagrams of sockets inside QUIC, as a browser's are")
	flags.StringVar(&o.connect, "connect", "", "play the clients of sockets against `ADDRESS`; sockets starts this by itself")
	flags.StringVar(&o.save, "save", "", "write the generated level to `NAME`.obj and NAME.spawns")
	flags.StringVar(&o.profile, "cpuprofile", "", "write a CPU profile to `FILE`; with one worker, pprof's -tagfocus=timed keeps what was timed")

	var words []string
	for err = flags.Parse(args); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		words = append(words, flags.Arg(0))
	}
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(stderr, usage)
		flags.SetOutput(stderr)
		flags.PrintDefaults()
	}
	switch {
	case err != nil:
		return o, err
	case o.workers < 1:
		return o, fmt.Errorf("-workers is %d, want at least 1", o.workers)
	case !(o.seconds > 0 && o.seconds <= 3600):
		return o, fmt.Errorf("-seconds is %v, want over 0 and at most 3600", o.seconds)
	case len(words) == 0:
		return o, errors.New("name a workload: match, full, sockets, server, move or path")
	case !slices.Contains(workloads, words[0]):
		return o, fmt.Errorf("unknown workload %q, want match, full, sockets, server, move or path", words[0])
	case words[0] == "path" && len(words) != 4:
		return o, fmt.Errorf("want a level, its pairs and a file for the lengths; got %q", words[1:])
	case words[0] != "path" && len(words) != 1 && len(words) != 3:
		return o, fmt.Errorf("want a level and its spawns, or no files; got %q", words[1:])
	}
	o.workload, o.files = words[0], words[1:]
	o.args = args
	flags.Visit(func(f *flag.Flag) {
		if len(o.files) > 0 && slices.Contains([]string{"players", "area", "triangles", "save"}, f.Name) {
			err = fmt.Errorf("-%s is for the generated level, and cannot go with files", f.Name)
		}
	})
	return o, err
}

func startProfile(path string) (stop func() error, err error) {
	if path == "" {
		return func() error { return nil }, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("-cpuprofile: %w", err)
	}
	if err := pprof.StartCPUProfile(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return func() error {
		pprof.StopCPUProfile()
		return file.Close()
	}, nil
}
