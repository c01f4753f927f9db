package client

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/host/online"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/systems"
)

// Session is one visitor's game. One goroutine at a time may use it.
type Session struct {
	// Frame is what to draw after the last Advance that returned true.
	Frame Frame
	// Ticket, if set, is what Join joins with.
	Ticket        string
	hasUsedTicket bool
	// Open takes the browser to the page of another server.
	Open func(address, ticket string)
	// TurnBack, if set, is called in place of dialling again when the first try to join fails.
	TurnBack func()
	leaving  string

	app    *ecs.App
	client *systems.Client
	link   *online.Link
	now    time.Duration

	lab      lab
	pacer    pacer
	controls controls
	camera   camera
	buffs    buffBar
	tour     tour

	news   News
	status Status
	roster []Standing
	// counted are the statistics that frames have reported already.
	counted systems.Stats
}

// silenceLimit is short, since dialling again costs a visitor nothing.
const silenceLimit = 8 * time.Second

// New returns a session that has yet to Join.
func New() *Session {
	// Each connection starts clean. The lab's faults follow if the server says that the lab is on.
	link := &online.Link{Manual: true, Lag: &simlink.Conditions{}}
	return &Session{client: &systems.Client{IdleTimeout: silenceLimit}, link: link}
}

// Plugins returns the plugins of the session's app, which must be built before the session is used.
func (s *Session) Plugins() []ecs.Plugin {
	return append(game.Plugins(), s.client, s.link, ecs.Func("arena.page", s.build))
}

func (s *Session) build(app *ecs.App) error {
	s.app = app
	s.listen(app)
	ecs.On(app, s.linkChanged)
	ecs.On(app, s.moved)
	ecs.On(app, s.chargeTour)
	s.listenForLab(app)
	s.listenForTrials(app)
	ecs.On(app, func(own ecs.Entity, _ systems.Possessed) {
		s.controls.reset(ecs.Get[components.Input](app, own).Yaw)
		s.camera = camera{}
		s.lab.trial = nil
	})
	return app.AddSystem(ecs.Input, "arena.page.controls", s.steer)
}

// Advance lets dt pass. It reports false if the lab's frame rate skips this
// frame, whose time and input then go to the next.
func (s *Session) Advance(dt time.Duration, input Input) (bool, error) {
	s.controls.gather(input)
	frames, each := s.pacer.due(max(dt, 0), s.lab.FrameRate)
	if frames == 0 {
		return false, nil
	}
	for range frames {
		s.now += each
		if err := s.app.Update(each); err != nil {
			return false, err
		}
	}
	s.tendLab()
	s.tendTrial(time.Duration(frames) * each)
	s.tendTour(time.Duration(frames) * each)
	s.compose(time.Duration(frames)*each, frames)
	return true, nil
}

// mostFrames bounds the work of catching up, so that a slow frame never makes the next slower.
const mostFrames = 8

// pacer turns the display's frames into the lab's.
type pacer struct {
	waited time.Duration
	owed   float64
}

func (p *pacer) due(dt time.Duration, rate int) (frames int, each time.Duration) {
	p.waited += dt
	if frames = 1; rate > 0 {
		p.owed += dt.Seconds() * float64(rate)
		// A frame may run a little early, or a rate that divides the display's would stutter.
		if frames = int(p.owed + 0.1); frames <= 0 {
			return 0, 0
		}
		p.owed -= float64(frames)
		frames = min(frames, mostFrames)
	}
	each = p.waited / time.Duration(frames)
	p.waited -= each * time.Duration(frames)
	return frames, each
}
