package server

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/internal/files/textfile"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/ticket"
)

const (
	// probeTime is how long another server has to show that it takes players.
	probeTime = 3 * time.Second
	// openPath tells other servers whether this one takes newcomers. A dial cannot, since a
	// draining server accepts connections from the players who come back.
	openPath = "/open"
)

// pages adds openPath to the game's page.
func (s *Server) pages(page http.Handler) http.Handler {
	mux := http.NewServeMux()
	if page != nil {
		mux.Handle("/", page)
	}
	mux.HandleFunc("GET "+openPath, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if !s.started.Load() || s.Health() != nil {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	return mux
}

func askIfOpen(ctx context.Context, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	request.URL.Path = openPath
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusServiceUnavailable {
		return fmt.Errorf("%s is draining, or its store is failing", request.URL.Host)
	}
	return nil
}

// Drain calls host.Host.Drain, and meanwhile sends the players on if Config.SendTo says where.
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
		var err error
		if list, err = textfile.Read(s.sendTo); err != nil {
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
	if !strings.Contains(address, "://") {
		return address, askIfOpen(ctx, "http://"+address)
	}
	return address, askIfOpen(ctx, address)
}
