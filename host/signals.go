package host

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// Wait returns once the host is closed, by Close or by a signal. Ctrl-C closes it at
// once. SIGTERM drains it first, for at most the time given or until a second signal.
func (h *Host) Wait(drainFor time.Duration) error {
	drain, stop, release := Signals()
	defer release()
	select {
	case <-h.closing:
	case <-drain.Done():
		if stop.Err() == nil {
			deadline, cancel := context.WithTimeout(stop, drainFor)
			defer cancel()
			h.Drain(deadline)
		}
	}
	return h.Close("the server is shutting down")
}

// Signals returns the contexts behind Wait, for a program that needs to stop in its own way. drain is
// done at the first SIGTERM or Ctrl-C, and stop at Ctrl-C or a second SIGTERM. After that, or after
// release, a signal kills the process, should stopping hang.
func Signals() (drain, stop context.Context, release func()) {
	stop, stopNow := context.WithCancel(context.Background())
	drain, drainNow := context.WithCancel(stop)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer signal.Stop(signals)
		defer drainNow()
		for {
			select {
			case <-stop.Done():
				return
			case got := <-signals:
				if got == os.Interrupt || drain.Err() != nil {
					stopNow()
				}
				drainNow()
			}
		}
	}()
	return drain, stop, stopNow
}
