package main

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	stdnet "net"
	"net/netip"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/examples/arena/internal/bots"
	"github.com/surefoot-go/surefoot/examples/arena/internal/server"
	"github.com/surefoot-go/surefoot/examples/arena/internal/table"
	"github.com/surefoot-go/surefoot/examples/arena/internal/web"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	defaultListen = "127.0.0.1:4433"
	// defaultNearest keeps each client's cost in a crowd as low as in a small match.
	defaultNearest = 40
	defaultGrace   = 30 * time.Second
)

const playUsage = `Usage: arena [flags]

Starts a server and bots, and prints the URL at which to play against them.
The other commands are serve, bots, ticket, characters, replay, page, sim, level and bench: see "arena serve -h".
`

// play is the default command: server, page and bots in one process.
func play(stop stops, args []string, stdout, stderr io.Writer) (err error) {
	var options botFlags
	f := newFlags("arena", playUsage, stdout)
	options.declare(f, 0)
	listen := f.String("listen", defaultListen, "the `host:port` to serve on; \":4433\" lets friends on the LAN join")
	prebuilt := f.String("page", "", "serve the page from a `folder` that \"arena page\" wrote")
	settings := server.Settings{Lab: true, Nearest: defaultNearest, Grace: defaultGrace}
	f.effectWait(&settings.Limits.EffectWait)
	if err := f.parse(args, 0); err != nil {
		return err
	}

	logger := slog.New(slog.NewTextHandler(stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	settings.Seed = options.seed
	config := server.Config{
		Listen:   *listen,
		Settings: settings,
		Logger:   logger,
		ResetKey: server.DefaultResetKey(nil, logger),
		// On a LAN address, the bots all come from that one.
		Limits: net.Limits{MaxConnsPerAddr: options.count + 32},
	}
	if config.Page, err = web.Handler(*prebuilt, logger); err != nil {
		return err
	}
	host, err := server.Start(config)
	if err != nil && !f.given("listen") {
		config.Listen = "127.0.0.1:0"
		host, err = server.Start(config)
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, host.Close("the arena was stopped")) }()
	printURLs(stdout, host)

	swarm, err := options.join(stop.soon, host.Address(), transport.DialConfig{Transport: transport.WebTransport})
	if swarm == nil {
		return err
	}
	defer swarm.Close()
	options.watch(stop.soon, stdout, nil, func() []table.Row { return playerRows(host.Status(), swarm.Reports()) })

	status, reports := host.Status(), swarm.Reports()
	result := summarize(reports)
	result.Moves, result.Effects = status.Moves, status.Effects
	return errors.Join(result.print(stdout, options.json), disconnections(reports))
}

func printURLs(out io.Writer, host *server.Server) {
	fmt.Fprintf(out, "Open %s to play. Ctrl-C stops.\n", host.URL())
	if bound, err := netip.ParseAddrPort(host.Bound()); err == nil && bound.Addr().IsUnspecified() {
		addrs, _ := stdnet.InterfaceAddrs() // without them there is only no hint
		for _, addr := range addrs {
			if prefix, err := netip.ParsePrefix(addr.String()); err == nil && prefix.Addr().Is4() && prefix.Addr().IsPrivate() {
				fmt.Fprintf(out, "Friends on the LAN open http://%s/\n", netip.AddrPortFrom(prefix.Addr(), bound.Port()))
			}
		}
	}
	fmt.Fprintln(out)
}

// playerRows shows the server's view of every player, with the causes that bots know.
func playerRows(status server.Status, reports []bots.Report) (rows []table.Row) {
	causes := map[components.ClientID]map[systems.Causes]int{}
	for _, report := range reports {
		causes[report.Stats.Client] = report.Causes
	}
	var botRows []table.Row
	for _, p := range status.Players {
		row := table.Row{
			Client: p.Stats.Client, Name: p.Name.String(), Delivery: p.Delivery.String(), Score: int(p.Score),
			RTT: p.Stats.RTT, Moves: p.Stats.Moves, Corrections: p.Stats.Corrections, Up: p.Stats.BytesIn, Down: p.Stats.BytesOut,
		}
		if known, ours := causes[row.Client]; ours {
			// The server may begin two corrections that reach the owner as one.
			row.Causes, row.Corrections = known, total(known)
			botRows = append(botRows, row)
		} else {
			rows = append(rows, row)
		}
	}
	return append(rows, botRows...)
}

func total(causes map[systems.Causes]int) (sum uint64) {
	for _, n := range causes {
		sum += uint64(n)
	}
	return sum
}
