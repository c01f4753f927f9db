package scenery

import (
	"cmp"
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/valid"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// JudgeSystem is the server's system that accepts or refuses each tick's changes, just after systems.ServerCheck.
	JudgeSystem = "scenery.judge"
	// RefusedStep emits Refused, in systems.Prepare.
	RefusedStep = "scenery.refused"
	// MaxPending is how many of a character's changes can wait for the server's verdict.
	MaxPending = world.MaxEdits
)

// Editing limits the changes that a character's steps make to the world. Edit adds it with
// its defaults, so list it only to change them. Its parameters can differ by kind, and be tuned.
type Editing struct {
	// Reach is how far from the middle of the capsule a piece or a door can be changed. Default 10 m.
	Reach float64
	// Rate is how many times a second a character can build, remove or switch. It can spend
	// a second's worth at once. Steering, kicking and carrying are free. Default 10.
	Rate float64
	// Most is how many of a character's pieces can stand at once. Characters with the same
	// components.Account count together, so a player gains nothing by joining again. Default 1,000.
	Most int `net:"-"`
	// Allow, if set, is the game's own rule. The server asks it about each change that has passed every
	// other test, in the order that they happen, and makes the change if it returns true. It must not
	// change scenery. A kind that lists an Editing with no Allow uses the app's Allow.
	Allow func(app *ecs.App, character ecs.Entity, change Change) bool `net:"-"`
}

// Action is what a change does.
type Action uint8

// The actions.
const (
	// Building is Editor.Build, Mark or Toss.
	Building = Action(world.Build)
	// Steering is Editor.Steer, Drive, Kick or Carry.
	Steering  = Action(world.Steer)
	Removing  = Action(world.Remove)
	Switching = Action(world.Switch)
)

// Change is what a step has asked for, as the server's rule sees it.
type Change struct {
	Action Action
	// Piece is as the change leaves it, or as it is before a removal. It is zero for Switching.
	Piece
	// Door is the name of the level's body, and On is its new state, for Switching.
	Door string
	On   bool
}

// Accepted tells the server's game that the server has just made a change that a character asked for.
// systems.Find gives a piece's entity.
type Accepted struct{ Change }

// Refused is a predicted event for the owner and the server. It comes in the move in which a refused change is undone.
type Refused struct {
	Action Action  `net:"discrete"`
	Reason Refusal `net:"discrete"`
	// ID identifies the piece. For Building, Tag is the piece's tag. For Switching, Door is the door's
	// index in Level.Bodies.
	ID        components.NetID `net:"discrete"`
	Tag, Door uint16
}

// Refusal is why a change was not made. An Editor's method returns a Refusal as its error when the move
// can tell at once.
type Refusal uint8

// The refusals.
const (
	// ErrOutOfReach says that the piece or the door is beyond Editing.Reach.
	ErrOutOfReach Refusal = iota + 1
	// ErrTooFast says that the character is over Editing.Rate, or already has MaxPending changes waiting.
	ErrTooFast
	// ErrTaken says that a body is in the same spot: the two boxes share over a quarter of the larger.
	ErrTaken
	// ErrContested says that somebody else has steered, kicked or picked up the piece first, or switched the door.
	ErrContested
	// ErrGone says that there is no such piece.
	ErrGone
	// ErrFull says that Editing.Most or MaxPieces has been reached.
	ErrFull
	// ErrDenied says that Editing.Allow returned false.
	ErrDenied
)

func (r Refusal) Error() string {
	texts := [...]string{
		ErrOutOfReach: "it is out of reach", ErrTooFast: "the character is changing the world too fast", ErrTaken: "the spot is taken",
		ErrContested: "somebody else has changed it first", ErrGone: "there is no such piece", ErrFull: "there are too many pieces", ErrDenied: "the game does not allow it",
	}
	if r == 0 || int(r) >= len(texts) {
		return "it was refused"
	}
	return texts[r]
}

// editing is what an app's Editors share.
type editing struct {
	config  systems.ConfigHandle[Editing]
	scenery *world.Scenery
	access  *mover.Access[*systems.Move]
}

// Edit lets a plugin's steps change the world. Call it from Build.
func Edit(app *ecs.App) Editor {
	app.Include(Editing{})
	return Editor{ecs.Resource[editing](app)}
}

// Build implements ecs.Plugin. It brings Plugin with it.
func (p Editing) Build(app *ecs.App) error {
	app.Include(Plugin{})
	shared := ecs.Resource[editing](app)
	*shared = editing{systems.Config(app, p, (*Editing).complete), ecs.Resource[world.Scenery](app), ecs.Resource[mover.Access[*systems.Move]](app)}
	shared.scenery.AllowEdits()
	systems.Predicted[world.Edits](app)
	refused := systems.Event[Refused](app)
	if systems.ServerOf(app) != nil {
		j := &judge{editing: shared, app: app}
		if err := app.AddSystem(ecs.Simulate, JudgeSystem, j.run, ecs.RightAfter(systems.ServerCheck)); err != nil {
			return err
		}
	}
	return systems.OnMove(app, systems.Prepare, RefusedStep, func(m *systems.Move) {
		for r := range (Editor{shared}).Refusals(m) {
			refused.Emit(m, r)
		}
	})
}

func (p *Editing) complete() error {
	p.Reach, p.Rate, p.Most = cmp.Or(p.Reach, 10), cmp.Or(p.Rate, 10), cmp.Or(p.Most, 1000)
	return errors.Join(
		valid.Range("Reach", p.Reach, 0, collision.MaxSize),
		valid.Range("Rate", p.Rate, 0.001, 1000),
		valid.Range("Most", p.Most, 1, MaxPieces),
	)
}

// spend returns when a character that makes a change now will have earned it back, and whether Rate allows the change.
func (p *Editing) spend(restedAt, now time.Duration) (time.Duration, bool) {
	cost := time.Duration(float64(time.Second) / p.Rate)
	restedAt = max(restedAt, now) + cost
	return restedAt, restedAt-now <= max(time.Second, cost)
}
