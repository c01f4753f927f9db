package server

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/internal/files/textfile"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/ticket"
)

// probeTime is how long another server has to show that it takes players.
const probeTime = 3 * time.Second

// Drain is host.Host's, and meanwhile sends the players on if Config.SendTo says where.
func (s *Server) Drain(ctx context.Context) {
	draining, stop := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		if s.sendTo != "" {
			s.handOver(draining)
		}
	}()
	s.Host.Drain(ctx)
	stop()
	<-done
}

// handOver goes on until ctx is done, since a server may yet come up, and a player finish joining.
func (s *Server) handOver(ctx context.Context) {
	for again := time.Tick(time.Second); ; {
		if len(s.Status().Players) > 0 {
			if address, err := s.destination(ctx); err == nil {
				s.Do(func() { s.sendOn(address) })
			} else if ctx.Err() == nil {
				s.match.log.Warn("no server takes the players", "error", err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-again:
		}
	}
}

func (s *Server) sendOn(address string) {
	if s.recording != nil {
		s.recording.recorder.Note([]byte(address))
	}
	s.match.sendOn(address)
}

// destination returns the address, with its pin, of another server that is open.
func (s *Server) destination(ctx context.Context) (string, error) {
	list := []byte(s.sendTo)
	if !strings.Contains(s.sendTo, "://") {
		file, err := os.ReadFile(s.sendTo)
		if err == nil {
			list, err = textfile.Decode(file)
		}
		if err != nil {
			return "", err
		}
	}
	addresses := strings.Fields(string(list))
	rand.Shuffle(len(addresses), func(i, j int) { addresses[i], addresses[j] = addresses[j], addresses[i] })
	failures := fmt.Errorf("%s has no other that is open", s.sendTo)
	for _, address := range addresses {
		if ticket.ServerAt(address) == ticket.ServerAt(s.Address()) {
			continue
		}
		pinned, err := probe(ctx, address)
		if err == nil {
			return pinned, nil
		}
		failures = errors.Join(failures, err)
	}
	return "", failures
}

func probe(ctx context.Context, address string) (_ string, err error) {
	ctx, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	if strings.HasPrefix(address, "http://") && !strings.Contains(address, "#") {
		// A fleet's servers trust the network between them.
		if address, err = transport.FetchAddress(ctx, address); err != nil {
			return "", err
		}
	}
	conn, err := transport.Dial(ctx, address, transport.DialConfig{})
	if err != nil {
		return "", err
	}
	conn.Close("another server was looking for room")
	return address, nil
}
