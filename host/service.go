package host

import (
	"errors"
	"slices"

	"github.com/surefoot-go/surefoot/ecs"
)

// Service is a plugin that takes part in its host's health, drain and close, as a keeper.Keeper does.
// Start finds the services among the app's plugins. All methods but Health are called between ticks.
type Service interface {
	// Health is called from any goroutine. Its error's text is served at /healthz, which may be public.
	Health() error
	// Drain says that newcomers are to be refused. If a service returns true, the host goes on
	// accepting connections so that players can come back, and that service refuses the others in Server.Admit.
	Drain() (mayComeBack bool)
	// Drained reports whether the service has nothing left to wait for.
	Drained() bool
	// Close follows the last tick.
	Close() error
}

func servicesOf(app *ecs.App) (services []Service) {
	for _, built := range app.Plugins() {
		if service, ok := built.Plugin.(Service); ok {
			services = append(services, service)
		}
	}
	return services
}

func (h *Host) drainServices() (mayComeBack bool) {
	h.Do(func() {
		for _, service := range h.services {
			mayComeBack = service.Drain() || mayComeBack
		}
	})
	return mayComeBack
}

func (h *Host) servicesAreDrained() (drained bool) {
	h.Do(func() { drained = !slices.ContainsFunc(h.services, func(s Service) bool { return !s.Drained() }) })
	return drained
}

func (h *Host) closeServices() (err error) {
	h.Do(func() {
		for _, service := range h.services {
			err = errors.Join(err, service.Close())
		}
	})
	return err
}
