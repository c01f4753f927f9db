package main

import (
	"crypto/ed25519"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/examples/arena/internal/misuse"
	"github.com/surefoot-go/surefoot/net/simlink"
)

// flags is one command's flag.FlagSet. It reports a mistake once, as an error.
type flags struct {
	*flag.FlagSet
	usage string
	help  io.Writer
}

func newFlags(name, usage string, help io.Writer) flags {
	set := flag.NewFlagSet(name, flag.ContinueOnError)
	set.SetOutput(io.Discard)
	return flags{set, usage, help}
}

// parse reads the command line, which may end in so many plain arguments.
func (f flags) parse(args []string, plain int) error {
	switch err := f.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintln(f.help, f.usage)
		f.SetOutput(f.help)
		f.PrintDefaults()
		return err
	case err != nil:
		return misuse.Errorf("%w (see %s -h)", err, f.Name())
	case f.NArg() > plain:
		return misuse.Errorf("unexpected argument %q (see %s -h)", f.Arg(plain), f.Name())
	}
	return nil
}

func (f flags) given(name string) (given bool) {
	f.Visit(func(flag *flag.Flag) { given = given || flag.Name == name })
	return given
}

// fillFromEnvironment gives each flag that the command line left out the value
// of its variable: -max-clients has ARENA_MAX_CLIENTS.
func (f flags) fillFromEnvironment() (err error) {
	f.VisitAll(func(flag *flag.Flag) {
		variable := "ARENA_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := strings.TrimSpace(os.Getenv(variable))
		if value == "" || f.given(flag.Name) {
			return
		}
		if cause := f.Set(flag.Name, value); cause != nil {
			err = errors.Join(err, misuse.Errorf("invalid value %q for %s: %w", value, variable, cause))
		}
	})
	return err
}

// ranged is a flag that says what it wants when it is given anything else.
type ranged[T int | float64 | time.Duration] struct {
	value     *T
	low, high T
	read      func(string) (T, error)
	kind      string
}

func (r ranged[T]) String() string {
	if r.value == nil {
		return fmt.Sprint(T(0))
	}
	return fmt.Sprint(*r.value)
}

func (r ranged[T]) Set(text string) error {
	value, err := r.read(text)
	if err == nil && value >= r.low && value <= r.high {
		*r.value = value
		return nil
	}
	return fmt.Errorf("want %s from %v to %v", r.kind, r.low, r.high)
}

func (f flags) count(value *int, name string, initial, low, high int, usage string) {
	*value = initial
	f.Var(ranged[int]{value, low, high, strconv.Atoi, "a whole number"}, name, usage)
}

func (f flags) number(value *float64, name string, low, high float64, usage string) {
	read := func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }
	f.Var(ranged[float64]{value, low, high, read, "a number"}, name, usage)
}

func (f flags) duration(value *time.Duration, name string, initial, low, high time.Duration, usage string) {
	*value = initial
	f.Var(ranged[time.Duration]{value, low, high, time.ParseDuration, "a duration with its unit, such as 150ms,"}, name, usage)
}

// effectWait is shared by the commands that run a server.
func (f flags) effectWait(value *time.Duration) {
	f.duration(value, "effect-wait", 500*time.Millisecond, time.Millisecond, 5*time.Second, "the longest `time` that an acknowledged effect waits for its player")
}

// botFlags are shared by the commands that run bots.
type botFlags struct {
	count, fps int
	seconds    float64
	link       simlink.Conditions
	seed       uint64
	json       bool
	ticketKey  ed25519.PrivateKey
	players    string
}

func (b *botFlags) declare(f flags, fewest int) {
	f.count(&b.count, "bots", 6, fewest, 1000, "the `number` of bots")
	f.count(&b.fps, "fps", 60, 10, 1000, "each bot's `frames` a second")
	f.number(&b.seconds, "seconds", 0, 999_999, "stop after so many `seconds` of play; 0 plays until Ctrl-C")
	f.duration(&b.link.RTT, "rtt", 0, 0, 5*time.Second, "add this `time`, such as 150ms, to each bot's round trip")
	f.duration(&b.link.Jitter, "jitter", 0, 0, 2*time.Second, "delay each of a bot's packets by up to this `time` more")
	f.number(&b.link.Loss, "loss", 0, 0.9, "lose this `share` of each bot's packets: 0.05 is 5%")
	f.Uint64Var(&b.seed, "seed", 1, "the `number` that starts the bots' choices and losses")
	f.BoolVar(&b.json, "json", false, "end with one line of JSON that sums up the run")
}
