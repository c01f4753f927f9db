package main

import (
	"context"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/examples/arena/internal/bots"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/arena/internal/misuse"
	"github.com/surefoot-go/surefoot/examples/arena/internal/table"
	"github.com/surefoot-go/surefoot/internal/files/textfile"
	"github.com/surefoot-go/surefoot/net/transport"
)

const botsUsage = `Usage: arena bots -connect ADDRESS [flags]

Plays bots against a server. It fails if any of them is disconnected, or if the server is silent at the end.
`

func runBots(stop stops, args []string, stdout, _ io.Writer) (err error) {
	var options botFlags
	var dial transport.DialConfig
	f := newFlags("arena bots", botsUsage, stdout)
	options.declare(f, 1)
	address := f.String("connect", "", "the `address` that \"arena serve\" prints; on this machine its host:port is enough")
	f.Func("transport", "the `kind` of connection: auto (the default), webtransport or websocket", func(text string) error {
		switch dial.Transport = transport.Kind(strings.ToLower(text)); dial.Transport {
		case transport.Auto, transport.WebTransport, transport.WebSocket:
			return nil
		}
		return errors.New("want auto, webtransport or websocket")
	})
	roots := f.String("ca", "", "trust the certificates in this PEM `file`, in place of the system's")
	keyFile := f.String("ticket-key", "", "join by tickets, signed with the private key in this PEM `file`")
	f.StringVar(&options.players, "players", "", "with -ticket-key, play as the players `NAME`-1, NAME-2 and so on, whose characters a store keeps; by default as new players")
	f.BoolVar(&dial.Insecure, "insecure", false, "allow an http address with no pin on another machine")
	if err := f.parse(args, 0); err != nil {
		return err
	}
	if *address == "" {
		return misuse.Errorf("-connect is missing: give the address that \"arena serve\" prints")
	}
	if options.players != "" && *keyFile == "" {
		return misuse.Errorf("-players needs -ticket-key, since a player's id comes from its ticket")
	}
	if *roots != "" {
		if dial.RootCAs, err = readRoots(*roots); err != nil {
			return fmt.Errorf("-ca: %w", err)
		}
	}
	if *keyFile != "" {
		if _, options.ticketKey, err = readTicketKey(*keyFile, true); err != nil {
			return err
		}
	}

	swarm, err := options.join(stop.soon, *address, dial)
	if swarm == nil {
		return err
	}
	defer swarm.Close()
	options.watch(stop.soon, stdout, swarm.Done(), func() []table.Row { return botRows(swarm.Reports()) })
	swarm.CheckServer()
	reports := swarm.Reports()
	return errors.Join(summarize(reports).print(stdout, options.json), disconnections(reports))
}

func readRoots(path string) (*x509.CertPool, error) {
	pem, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return roots, nil
}

// join returns neither a swarm nor an error if it was stopped on the way.
func (b *botFlags) join(ctx context.Context, address string, dial transport.DialConfig) (*bots.Swarm, error) {
	swarm, err := bots.Join(ctx, bots.Config{
		Address: address, Dial: dial, Count: b.count, Link: b.link, FPS: b.fps, Seed: b.seed, TicketKey: b.ticketKey, Players: b.players,
	})
	if errors.Is(err, context.Canceled) {
		err = nil
	}
	return swarm, err
}

// watch shows the table until the run's time is up, or it is stopped or over.
func (b *botFlags) watch(ctx context.Context, out io.Writer, over <-chan struct{}, rows func() []table.Row) {
	var timeUp <-chan time.Time
	if b.seconds > 0 {
		timeUp = time.After(time.Duration(b.seconds * float64(time.Second)))
	}
	view, start := table.New(out, rows()), time.Now()
	for redraw := time.Tick(view.Interval()); ; {
		select {
		case <-redraw:
			view.Show(time.Since(start), rows())
		case <-timeUp:
			return
		case <-over:
			return
		case <-ctx.Done():
			return
		}
	}
}

func botRows(reports []bots.Report) (rows []table.Row) {
	for _, r := range reports {
		if r.Connected {
			rows = append(rows, table.Row{
				Client: r.Stats.Client, Name: r.Name, Delivery: "-", Score: r.Score, RTT: r.Stats.RTT, Moves: r.Stats.Moves,
				Corrections: total(r.Causes), Causes: r.Causes, Up: r.Stats.BytesOut, Down: r.Stats.BytesIn,
			})
		}
	}
	return rows
}

func disconnections(reports []bots.Report) error {
	lost := slices.DeleteFunc(slices.Clone(reports), func(r bots.Report) bool { return r.Err == nil })
	if len(lost) == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d bots were disconnected; %s: %s", len(lost), len(reports), lost[0].Name, game.Printable(lost[0].Err.Error()))
}

// summary is a run's last line.
type summary struct {
	// Bots counts the bots that are still connected.
	Bots int `json:"bots"`
	// Moves and Effects count what the server ran and applied. Bots on their own count the moves that they
	// sent, and the hits that they took.
	Moves       uint64 `json:"moves"`
	Effects     uint64 `json:"effects"`
	Corrections uint64 `json:"corrections"`
	Unexplained int    `json:"unexplained_corrections"`
	// Moved counts the times that one was sent on to another server.
	Moved int `json:"moved,omitempty"`
}

func summarize(reports []bots.Report) (s summary) {
	for _, r := range reports {
		if r.Connected {
			s.Bots++
		}
		s.Moves += r.Stats.Moves
		s.Effects += uint64(r.Hits)
		s.Corrections += total(r.Causes)
		s.Unexplained += r.Unexplained()
		s.Moved += r.Moved
	}
	return s
}

func (s summary) print(out io.Writer, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(out).Encode(s)
	}
	_, err := fmt.Fprintf(out, "\n%d bots, %d moves, %d effects, %d corrections (%d unexplained)\n",
		s.Bots, s.Moves, s.Effects, s.Corrections, s.Unexplained)
	return err
}
