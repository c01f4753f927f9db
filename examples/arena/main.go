// Arena is a small multiplayer game built on Surefoot, to play and to copy.
//
//	arena              a server, bots and the page; it prints the URL to open
//	arena serve        the server alone, as it would be deployed
//	arena bots         bots alone, against a server
//	arena ticket NAME  print a link that joins a server by ticket
//	arena characters   list the characters in a store
//	arena replay FILE  replay a match that "arena serve -record" wrote
//	arena page DIR     write a prebuilt page, for "-page DIR"
//	arena sim FILE     run a scenario on a simulated clock
//	arena level FILE   say what a level file holds
//	arena bench        measure the framework
//
// Each part has its own package, under internal:
//
//	game    what server and clients share: map, plugins, attack, messages
//	rules   what the server decides: hits, pickups, score, respawns
//	lab     the server's side of the page's net lab
//	server  the match on package host, with metrics and recording
//	bots    a brain that plays the game, and a swarm of real clients
//	table   the terminal's live table
//	web     the page and its WebAssembly client
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/surefoot-go/surefoot/examples/arena/internal/bench"
	"github.com/surefoot-go/surefoot/examples/arena/internal/level"
	"github.com/surefoot-go/surefoot/examples/arena/internal/misuse"
	"github.com/surefoot-go/surefoot/examples/arena/internal/sim"
	"github.com/surefoot-go/surefoot/host"
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

// run returns the exit code: 2 for a mistake in how it was called, and 1 for any other failure.
func run(args []string, stdout, stderr io.Writer) int {
	err := dispatch(args, stdout, stderr)
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return 0
	}
	fmt.Fprintln(stderr, "arena:", hidePasswords(err.Error(), args))
	if _, ok := errors.AsType[misuse.Error](err); ok {
		return 2
	}
	return 1
}

func dispatch(args []string, stdout, stderr io.Writer) error {
	command := ""
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		command, args = args[0], args[1:]
	}
	switch command {
	case "":
		return withSignals(play, args, stdout, stderr)
	case "serve":
		return withSignals(serve, args, stdout, stderr)
	case "bots":
		return withSignals(runBots, args, stdout, stderr)
	case "ticket":
		return printTicket(args, stdout)
	case "characters":
		return withSignals(listCharacters, args, stdout, stderr)
	case "replay":
		return replay(args, stdout)
	case "page":
		return page(args, stdout, stderr)
	case "sim":
		return sim.Main(args, stdout, stderr)
	case "level":
		return level.Main(args, stdout, stderr)
	case "bench":
		return bench.Main(args, stdout, stderr)
	case "help":
		return dispatch(append(args, "-h"), stdout, stderr)
	}
	return misuse.Errorf("there is no command %q: want serve, bots, ticket, characters, replay, page, sim, level or bench", command)
}

// stops say when a command that runs until it is told should end.
type stops struct {
	// now is done at Ctrl-C or a second SIGTERM, and soon at the first SIGTERM too.
	now, soon context.Context
}

func withSignals(command func(stops, []string, io.Writer, io.Writer) error, args []string, stdout, stderr io.Writer) error {
	soon, now, release := host.Signals()
	defer release()
	return command(stops{now, soon}, args, stdout, stderr)
}
