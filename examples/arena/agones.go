package main

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"time"

	"github.com/surefoot-go/surefoot/agones"
	"github.com/surefoot-go/surefoot/examples/arena/internal/server"
)

// Under Agones.
const (
	sidecarWait = time.Minute
	// firstPlayerWait is how long an allocated server waits for anybody to come.
	firstPlayerWait = 2 * time.Minute
)

// findSidecar returns nil unless the environment says that the server is under Agones.
func (o *serveFlags) findSidecar(ctx context.Context) (*agones.Sidecar, error) {
	port := os.Getenv(agones.PortVariable)
	if port == "" {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, sidecarWait)
	defer cancel()
	sidecar, err := agones.Connect(ctx, port)
	if err == nil {
		o.PublicHost = cmp.Or(o.PublicHost, sidecar.PublicHost)
	}
	return sidecar, err
}

// playUnder returns when the match has ended, which is when all its players have gone, or when ctx is done.
func playUnder(ctx context.Context, sidecar *agones.Sidecar, host *server.Server, log *slog.Logger) {
	var allocatedAt time.Time
	for look := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-look:
		}
		status := host.Status()
		if allocatedAt.IsZero() {
			allocated, err := sidecar.Allocated(ctx)
			if !allocated && status.Arrivals > 0 {
				err = sidecar.Allocate(ctx)
				allocated = err == nil
			}
			if allocated {
				allocatedAt = time.Now()
			} else if err != nil {
				log.Warn("the sidecar does not answer", "error", err)
			}
		}
		hasBegun := status.Arrivals > 0 || !allocatedAt.IsZero() && time.Since(allocatedAt) > firstPlayerWait
		if hasBegun && len(status.Players)+status.Away == 0 {
			return
		}
	}
}
