package bench

import (
	"fmt"
	"strconv"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

// packetOverhead is what IP, UDP and encryption add to each packet.
const packetOverhead = 56

// host is the server of a match, over any kind of link.
type host struct {
	server  *systems.Server
	app     *ecs.App
	players int
	// outcomes count what the features did, by their names.
	outcomes map[string]*uint64
}

// player is one of its clients.
type player struct {
	index  int
	app    *ecs.App
	client *systems.Client
	// hands is nil for one that walks the course's circles.
	hands *hands
}

func (c *course) plugins(role ecs.Plugin) []ecs.Plugin {
	plugins := []ecs.Plugin{c.shared, sprint.Plugin{}, modifier.Plugin{}, turninplace.Plugin{}, clientauth.Plugin{}}
	for _, f := range c.features {
		if f.plugins != nil {
			plugins = append(plugins, f.plugins(c)...)
		}
	}
	return append(plugins, role)
}

func (c *course) newHost(listener net.Listener, o *options) (*host, error) {
	server := &systems.Server{
		Listener: listener,
		Workers:  o.workers,
		Interest: systems.Interest{Nearest: o.nearest},
		Limits:   systems.Limits{Clients: len(c.walkers), HandshakeTimeout: timeToJoin},
		Admit: func(a systems.Applicant) (systems.Admission, error) {
			i, err := strconv.Atoi(a.Token)
			if err != nil || i < 0 || i >= len(c.walkers) {
				return systems.Admission{}, fmt.Errorf("there is no player %q", a.Token)
			}
			return systems.Admission{Position: c.walkers[i].position}, nil
		},
	}
	h := &host{server: server, players: len(c.walkers)}
	plugins := append(c.plugins(server), h.serveFeatures(c))
	if o.isOrdinary() {
		plugins = append(plugins, ecs.Func("snares", addSnares))
	}
	var err error
	h.app, err = ecs.New(plugins...)
	return h, err
}

func (c *course) newPlayer(conn net.Conn, index int, ordinary bool) (p *player, err error) {
	p = &player{index: index, client: &systems.Client{Conn: conn, Token: strconv.Itoa(index)}}
	if ordinary {
		p.hands = newHands(index)
	}
	p.app, err = ecs.New(c.plugins(p.client)...)
	return p, err
}

func (p *player) playFrame(c *course, frame int, dt time.Duration) error {
	if e, ok := p.client.Character(); ok && p.hands != nil {
		p.hands.play(p.app, e, dt)
		for _, f := range c.features {
			if f.play != nil {
				f.play(turn{p.app, e, p.hands.random, dt})
			}
		}
	} else if ok {
		c.steer(p.app, e, p.index, frame)
	}
	if err := p.app.Update(dt); err != nil {
		return fmt.Errorf("client %d: %w", p.index+1, err)
	}
	return nil
}

// traffic is what passed between the server and one client, on average.
type traffic struct {
	MovesPerSecond   float64 `json:"moves_per_client_second"`
	UpdatesPerSecond float64 `json:"proxy_updates_per_client_second"`
	// These are the updates that were left out to fit the budget.
	DeferredPerSecond   float64 `json:"deferred_updates_per_client_second"`
	StarvedPerSecond    float64 `json:"starved_updates_per_client_second"`
	BytesPerProxyUpdate float64 `json:"bytes_per_proxy_update"`
	// These count each packet's overhead too.
	BytesDown float64 `json:"bytes_down_per_client_second"`
	BytesUp   float64 `json:"bytes_up_per_client_second"`
	// Corrections counts all clients' from the start, warm-up included.
	Corrections uint64 `json:"corrections"`
}

func (h *host) trafficSince(before *systems.Stats, seconds float64) traffic {
	after := h.server.Totals()
	each := func(count uint64) float64 { return rounded(float64(count) / float64(h.players) / seconds) }
	t := traffic{
		MovesPerSecond:    each(after.Moves - before.Moves),
		UpdatesPerSecond:  each(after.ProxyUpdates - before.ProxyUpdates),
		DeferredPerSecond: each(after.DeferredUpdates - before.DeferredUpdates),
		StarvedPerSecond:  each(after.StarvedUpdates - before.StarvedUpdates),
		BytesDown:         each(after.BytesOut - before.BytesOut + packetOverhead*(after.PacketsOut-before.PacketsOut)),
		BytesUp:           each(after.BytesIn - before.BytesIn + packetOverhead*(after.PacketsIn-before.PacketsIn)),
		Corrections:       after.Corrections,
	}
	if updates := after.ProxyUpdates - before.ProxyUpdates; updates > 0 {
		t.BytesPerProxyUpdate = rounded(float64(after.BytesOut-before.BytesOut) / float64(updates))
	}
	return t
}
