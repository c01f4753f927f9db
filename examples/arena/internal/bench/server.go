package bench

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
)

const (
	cleanRoundTrip = 100 * time.Millisecond
	// In ticks. The warm-up starts once every client has its character.
	joinLimit = 600
	warmUp    = 120
)

type serverFigures struct {
	TickMS    float64 `json:"tick_ms"`
	TickMSP99 float64 `json:"tick_ms_p99"`
	// TickWallMS is by the wall clock, which other programs add to.
	TickWallMS    float64 `json:"tick_wall_ms"`
	AllocsPerTick float64 `json:"allocs_per_tick"`
	traffic
	// BytesPerPlayer is the server's whole heap, less its links and level.
	BytesPerPlayer float64 `json:"server_bytes_per_player"`
	// Outcomes count what each feature of the workload "full" did, warm-up included.
	Outcomes map[string]*uint64 `json:"outcomes,omitempty"`
	courseFigures
}

// crowd is a server with a real client for each walker, over simulated links. All run at one rate.
type crowd struct {
	*host
	course  *course
	network *simlink.Network
	links   []*simlink.Link
	clients []*player
	frame   int
}

func newCrowd(c *course, o *options) (cr *crowd, err error) {
	cr = &crowd{course: c, network: simlink.New(1)}
	if cr.host, err = c.newHost(cr.network, o); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(0, 3))
	for i := range c.walkers {
		conditions := simlink.Conditions{RTT: cleanRoundTrip}
		if o.isOrdinary() {
			conditions = ordinaryLink(random)
		}
		link, err := cr.network.Dial(conditions)
		if err != nil {
			return nil, err
		}
		p, err := c.newPlayer(link, i, o.isOrdinary())
		if err != nil {
			return nil, err
		}
		cr.links = append(cr.links, link)
		cr.clients = append(cr.clients, p)
	}
	return cr, nil
}

// step runs a server tick with update, and then a frame of every client.
func (cr *crowd) step(update func(*ecs.App, time.Duration) error) error {
	dt := frameLength(cr.frame)
	cr.network.Advance(dt)
	if err := update(cr.app, dt); err != nil {
		return fmt.Errorf("server: %w", err)
	}
	// The clients are most of the run, so they get every core. None runs during a tick.
	var group sync.WaitGroup
	errs := make([]error, runtime.GOMAXPROCS(0))
	for share := range errs {
		group.Go(func() {
			for i := share; i < len(cr.clients) && errs[share] == nil; i += len(errs) {
				errs[share] = cr.clients[i].playFrame(cr.course, cr.frame, dt)
			}
		})
	}
	group.Wait()
	cr.frame++
	return errors.Join(errs...)
}

func (cr *crowd) playing() (count int) {
	for _, p := range cr.clients {
		if _, ok := p.client.Character(); ok {
			count++
		}
	}
	return count
}

func (cr *crowd) warmUp() error {
	for warm := 0; warm < warmUp; {
		err := cr.step((*ecs.App).Update)
		switch playing := cr.playing(); {
		case err != nil:
			return err
		case playing == len(cr.clients):
			warm++
		case cr.frame > joinLimit:
			return fmt.Errorf("only %d of %d clients have joined after %d ticks", playing, len(cr.clients), joinLimit)
		}
	}
	return nil
}

// dropServer ends the match, and returns the memory that only the server held.
func (cr *crowd) dropServer() float64 {
	cr.clients = nil
	with := liveHeap()
	cr.server.Close("done") // its workers would keep it alive
	runtime.KeepAlive(cr.app)
	cr.host = nil
	without := liveHeap()
	runtime.KeepAlive(cr)
	return with - without
}

func measureServer(c *course, o *options) (serverFigures, error) {
	cr, err := newCrowd(c, o)
	if err != nil {
		return serverFigures{}, err
	}
	if err := cr.warmUp(); err != nil {
		return serverFigures{}, err
	}
	runtime.GC() // the garbage of building the clients is no cost of the server's

	m := meter{shared: o.workers > 1}
	before, ticks := cr.server.Totals(), math.Ceil(o.seconds*frameRate)
	for range int(ticks) {
		if err := cr.step(m.update); err != nil {
			return serverFigures{}, err
		}
	}
	figures := serverFigures{
		TickMS:        rounded(milliseconds(m.total) / ticks),
		TickMSP99:     rounded(milliseconds(m.percentile(0.99))),
		TickWallMS:    rounded(milliseconds(m.wall) / ticks),
		AllocsPerTick: rounded(float64(m.allocs) / ticks),
		traffic:       cr.trafficSince(&before, ticks/frameRate),
		Outcomes:      cr.outcomes,
		courseFigures: c.figures(),
	}
	figures.BytesPerPlayer = rounded(cr.dropServer() / float64(len(c.walkers)))
	return figures, nil
}
