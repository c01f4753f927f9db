package systems

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/interest"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/valid"
)

// Interest chooses the entities that each client is sent, up to 4,096. The
// choice is made again every eighth snapshot, and at once for a new entity. A
// client always has its own entities. Radius and Nearest pass over entities
// that have no position. A game can change these fields during play:
//
//	// Radius is the furthest that a client sees, in metres. Zero is no limit.
//	// An entity that is in sight stays so for 10% further.
//	Radius float64
//	// Nearest is the most entities that a client sees. Zero is no limit.
//	Nearest int
//	// Priority hides an entity from a client by returning zero. Anything more
//	// multiplies how often it is sent when a snapshot cannot hold all; nearer
//	// entities go more often by themselves. It must not change the world.
//	Priority func(client components.ClientID, e ecs.Entity) float64
type Interest = interest.Rules

func validateInterest(i *Interest) error {
	return errors.Join(valid.Range("Interest.Radius", i.Radius, 0, 2*world.Radius), valid.Range("Interest.Nearest", i.Nearest, 0, replica.MaxSlots))
}

// SetViewpoint says where a client with no character watches from.
func (s *Server) SetViewpoint(client components.ClientID, position mgl64.Vec3) error {
	c, err := s.joined(client)
	if err = errors.Join(err, world.CheckPlace(position, 0)); err != nil {
		return fmt.Errorf("setting a viewpoint: %w", err)
	}
	c.viewer.SetViewpoint(position)
	return nil
}
