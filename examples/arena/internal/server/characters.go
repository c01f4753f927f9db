package server

import (
	"context"
	"errors"
	"iter"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/session/store"
)

// Stored is a record in a store. It has either a Character or an Error.
type Stored struct {
	Player  string `json:"player"`
	Version uint64 `json:"version"`
	// Held says that Server has the character now. Otherwise Server is the last that had it.
	Held   bool   `json:"held"`
	Server string `json:"server"`
	Bytes  int    `json:"bytes"`
	*Character
	Error string `json:"error,omitempty"`
}

// Character is what a save says of an arena's character.
type Character struct {
	Name     string     `json:"name"`
	Kind     string     `json:"kind"`
	Score    uint16     `json:"score"`
	Health   uint8      `json:"health"`
	Position mgl64.Vec3 `json:"position"`
}

// Characters opens each character in a store as a server would.
func Characters(ctx context.Context, from store.Store) iter.Seq2[Stored, error] {
	return func(yield func(Stored, error) bool) {
		m, err := newMatch(Settings{}, nil)
		if err != nil {
			yield(Stored{}, err)
			return
		}
		for r, err := range from.All(ctx) {
			if err == nil && r.Damage == "" && len(r.Character) == 0 {
				continue // its player has never got in
			}
			stored := Stored{Player: r.Player, Version: r.Version, Held: r.Lease > 0, Server: r.Server(), Bytes: len(r.Character), Error: r.Damage}
			if err == nil && r.Damage == "" {
				var unfit error
				if stored.Character, unfit = m.inspect(r.Character); unfit != nil {
					stored.Character, stored.Error = nil, unfit.Error()
				}
			}
			if !yield(stored, err) {
				return
			}
		}
	}
}

func (m *match) inspect(data []byte) (*Character, error) {
	saved, err := save.Open(m.app, data)
	if saved == nil {
		return nil, err
	}
	admission := saved.Admission()
	if saved.Elsewhere() {
		err = saved.Relocate(admission.Position, admission.Yaw)
	}
	if err != nil {
		return nil, err
	}
	e, err := saved.Spawn()
	c := &Character{Kind: admission.Kind, Position: admission.Position}
	if p := ecs.Get[game.Player](m.app, e); p != nil {
		c.Name, c.Score, c.Health = p.Name.String(), p.Score, p.Health
	}
	return c, errors.Join(err, m.server.Despawn(e), m.app.Update(0))
}
