package agones

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"
)

// PortVariable is the environment variable in which Agones gives the sidecar's port.
// A server that is not under Agones lacks it.
const PortVariable = "AGONES_SDK_HTTP_PORT"

const (
	// callTimeout is short, since the sidecar is on the same machine and a stop must not wait.
	callTimeout = 2 * time.Second
	retryAfter  = 250 * time.Millisecond
	usualPeriod = 5
	maxAnswer   = 1 << 20
)

// Sidecar is Agones's end. It is safe for concurrent use.
type Sidecar struct {
	// PublicHost is the host:port of the GameServer's first port, for transport.Config.
	PublicHost string

	url    string
	client http.Client
	// healthPeriod is how often Agones wants a ping.
	healthPeriod time.Duration
}

type gameServer struct {
	Spec struct {
		Health struct {
			PeriodSeconds int `json:"period_seconds"`
		}
	}
	Status struct {
		State, Address string
		Ports          []struct{ Port int }
	}
}

// Connect waits until the sidecar on a port of this machine knows the server's address, or ctx is done.
func Connect(ctx context.Context, port string) (*Sidecar, error) {
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return nil, fmt.Errorf("agones: the sidecar's port is %.20q, want 1 to 65535", port)
	}
	// A transport of its own uses no proxy.
	s := &Sidecar{url: "http://localhost:" + port, client: http.Client{Timeout: callTimeout, Transport: &http.Transport{DisableKeepAlives: true}}}
	var cause error
	for {
		g, err := s.gameServer(ctx)
		if err == nil && g.Status.Address != "" && len(g.Status.Ports) > 0 {
			s.PublicHost = net.JoinHostPort(g.Status.Address, strconv.Itoa(g.Status.Ports[0].Port))
			s.healthPeriod = time.Duration(cmp.Or(max(g.Spec.Health.PeriodSeconds, 0), usualPeriod)) * time.Second
			return s, nil
		}
		if cause == nil || ctx.Err() == nil {
			cause = cmp.Or(err, errors.New("agones: the GameServer has no address and port"))
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("%w: %w", cause, ctx.Err())
		case <-time.After(retryAfter):
		}
	}
}

// Ready publishes the address that clients dial, and then offers the server for allocation.
func (s *Sidecar) Ready(ctx context.Context, address string) error {
	annotation, _ := json.Marshal(map[string]string{"key": "address", "value": address}) // text cannot fail
	if _, err := s.call(ctx, http.MethodPut, "/metadata/annotation", annotation); err != nil {
		return err
	}
	return s.post(ctx, "/ready")
}

// Allocate marks the server as in use, for a player who came without an allocation. A
// Fleet that shrinks then leaves it alone.
func (s *Sidecar) Allocate(ctx context.Context) error { return s.post(ctx, "/allocate") }

// Allocated reports whether the server has been given to a match.
func (s *Sidecar) Allocated(ctx context.Context) (bool, error) {
	g, err := s.gameServer(ctx)
	return g.Status.State == "Allocated", err
}

// Shutdown says that the match has ended. Agones then deletes the pod.
func (s *Sidecar) Shutdown(ctx context.Context) error { return s.post(ctx, "/shutdown") }

// KeepHealthy pings three times in each of Agones's periods until ctx is done, but only
// if ticks has grown since the last time. host.Host.Ticks fits. failed may be nil.
func (s *Sidecar) KeepHealthy(ctx context.Context, ticks func() uint64, failed func(error)) {
	ticker := time.NewTicker(s.healthPeriod / 3)
	defer ticker.Stop()
	for seen := uint64(0); ; {
		if now := ticks(); now != seen {
			seen = now
			if err := s.post(ctx, "/health"); err != nil && failed != nil && ctx.Err() == nil {
				failed(err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func (s *Sidecar) gameServer(ctx context.Context) (g gameServer, _ error) {
	answer, err := s.call(ctx, http.MethodGet, "/gameserver", nil)
	if err != nil {
		return g, err
	}
	if err := json.Unmarshal(answer, &g); err != nil {
		return g, fmt.Errorf("agones: GET /gameserver: %w", err)
	}
	return g, nil
}

func (s *Sidecar) post(ctx context.Context, path string) error {
	_, err := s.call(ctx, http.MethodPost, path, []byte("{}"))
	return err
}

func (s *Sidecar) call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("agones: %w", err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("agones: %w", err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%d %.200q", response.StatusCode, answer)
	}
	if err != nil {
		return nil, fmt.Errorf("agones: %s %s: %w", method, path, err)
	}
	return answer, nil
}
