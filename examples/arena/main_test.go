package main

import (
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

// TestMain lets a test start this binary as the arena itself, to send it signals.
func TestMain(m *testing.M) {
	if os.Getenv("TEST_AS_ARENA") != "" {
		main()
	}
	cache, err := os.MkdirTemp("", "arena-cache-")
	if err != nil {
		panic(err)
	}
	for _, variable := range []string{"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "HOME", "LocalAppData", "AppData"} {
		os.Setenv(variable, cache) // a server stores its keys there
	}
	goleak.VerifyTestMain(m, goleak.Cleanup(func(code int) {
		os.RemoveAll(cache)
		os.Exit(code)
	}))
}

func arena(args ...string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = run(args, &out, &errs)
	return code, out.String(), errs.String()
}

func lastLine(text string) string {
	text = strings.TrimSuffix(text, "\n")
	return text[strings.LastIndex(text, "\n")+1:]
}

func TestTheDefaultCommandPlaysOverRealSockets(t *testing.T) {
	code, stdout, stderr := arena("-listen", "127.0.0.1:0", "-bots", "4", "-seconds", "3", "-rtt", "50ms", "-loss", "0.05", "-json")
	require.Zero(t, code, stderr)
	assert.Regexp(t, `^Open http://127\.0\.0\.1:\d+/ `, stdout)
	assert.Contains(t, stdout, "4 players")
	assert.NotContains(t, stdout, "\x1b")

	assert.Regexp(t, `^{"bots":4,"moves":\d+,"effects":\d+,"corrections":\d+,"unexplained_corrections":\d+}$`, lastLine(stdout))
	var result summary
	require.NoError(t, json.Unmarshal([]byte(lastLine(stdout)), &result))
	assert.Positive(t, result.Moves)
}

func TestOnlyTheDefaultPortFallsBack(t *testing.T) {
	// If this fails, the port is taken already.
	if taken, err := net.Listen("tcp", defaultListen); err == nil {
		defer taken.Close()
	}
	code, stdout, stderr := arena("-bots", "0", "-seconds", "0.01")
	require.Zero(t, code, stderr)
	assert.NotContains(t, stdout, defaultListen+"/")

	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	code, _, stderr = arena("-bots", "0", "-seconds", "0.01", "-listen", taken.Addr().String())
	assert.Equal(t, 1, code)
	assert.Contains(t, stderr, taken.Addr().String())
}

func TestMistakesNameTheirCause(t *testing.T) {
	for line, cause := range map[string]string{
		"sim":                   "want one scenario file",
		"bench walk":            "unknown workload",
		"-bots -1":              "-bots: want a whole number from 0 to 1000",
		"-bots many":            "-bots: want a whole number",
		"-rtt 150":              "-rtt: want a duration with its unit",
		"-rtt -1s":              "-rtt: want",
		"-loss 5":               "-loss: want a number from 0 to",
		"-loss NaN":             "-loss: want",
		"-seconds -1":           "-seconds: want",
		"-bost 3":               "not defined: -bost",
		"-json serve":           `unexpected argument "serve"`,
		"srve":                  `no command "srve"`,
		"bots":                  "-connect is missing",
		"bots -bots 0":          "-bots: want a whole number from 1",
		"serve -cert a.pem":     "-cert and -key go together",
		"serve -max-clients 0":  "-max-clients: want",
		"serve -log-level loud": "-log-level",
		"replay":                "name the recording",
		"bots -transport tcp":   "-transport: want auto,",
		"page":                  "name the folder",
		"page -x":               "not defined: -x",
		"replay a b":            `unexpected argument "b"`,
	} {
		code, stdout, stderr := arena(strings.Fields(line)...)
		assert.Equal(t, 2, code, line)
		assert.Contains(t, stderr, cause, line)
		assert.Equal(t, 1, strings.Count(stderr, "\n"), stderr)
		assert.Empty(t, stdout, line)
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	notes := filepath.Join(t.TempDir(), "notes.txt")
	require.NoError(t, os.WriteFile(notes, []byte("These are no recording, and no certificate."), 0o600))
	for cause, args := range map[string][]string{
		"not a recording":    {"replay", notes},
		"missing.rec":        {"replay", "missing.rec"},
		"already exists":     {"serve", "-listen", "127.0.0.1:0", "-record", notes},
		"loading -cert":      {"serve", "-cert", notes, "-key", notes},
		"-reset-key: open":   {"serve", "-reset-key", "missing.key"},
		"want at least 16":   {"serve", "-reset-key", os.DevNull},
		"no PEM certificate": {"bots", "-connect", "ftp://unused", "-ca", notes},
		"not of the form":    {"bots", "-connect", "ftp://unused"},
		"prebuilt page":      {"-page", t.TempDir()},
	} {
		code, _, stderr := arena(args...)
		assert.Equal(t, 1, code, args)
		assert.Contains(t, stderr, cause)
	}
}

func TestHelp(t *testing.T) {
	for _, line := range []string{"-h", "help", "help help", "serve -h", "help bots", "replay --help", "help page"} {
		code, stdout, _ := arena(strings.Fields(line)...)
		assert.Zero(t, code, line)
		assert.Contains(t, stdout, "Usage: arena", line)
	}
}

func TestFlagsWinOverTheEnvironment(t *testing.T) {
	t.Setenv("ARENA_MAX_CLIENTS", " 8\r")
	t.Setenv("ARENA_TICK_RATE", "30")
	t.Setenv("ARENA_ORIGINS", "https://a.example, https://b.example")
	var options serveFlags
	f := newFlags("arena serve", "", nil)
	options.declare(f)
	require.NoError(t, f.parse([]string{"-tick-rate", "120", "-effect-wait", "1s"}, 0))
	require.NoError(t, f.fillFromEnvironment())
	assert.Equal(t, 8, options.Limits.MaxConns)
	assert.Equal(t, 120, options.TickRate)
	assert.Equal(t, time.Second, options.Settings.Limits.EffectWait)
	assert.Equal(t, []string{"https://a.example", "https://b.example"}, options.Limits.Origins)
	assert.False(t, options.Settings.Lab)

	t.Setenv("ARENA_DRAIN", "soon")
	code, _, stderr := arena("serve")
	assert.Equal(t, 2, code)
	assert.Contains(t, stderr, `"soon" for ARENA_DRAIN`)
}
