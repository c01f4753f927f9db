package save

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/kinds"
	"github.com/surefoot-go/surefoot/systems"
)

// MissingError lists what a save has and the game does not: a kind, a type, a
// field, a modifier, a curve and so on.
type MissingError struct{ Missing []string }

func (e *MissingError) Error() string {
	const most = 8
	text := "the saved character needs what this game lacks: " + strings.Join(e.Missing[:min(len(e.Missing), most)], "; ")
	if more := len(e.Missing) - most; more > 0 {
		text += fmt.Sprintf("; and %d more", more)
	}
	return text
}

// Saved is a character that has been opened for one app.
type Saved struct {
	game     *game
	document document
	kind     *kinds.Kind
	movement components.Movement
	// relocated says that movement has a new position and yaw.
	relocated bool
}

// Open reads a save, and checks it against a server's app. It changes nothing.
//
// With a *MissingError it also returns a Saved, for a game that would rather go on
// without those things. A character whose kind is missing gets the default kind.
func Open(app *ecs.App, data []byte) (*Saved, error) {
	g, err := gameOf(app)
	if err != nil {
		return nil, fmt.Errorf("opening a saved character: %w", err)
	}
	s := &Saved{game: g, kind: g.kinds.List[0]}
	if err := s.document.decode(data); err != nil {
		return nil, err
	}
	missing, err := s.try()
	if err != nil {
		return nil, err
	}
	if len(missing) > 0 {
		return s, &MissingError{missing}
	}
	return s, nil
}

// try finds the character's kind and place, and lists what the game lacks.
func (s *Saved) try() (missing []string, err error) {
	g := s.game
	trial := &Copy{Time: g.server.Time()}
	if kind, err := g.kinds.Find(s.document.Kind); err == nil {
		s.kind = kind
	} else {
		trial.Lacks(fmt.Sprintf("kind %q", s.document.Kind))
	}
	if err := s.fill(trial, 0); err != nil {
		return nil, err
	}
	s.movement = *State[components.Movement](trial)
	return trial.missing, nil
}

// Elsewhere reports whether the character was saved in another level than the server's, or in another
// version of that level. A save from v0.2.0 names no level, so it counts as elsewhere only if the body
// under the character is missing.
func (s *Saved) Elsewhere() bool {
	d := &s.document
	if d.Level != 0 {
		return d.Level != s.game.world().Hash
	}
	if d.Deck == nil || d.Deck.Name == "" {
		return false
	}
	_, found := s.game.findDeck(d.Deck)
	return !found
}

// Relocate makes the character start at another place, as after a teleport. It no longer needs
// the body on which it stood, so a *MissingError lists only what else the game lacks.
func (s *Saved) Relocate(position mgl64.Vec3, yaw float64) error {
	if err := world.CheckPlace(position, yaw); err != nil {
		return fmt.Errorf("relocating a saved character: %w", err)
	}
	s.relocated, s.movement.Position, s.movement.Yaw = true, position, yaw
	missing, err := s.try()
	if len(missing) > 0 {
		return &MissingError{missing}
	}
	return err
}

// Admission returns the character's kind and place, for Server.Admit. Restore
// the character when its client has Joined.
func (s *Saved) Admission() systems.Admission {
	return systems.Admission{Kind: s.kind.Catalog.Name, Position: s.movement.Position, Yaw: s.movement.Yaw}
}

// Spawn makes the character, under the server's control.
func (s *Saved) Spawn() (ecs.Entity, error) {
	if err := s.check(); err != nil {
		return ecs.Entity{}, err
	}
	e, err := s.game.server.SpawnKind(s.kind.Catalog.Name, mgl64.Vec3{}, 0)
	if err != nil {
		return ecs.Entity{}, err
	}
	return e, s.Restore(e)
}

// Restore turns one of the server's characters into the saved character, which keeps its id and its
// owner. To everyone it is a Server.Respawn, followed by the start event of each saved modifier,
// forced move or other systems.Span. To put the character somewhere else, as in another level, call
// Relocate first.
func (s *Saved) Restore(e ecs.Entity) error {
	if err := s.check(); err != nil {
		return err
	}
	g := s.game
	if err := g.server.SetKind(e, s.kind.Catalog.Name); err != nil {
		return fmt.Errorf("restoring a character: %w", err)
	}
	if err := g.server.Respawn(e, s.movement.Position, s.movement.Yaw); err != nil {
		return fmt.Errorf("restoring a character: %w", err)
	}
	c := &Copy{ID: systems.IDOf(g.app, e), Time: g.store.Clock(e).World}
	if err := s.fill(c, g.store.Movement(e).Teleports); err != nil {
		return err
	}
	g.commit(c, e, s.kind)
	if err := g.server.SyncSpans(e); err != nil || !s.relocated {
		return err
	}
	return g.server.Teleport(e, s.movement.Position) // which ends a climb or a forced move, and finds the floor
}

// check tries the save again, since the level or the kind's tuning may have changed.
func (s *Saved) check() error { return s.fill(&Copy{Time: s.game.server.Time()}, 0) }

// fill gives a copy the saved state.
func (s *Saved) fill(c *Copy, teleports uint8) error {
	g, d := s.game, &s.document
	c.Kind = s.kind.Catalog.Name
	s.fillDefaults(c)
	s.fillFields(c)
	State[components.Movement](c).Teleports = teleports
	if s.relocated {
		state, yaw := State[components.Movement](c), exact.WrapAngle(s.movement.Yaw)
		state.Position, state.Yaw, state.ViewYaw, state.ViewPitch = s.movement.Position, yaw, yaw, 0
	} else if d.Deck != nil {
		g.restoreDeck(c, d.Deck, d.Mode != "")
	}
	if err := checkMotorState(c); err != nil {
		return fmt.Errorf("the saved character cannot be restored: %w", err)
	}
	if d.Mode != "" {
		g.restoreMode(c, s.kind, d.Mode)
	}
	for _, name := range slices.Sorted(maps.Keys(d.Parts)) {
		if p := g.part(name); p != nil {
			p.read(c, d.Parts[name])
		} else {
			c.Lacks(fmt.Sprintf("part %q", name))
		}
	}
	return nil
}

// fillDefaults gives a copy its tuning, and the state that it would spawn with under that.
func (s *Saved) fillDefaults(c *Copy) {
	tuning, left := s.kind.FromNames(s.document.Tuning)
	for _, name := range left {
		c.Lacks("tunable parameter " + name)
	}
	var err error
	if c.values, err = s.game.defaults(s.kind, &tuning); err != nil {
		c.Lacks(fmt.Sprintf("room for its tuning (%v)", err))
		tuning = s.kind.Template
		c.values, _ = s.game.defaults(s.kind, &tuning) // TuneKind has validated it
	}
	if own := State[kinds.Tuning](c); own != nil {
		*own = tuning
	}
}

func (s *Saved) fillFields(c *Copy) {
	g := s.game
	shapes := map[string]*shape{}
	for t, shape := range g.shapes {
		shapes[shape.name] = shape
		shapes[fullName(t)] = shape
	}
	var unknown []string
	for _, name := range slices.Sorted(maps.Keys(s.document.Fields)) {
		shape := shapes[name]
		if shape == nil {
			unknown = append(unknown, name)
			continue
		}
		t := shape.layout.Type
		if g.isComponent(t) {
			c.values[t] = reflect.New(t)
		}
		if value, has := c.values[t]; has {
			shape.read(c, value, s.document.Fields[name])
		} else {
			c.Lacks(fmt.Sprintf("type %s in kind %q", name, s.kind.Catalog.Name))
		}
	}
	for _, name := range unknown {
		if read := g.former[name]; read != nil {
			read(c, s.document.Fields[name])
		} else {
			c.Lacks("type " + name)
		}
	}
}

// commit writes a copy over a character that has just been respawned. Its owner is
// sent the state at the end of the frame.
func (g *game) commit(c *Copy, e ecs.Entity, kind *kinds.Kind) {
	g.store.Clock(e).Random = State[components.Clock](c).Random
	for _, state := range kind.Catalog.States {
		if t := state.Layout.Type; state != kind.Catalog.Clock && state != kind.Catalog.Books {
			reflect.NewAt(t, g.store.Part(e, state.Component)).Elem().Set(c.values[t].Elem())
		}
	}
	if tuning := State[kinds.Tuning](c); tuning != nil {
		ecs.Get[kinds.Intended](g.app, e).Tuning = *tuning
	}
	movement := State[components.Movement](c)
	g.store.Clock(e).Riding = g.world().RidingIn(g.level(), movement.Deck, c.Time)
	g.store.ResetInput(e, kind.Catalog, movement.ViewYaw, movement.ViewPitch)
	*g.store.Shown(e) = components.Shown{Position: movement.Position, Yaw: movement.Yaw}
	for _, component := range g.components {
		if value, has := c.values[component.layout.Type]; has {
			component.set(e, value)
		}
	}
}
