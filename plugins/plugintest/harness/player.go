package harness

import (
	"cmp"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/systems"
)

// joinLimit is longer than the server waits for a handshake, so that its refusal is seen.
const joinLimit = time.Minute

// PlayerConfig describes a client and its link.
type PlayerConfig struct {
	// Client is the client's role plugin. Its Conn is replaced.
	Client *systems.Client
	// Plugins are this client's alone.
	Plugins []ecs.Plugin
	Link    simlink.Conditions
	// FPS is the client's frames a second. The default, 144, is unlike the server's on purpose.
	FPS float64
	// Spectator keeps Join from waiting for a character. It is for a client that
	// the server's Admit gives none.
	Spectator bool
}

// Player is one client of a match.
type Player struct {
	App    *ecs.App
	Client *systems.Client
	Link   *simlink.Link
	// BeforeFrame and AfterFrame, if set, run around each of its frames.
	BeforeFrame, AfterFrame func(dt time.Duration)
	// ClockRate multiplies the time that its frames are given. It starts at 1.
	ClockRate float64
	// Corrections are all the corrections that the player has had.
	Corrections []systems.Corrected

	match  *Match
	frames metronome
}

// Dial adds a player that has yet to join.
func (m *Match) Dial(config PlayerConfig) (*Player, error) {
	p := &Player{Client: cmp.Or(config.Client, &systems.Client{}), ClockRate: 1, match: m}
	if err := p.SetFPS(cmp.Or(config.FPS, 144)); err != nil {
		return nil, err
	}
	var err error
	if p.Link, err = m.Network.Dial(config.Link); err != nil {
		return nil, err
	}
	p.Client.Conn = p.Link
	if p.App, err = ecs.New(slices.Concat(m.plugins(), config.Plugins, []ecs.Plugin{p.Client})...); err != nil {
		p.Link.Close("the client could not be built")
		return nil, err
	}
	ecs.On(p.App, func(_ ecs.Entity, corrected systems.Corrected) { p.Corrections = append(p.Corrections, corrected) })
	m.players = append(m.players, p)
	return p, nil
}

// Join adds a player, and plays until it has joined and the server has run its first move.
func (m *Match) Join(config PlayerConfig) (*Player, error) {
	p, err := m.Dial(config)
	if err != nil {
		return nil, err
	}
	return p, m.RunUntil(joinLimit, func() bool {
		stats, joined := p.ServerStats()
		return joined && (config.Spectator || stats.Moves > 0)
	})
}

func (p *Player) frame(dt time.Duration) error {
	dt = time.Duration(float64(dt) * p.ClockRate)
	if p.BeforeFrame != nil {
		p.BeforeFrame(dt)
	}
	err := p.App.Update(dt)
	if p.AfterFrame != nil {
		p.AfterFrame(dt)
	}
	return err
}

// SetFPS changes the player's frame rate. Frames then count from now: frame n
// falls n/fps seconds on, rounded down to a nanosecond.
func (p *Player) SetFPS(fps float64) error {
	frames, err := newMetronome("FPS", fps, p.match.Now())
	if err != nil {
		return err
	}
	if p.frames.rate != 0 {
		frames.last, frames.frozenUntil = p.frames.last, p.frames.frozenUntil
	}
	p.frames = frames
	return nil
}

// Freeze makes the player run no frame for a while. Its next frame is given all that time.
func (p *Player) Freeze(d time.Duration) { p.frames.frozenUntil = p.match.Now() + d }

// Leave closes the player's connection, and takes it out of the match.
func (p *Player) Leave() {
	p.Client.Close("the player left")
	p.match.players = slices.DeleteFunc(slices.Clone(p.match.players), func(other *Player) bool { return other == p })
}

// ID returns the player's client id, which is zero until it is admitted.
func (p *Player) ID() components.ClientID { return p.Client.Stats().Client }

// Character returns the player's character in its own world, or the zero Entity.
func (p *Player) Character() ecs.Entity {
	e, _ := p.Client.Character()
	return e
}

// OnServer returns the player's character in the server's world, or the zero Entity.
func (p *Player) OnServer() ecs.Entity {
	e, _ := p.match.Server.Character(p.ID())
	return e
}

// Sees returns the player's copy of one of the server's entities, or the zero Entity.
func (p *Player) Sees(onServer ecs.Entity) ecs.Entity {
	e, _ := systems.Find(p.App, systems.IDOf(p.match.App, onServer))
	return e
}

// ServerStats returns the server's view of the player's connection, if it has joined.
func (p *Player) ServerStats() (systems.Stats, bool) {
	for _, stats := range p.match.Server.Clients(nil) {
		if stats.Client == p.ID() {
			return stats, true
		}
	}
	return systems.Stats{}, false
}

// NextFrame plays until the player has run one more frame.
func (p *Player) NextFrame() error {
	for last := p.frames.last; p.frames.last == last; {
		if err := p.match.Run(p.frames.next() - p.match.Now()); err != nil {
			return err
		}
	}
	return nil
}
