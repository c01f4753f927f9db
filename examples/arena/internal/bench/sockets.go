package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/surefoot-go/surefoot/net/transport"
)

const (
	// timeToJoin is for all the clients, who dial one after another.
	timeToJoin = time.Minute
	// The clients take turns in so many groups, since real ones do not send all at once.
	clientGroups = 16
)

type socketFigures struct {
	// Cores is the CPU time of the server's whole process, over the time that passed.
	Cores float64 `json:"cores"`
	traffic
	courseFigures
}

// measureSockets hosts a match on loopback. Its clients are in another process,
// so that this one's CPU time is the server's alone.
func measureSockets(c *course, o *options, stderr io.Writer) (_ socketFigures, err error) {
	if _, err := processTime(); err != nil {
		return socketFigures{}, err
	}
	listener, err := transport.Listen("", transport.Config{})
	if err != nil {
		return socketFigures{}, err
	}
	defer func() { err = errors.Join(err, listener.Close()) }()
	h, err := c.newHost(listener, o)
	if err != nil {
		return socketFigures{}, err
	}
	defer h.server.Close("done")
	stop, err := startClients(o, listener.Address(), stderr)
	if err != nil {
		return socketFigures{}, err
	}
	defer stop()

	if err := h.playFor(timeToJoin, func() bool { return len(h.server.Clients(nil)) == len(c.walkers) }); err != nil {
		return socketFigures{}, err
	}
	if joined := len(h.server.Clients(nil)); joined < len(c.walkers) {
		return socketFigures{}, fmt.Errorf("only %d of %d clients have joined after %v", joined, len(c.walkers), timeToJoin)
	}
	never, timed := func() bool { return false }, time.Duration(o.seconds*float64(time.Second))
	if err := h.playFor(min(2*time.Second, timed), never); err != nil {
		return socketFigures{}, err
	}
	before := h.server.Totals()
	start, _ := processTime() // it has worked once
	err = h.playFor(timed, never)
	end, _ := processTime()
	return socketFigures{rounded((end - start).Seconds() / o.seconds), h.trafficSince(&before, o.seconds), c.figures()}, err
}

// playFor ticks in real time, until that is up or done says so.
func (h *host) playFor(d time.Duration, done func() bool) error {
	ticker := time.NewTicker(time.Second / frameRate)
	defer ticker.Stop()
	for start, last := time.Now(), time.Now(); last.Sub(start) < d && !done(); {
		now := <-ticker.C
		if err := h.app.Update(now.Sub(last)); err != nil {
			return err
		}
		last = now
	}
	return nil
}

// startClients runs this command again, with -connect.
func startClients(o *options, address string, stderr io.Writer) (stop func(), _ error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("starting the clients: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	clients := exec.CommandContext(ctx, self, slices.Concat([]string{"bench"}, o.args, []string{"-connect", address})...)
	clients.Stderr = stderr
	if err := clients.Start(); err != nil {
		cancel()
		return nil, fmt.Errorf("starting the clients: %w", err)
	}
	return func() {
		cancel()
		_ = clients.Wait() // it has been killed
	}, nil
}

// playClients plays a client for each walker, until the server ends the match.
func playClients(c *course, o *options) error {
	var players []*player
	for i := range c.walkers {
		conn, err := transport.Dial(context.Background(), o.connect, transport.DialConfig{NoLane: o.noLane})
		if err != nil {
			return err
		}
		defer conn.Close("done")
		p, err := c.newPlayer(conn, i, true)
		if err != nil {
			return err
		}
		players = append(players, p)
	}
	// One core cannot run a thousand clients.
	var group sync.WaitGroup
	errs := make([]error, min(runtime.GOMAXPROCS(0), len(players)))
	for i := range errs {
		share := players[i*len(players)/len(errs) : (i+1)*len(players)/len(errs)]
		group.Go(func() { errs[i] = playInTurns(c, share) })
	}
	group.Wait()
	return errors.Join(errs...)
}

func playInTurns(c *course, players []*player) error {
	var last [clientGroups]time.Duration
	for start, turn := time.Now(), 0; players[0].client.Err() == nil; turn++ {
		time.Sleep(time.Until(start.Add(time.Duration(turn) * time.Second / frameRate / clientGroups)))
		group, now := turn%clientGroups, time.Since(start)
		for i := group; i < len(players); i += clientGroups {
			if err := players[i].playFrame(c, 0, now-last[group]); err != nil {
				return err
			}
		}
		last[group] = now
	}
	return nil
}
