package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/examples/arena/internal/misuse"
	"github.com/surefoot-go/surefoot/examples/arena/internal/server"
	"github.com/surefoot-go/surefoot/examples/arena/internal/web"
	"github.com/surefoot-go/surefoot/net/record"
)

const serveUsage = `Usage: arena serve [flags]

Hosts one match, with the page, /healthz and /livez. SIGTERM drains it; Ctrl-C stops it at once.
A flag that is left out is read from the environment: -max-clients from ARENA_MAX_CLIENTS.
`

// defaultDrain leaves room in Kubernetes' 30 s for the store (5 s), while the clients hear, and then for a recording (5 s).
const defaultDrain = 20 * time.Second

type serveFlags struct {
	server.Config
	cert, key, prebuilt            string
	resetKey, ticketKey, recordKey string
	store                          string
	drain                          time.Duration
	logLevel                       slog.Level
	logJSON                        bool
}

func (o *serveFlags) declare(f flags) {
	f.StringVar(&o.Listen, "listen", defaultListen, "the `host:port` to serve on, over UDP and TCP; \":4433\" is every interface")
	f.StringVar(&o.PublicHost, "public-host", "", "the `host`, or host:port, by which clients reach this server")
	f.StringVar(&o.Admin, "admin", "", "serve /healthz, /livez and /metrics on this private `host:port`, in plain HTTP; without it there are no metrics")
	f.StringVar(&o.cert, "cert", "", "a real certificate's PEM `file`, with its chain; by default the server makes its own")
	f.StringVar(&o.key, "key", "", "the PEM `file` with that certificate's private key")
	f.StringVar(&o.resetKey, "reset-key", "", "a `file` of 16 or more secret bytes, by which a restarted server tells its old clients; by default one in the user's cache")
	f.StringVar(&o.prebuilt, "page", "", "serve the page from a `folder` that \"arena page\" wrote")
	f.StringVar(&o.Record, "record", "", "record the match to this new `file`, for \"arena replay\"")
	f.StringVar(&o.recordKey, "record-key", "", "encrypt the recording with the 16 or more secret characters in this `file`; by default with a key in the user's configuration folder")
	f.duration(&o.drain, "drain", defaultDrain, 0, 24*time.Hour, "the `time` for which the match may go on after SIGTERM")
	f.StringVar(&o.ticketKey, "ticket-key", "", "admit only by tickets signed with the Ed25519 key in this PEM `file`, which may be its public half")
	f.BoolVar(&o.Guests, "guests", false, "with -ticket-key, admit those without a ticket too")
	f.StringVar(&o.store, "store", "", "keep the characters of those who join by ticket in this `folder`, or at this postgres:// address")
	f.StringVar(&o.SendTo, "send-to", "", "in a drain, send the players to this `address`, or to one of those in this file; it needs -store and the private -ticket-key")
	f.duration(&o.Settings.Grace, "grace", defaultGrace, 0, time.Hour, "the `time` for which a dropped player can come back to its character")

	f.BoolVar(&o.Settings.Lab, "lab", false, "let visitors use the page's net lab on their own characters")
	f.Uint64Var(&o.Settings.Seed, "seed", 1, "the `number` that starts the characters' random sources")
	f.count(&o.TickRate, "tick-rate", 60, 10, 240, "the server's `ticks` a second")
	f.count(&o.Settings.SnapshotRate, "snapshot-rate", 20, 1, 60, "the `snapshots` a second that each client is sent")
	f.count(&o.Settings.Nearest, "nearest", defaultNearest, 1, 4096, "the most `entities` that each client is sent")

	f.count(&o.Limits.MaxConns, "max-clients", 256, 1, 1<<20, "the most `clients` at once")
	f.count(&o.Limits.MaxConnsPerAddr, "max-per-addr", 0, 0, 1<<20, "the most `clients` from one address; 0 is 32, and no limit on loopback")
	f.count(&o.Settings.Limits.PacketRate, "packet-rate", 1000, 128, 1<<20, "the most `packets` a second from one client")
	f.duration(&o.Limits.HandshakeTimeout, "handshake-timeout", 10*time.Second, 100*time.Millisecond, 10*time.Minute, "the `time` that a client has to connect, and again to join")
	f.duration(&o.Limits.IdleTimeout, "idle-timeout", 30*time.Second, time.Second, 2*time.Minute, "the `time` after which a silent client is dropped")
	f.effectWait(&o.Settings.Limits.EffectWait)
	f.Func("origins", "other `sites` whose pages may connect, with commas between: https://game.example", func(list string) error {
		o.Limits.Origins = append(o.Limits.Origins, strings.Fields(strings.ReplaceAll(list, ",", " "))...)
		return nil
	})

	f.TextVar(&o.logLevel, "log-level", slog.LevelInfo, "the least `level` to log: debug, info, warn or error")
	f.BoolVar(&o.logJSON, "log-json", false, "log lines of JSON, not text")
}

// complete fills in the parts of the config that flags only name.
func (o *serveFlags) complete(log io.Writer) (err error) {
	o.Settings.Limits.Clients = o.Limits.MaxConns
	o.Settings.Limits.HandshakeTimeout, o.Settings.Limits.IdleTimeout = o.Limits.HandshakeTimeout, o.Limits.IdleTimeout

	options := &slog.HandlerOptions{Level: o.logLevel}
	if o.Logger = slog.New(slog.NewTextHandler(log, options)); o.logJSON {
		o.Logger = slog.New(slog.NewJSONHandler(log, options))
	}
	if (o.cert == "") != (o.key == "") {
		return misuse.Errorf("-cert and -key go together, and only one was given")
	}
	var privateKey []byte
	if o.cert != "" {
		certificate, err := server.LoadCertificate(o.cert, o.key, o.Logger)
		if err != nil {
			return fmt.Errorf("loading -cert %s and -key %s: %w", o.cert, o.key, err)
		}
		o.TLS = &tls.Config{GetCertificate: certificate.Get}
		privateKey = certificate.KeyPEM()
	}
	if o.resetKey == "" {
		o.ResetKey = server.DefaultResetKey(privateKey, o.Logger)
	} else if o.ResetKey, err = server.ReadResetKey(o.resetKey); err != nil {
		return fmt.Errorf("-reset-key: %w", err)
	}
	if o.recordKey != "" {
		if o.RecordKey, err = record.ReadKey(o.recordKey); err != nil {
			return fmt.Errorf("-record-key: %w", err)
		}
	}
	if o.ticketKey != "" {
		if o.TicketKey, o.SigningKey, err = readTicketKey(o.ticketKey, o.SendTo != ""); err != nil {
			return err
		}
	} else if o.SendTo != "" {
		return misuse.Errorf("-send-to needs -ticket-key, to sign the players' tickets")
	}
	if o.SendTo != "" && o.store == "" {
		return misuse.Errorf("-send-to needs -store, so that a hand-over cannot lose a character: give every server the same folder or postgres:// address")
	}
	if o.store != "" && o.ticketKey == "" {
		o.Logger.Warn("-store keeps only those who join by ticket, and there is no -ticket-key")
	}
	o.Page, err = web.Handler(o.prebuilt, o.Logger)
	return err
}

func serve(stop stops, args []string, stdout, stderr io.Writer) error {
	var options serveFlags
	f := newFlags("arena serve", serveUsage, stdout)
	options.declare(f)
	if err := f.parse(args, 0); err != nil {
		return err
	}
	if err := f.fillFromEnvironment(); err != nil {
		return err
	}
	if err := options.complete(stderr); err != nil {
		return err
	}
	if options.store != "" {
		opened, closeStore, err := openStore(stop.soon, options.store)
		if err != nil {
			return err
		}
		defer closeStore()
		options.Store = opened
	}
	sidecar, err := options.findSidecar(stop.soon)
	if err != nil {
		return err
	}
	host, err := server.Start(options.Config)
	if err != nil {
		return err
	}
	// Scripts read this line, whatever the log's level and format.
	_, err = fmt.Fprintln(stdout, host.Address())
	if sidecar == nil {
		<-stop.soon.Done()
		return errors.Join(err, options.stop(stop, host))
	}

	pinging, stopPinging := context.WithCancel(context.Background())
	defer stopPinging()
	go sidecar.KeepHealthy(pinging, host.Ticks, func(err error) { options.Logger.Warn("a health ping failed", "error", err) })
	if err = errors.Join(err, sidecar.Ready(stop.soon, host.Address())); err == nil {
		playUnder(stop.soon, sidecar, host, options.Logger)
	}
	err = errors.Join(err, options.stop(stop, host))
	// A pod that is being deleted may have lost its sidecar already.
	if ended := sidecar.Shutdown(context.Background()); stop.soon.Err() == nil {
		err = errors.Join(err, ended)
	}
	return err
}

// stop drains the server, unless there is no time, and closes it.
func (o *serveFlags) stop(stop stops, host *server.Server) error {
	if stop.now.Err() == nil {
		deadline, cancel := context.WithTimeout(stop.now, o.drain)
		defer cancel()
		host.Drain(deadline)
	}
	return host.Close("the server is shutting down")
}
