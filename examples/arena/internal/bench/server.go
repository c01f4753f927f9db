package bench

import (
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	roundTrip = 100 * time.Millisecond
	nearest   = 100
	// In ticks. The warm-up starts once every client has its character.
	joinLimit  = 600
	warmUp     = 120
	timedTicks = 300
)

type serverFigures struct {
	TickMS    float64 `json:"tick_ms"`
	TickMSP99 float64 `json:"tick_ms_p99"`
	// TickWallMS is by the wall clock, which other programs add to.
	TickWallMS          float64 `json:"tick_wall_ms"`
	AllocsPerTick       float64 `json:"allocs_per_tick"`
	MovesPerSecond      float64 `json:"moves_per_client_second"`
	UpdatesPerSecond    float64 `json:"proxy_updates_per_client_second"`
	BytesPerProxyUpdate float64 `json:"bytes_per_proxy_update"`
	// Corrections counts from the start, warm-up included.
	Corrections uint64 `json:"corrections"`
	// BytesPerPlayer is the server's whole heap, less its links and level.
	BytesPerPlayer float64 `json:"server_bytes_per_player"`
	courseFigures
}

// crowd is a server with a real client for each walker. All run at one rate.
type crowd struct {
	course  *course
	network *simlink.Network
	links   []*simlink.Link
	server  *systems.Server
	app     *ecs.App
	players []player
	frame   int
}

type player struct {
	app    *ecs.App
	client *systems.Client
}

func (c *course) plugins(role ecs.Plugin) []ecs.Plugin {
	return []ecs.Plugin{c.movement(), sprint.Plugin{}, modifier.Plugin{}, turninplace.Plugin{}, clientauth.Plugin{}, role}
}

func newCrowd(c *course, workers int) (cr *crowd, err error) {
	cr = &crowd{course: c, network: simlink.New(1)}
	cr.server = &systems.Server{
		Listener: cr.network,
		Workers:  workers,
		Interest: systems.Interest{Nearest: nearest},
		Limits:   systems.Limits{Clients: len(c.walkers)},
		Admit: func(a systems.Applicant) (systems.Admission, error) {
			i, err := strconv.Atoi(a.Token)
			return systems.Admission{Position: c.walkers[i].position}, err
		},
	}
	if cr.app, err = ecs.New(c.plugins(cr.server)...); err != nil {
		return nil, err
	}
	for i := range c.walkers {
		link, err := cr.network.Dial(simlink.Conditions{RTT: roundTrip})
		if err != nil {
			return nil, err
		}
		client := &systems.Client{Conn: link, Token: strconv.Itoa(i)}
		app, err := ecs.New(c.plugins(client)...)
		if err != nil {
			return nil, err
		}
		cr.links, cr.players = append(cr.links, link), append(cr.players, player{app, client})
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
			for i := share; i < len(cr.players) && errs[share] == nil; i += len(errs) {
				errs[share] = cr.playFrame(i, dt)
			}
		})
	}
	group.Wait()
	cr.frame++
	return errors.Join(errs...)
}

func (cr *crowd) playFrame(i int, dt time.Duration) error {
	p := cr.players[i]
	if e, ok := p.client.Character(); ok {
		cr.course.steer(p.app, e, i, cr.frame)
	}
	if err := p.app.Update(dt); err != nil {
		return fmt.Errorf("client %d: %w", i+1, err)
	}
	return nil
}

func (cr *crowd) playing() (count int) {
	for _, p := range cr.players {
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
		case playing == len(cr.players):
			warm++
		case cr.frame > joinLimit:
			return fmt.Errorf("only %d of %d clients have joined after %d ticks", playing, len(cr.players), joinLimit)
		}
	}
	return nil
}

func (cr *crowd) totals() (sum systems.Stats) {
	for _, stats := range cr.server.Clients(nil) {
		sum.Moves += stats.Moves
		sum.BytesOut += stats.BytesOut
		sum.ProxyUpdates += stats.ProxyUpdates
		sum.Corrections += stats.Corrections
	}
	return sum
}

// dropServer ends the match, and returns the memory that only the server held.
func (cr *crowd) dropServer() float64 {
	cr.players = nil
	with := liveHeap()
	cr.server.Close("done") // its workers would keep it alive
	runtime.KeepAlive(cr.app)
	cr.server, cr.app = nil, nil
	without := liveHeap()
	runtime.KeepAlive(cr)
	return with - without
}

func measureServer(c *course, workers int) (serverFigures, error) {
	cr, err := newCrowd(c, workers)
	if err != nil {
		return serverFigures{}, err
	}
	if err := cr.warmUp(); err != nil {
		return serverFigures{}, err
	}
	runtime.GC() // the garbage of building the clients is no cost of the server's

	m := meter{shared: workers > 1}
	before := cr.totals()
	for range timedTicks {
		if err := cr.step(m.update); err != nil {
			return serverFigures{}, err
		}
	}
	after, players := cr.totals(), float64(len(c.walkers))
	updates, clientSeconds := float64(after.ProxyUpdates-before.ProxyUpdates), players*timedTicks/frameRate
	figures := serverFigures{
		TickMS:           rounded(milliseconds(m.total) / timedTicks),
		TickMSP99:        rounded(milliseconds(m.percentile(0.99))),
		TickWallMS:       rounded(milliseconds(m.wall) / timedTicks),
		AllocsPerTick:    rounded(float64(m.allocs) / timedTicks),
		MovesPerSecond:   rounded(float64(after.Moves-before.Moves) / clientSeconds),
		UpdatesPerSecond: rounded(updates / clientSeconds),
		Corrections:      after.Corrections,
		BytesPerPlayer:   rounded(cr.dropServer() / players),
		courseFigures:    c.figures(),
	}
	if updates > 0 {
		figures.BytesPerProxyUpdate = rounded(float64(after.BytesOut-before.BytesOut) / updates)
	}
	return figures, nil
}
