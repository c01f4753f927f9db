package systems

import (
	"fmt"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/predict"
	"github.com/surefoot-go/surefoot/internal/state/books"
)

// Movement is the plugin that holds what server and clients share. An app that
// does not list it gets the zero value.
type Movement struct {
	// Level is the world. The default is a floor at y = 0, 2 km across.
	Level *collision.Level `net:"-"`
	// Settings are the settings that a character spawns with. The default is components.DefaultSettings().
	// A Kind can have its own, and Tune can change them.
	Settings *components.Settings
}

// Events that the motor emits. They reach the owner, the server and proxies.
type (
	// Jumped is the start of a jump.
	Jumped struct{}
	// Landed is the end of a fall.
	Landed struct {
		// Speed is the downward speed at impact, m/s.
		Speed float32
	}
	// Squeezed is the start of being caught between a moving body and something else.
	Squeezed struct{}
	// FellOut is a fall below the level's FallOutHeight.
	FellOut struct{}
	// Teleported is a jump in a character's position, which is neither smoothed nor interpolated.
	Teleported struct {
		// Respawn says that the character's predicted state was reset too.
		Respawn bool
	}
)

var defaultLevel = sync.OnceValues(func() (*collision.Level, error) {
	floor, err := collision.NewMesh(collision.Box(mgl64.Vec3{-1000, 0, -1000}, mgl64.Vec3{1000, 0, 1000}))
	return &collision.Level{Solid: floor}, err
})

func (p *Movement) complete() error {
	if p.Settings == nil {
		p.Settings = new(components.DefaultSettings())
	}
	return p.Settings.Validate()
}

// Build implements ecs.Plugin.
func (p Movement) Build(app *ecs.App) error {
	if p.Level == nil {
		level, err := defaultLevel()
		if err != nil {
			return err
		}
		p.Level = level
	}
	if err := p.Level.Validate(); err != nil {
		return fmt.Errorf("Level: %w", err)
	}
	c := coreOf(app)
	c.world.First = p.Level
	c.world.SetLevel("", p.Level)
	config := Config(app, Movement{Settings: p.Settings}, (*Movement).complete)
	Tuning(app, config.ForKind("").Settings)

	c.catalog.Input = Input[components.Input](app).CombineWhen(predict.SteadyStick).input
	c.catalog.Movement = DefaultFrom(config, Predicted[components.Movement](app), func(p *Movement) components.Movement {
		return components.Movement{Capsule: p.Settings.Capsule}
	}).state
	c.catalog.Settings = DefaultFrom(config, Predicted[components.Settings](app), func(p *Movement) components.Settings { return *p.Settings }).state
	c.catalog.Clock = Predicted[components.Clock](app).state
	c.catalog.Books = Predicted[books.Books](app).state
	c.catalog.Settings.Lasting = true
	c.catalog.Clock.Lasting = true
	c.catalog.Books.Lasting = true
	Attach[components.Shown](app)
	c.teleported = Event[Teleported](app).ForProxies()
	return addMotorSteps(app)
}

func addMotorSteps(app *ecs.App) error {
	jumped, landed := Event[Jumped](app).ForProxies(), Event[Landed](app).ForProxies()
	squeezed, fellOut := Event[Squeezed](app).ForProxies(), Event[FellOut](app).ForProxies()
	err := OnMove(app, Motion, MotorStep, func(m *Move) {
		m.runner.StepMotor()
		outcome := &m.runner.Motor.Outcome
		if outcome.Jumped {
			jumped.Emit(m, Jumped{})
		}
		if outcome.Landed {
			landed.Emit(m, Landed{float32(outcome.ImpactSpeed)})
		}
		if outcome.Squeezed {
			squeezed.Emit(m, Squeezed{})
		}
		if outcome.FellOut {
			fellOut.Emit(m, FellOut{})
		}
	})
	if err != nil {
		return err
	}
	return OnMove(app, Finish, FacingStep, func(m *Move) { m.runner.Motor.Face() })
}

// LevelName returns the name that Server.ChangeLevel gave the level in play, or "" for Movement.Level.
func LevelName(app *ecs.App) string { return ecs.Resource[core](app).world.Name }
