package navigate

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/valid"
	"github.com/surefoot-go/surefoot/nav"
	"github.com/surefoot-go/surefoot/plugins/debugdraw"
	"github.com/surefoot-go/surefoot/systems"
)

// System is the name of the system that writes followers' input, in the Input phase. An order that an
// earlier system gives acts in the same frame, and a later system can change the input.
const System = "navigate"

// Plugin steers the characters that have an Order. Server and clients need not agree on it.
type Plugin struct {
	// Options apply to every mesh. Leave their Settings zero: each kind has its own. Ladders are taken
	// from the kind's ladder.Plugin.
	Options nav.Options
	// Kinds name the kinds whose meshes are baked as the app starts, with "" for the default
	// kind. Any other kind's mesh is baked at its first order. Nil stands for every kind.
	Kinds []string
	// Meshes are used in place of baking, for the kinds whose Settings they have. They must be
	// of the level that the app starts with. The plugin updates clones, so apps can share them.
	Meshes []*nav.Mesh
	// PathsPerFrame is the most paths that a frame searches for. Other followers wait their turn. Default 32.
	PathsPerFrame int
	// Rebake is about how long a frame spends on bringing the meshes up to date with scenery and doors. Default 1 ms.
	Rebake time.Duration
}

// navigator is the plugin at work in one app.
type navigator struct {
	app    *ecs.App
	config Plugin
	// level returns the level as it is in this frame.
	level func() collision.Moment
	// controls reports whether the app's input moves a character, which has an owner or nil.
	controls func(ecs.Entity, *components.Owner) bool
	// now is the sum of all frames, and frame is the length of the last, in seconds.
	now, frame float64

	followers []*follower
	// byID finds a follower by its entity's ID.
	byID []*follower
	// unplanned are the followers that wait for a path, oldest first.
	unplanned []*follower
	// crossers has the follower whose turn it is at a link.
	crossers map[*nav.Link]*follower

	meshes    meshes
	crowd     crowd
	packs     packs
	modifiers modifiers
	// edges and trial are memory for queries.
	edges []nav.Edge
	trial nav.Path
}

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	p.PathsPerFrame, p.Rebake = cmp.Or(p.PathsPerFrame, 32), cmp.Or(p.Rebake, time.Millisecond)
	err := errors.Join(
		valid.Range("PathsPerFrame", p.PathsPerFrame, 1, 1<<20),
		valid.Range("Rebake", p.Rebake, time.Microsecond, time.Minute),
	)
	switch {
	case err != nil:
		return err
	case p.Options.Settings != components.Settings{}:
		return errors.New("its Options have Settings, want none: a mesh takes those of its systems.Kind, or of systems.Movement")
	case slices.Contains(p.Meshes, nil):
		return errors.New("one of its Meshes is nil")
	}
	n := ecs.Resource[navigator](app)
	*n = navigator{app: app, config: p, crossers: map[*nav.Link]*follower{}}
	if server := systems.ServerOf(app); server != nil {
		n.level = server.Level
		n.controls = func(_ ecs.Entity, owner *components.Owner) bool { return owner == nil || owner.Client == 0 }
	} else if client := systems.ClientOf(app); client != nil {
		n.level = client.Level
		n.controls = func(e ecs.Entity, _ *components.Owner) bool {
			own, playing := client.Character()
			return playing && own == e
		}
	} else {
		return errors.New("it needs a systems.Client or a systems.Server")
	}
	ecs.On(app, func(e ecs.Entity, _ systems.Possessed) {
		// The player starts afresh. An order from another handler of this event stands.
		if f := n.followerOf(e); f != nil && !f.fresh {
			f.end()
		}
	})
	ecs.On(app, func(e ecs.Entity, _ systems.KindChanged) {
		if f := n.followerOf(e); f != nil {
			f.capsule = components.Capsule{} // so that its mesh is chosen again
		}
	})
	debugdraw.AddSource(app, n.draw)
	app.AtStart(n.start)
	systems.OnClose(app, n.meshes.close)
	return app.AddSystem(ecs.Input, System, n.update)
}

func (n *navigator) start() error {
	n.crowd.start(n.app)
	n.modifiers.start(n.app)
	return n.meshes.start(n.app, &n.config, n.level().Level())
}

func (n *navigator) update(dt time.Duration) error {
	n.frame = dt.Seconds()
	n.now += n.frame
	err := n.meshes.update(n.level())
	if len(n.followers) == 0 {
		return err
	}
	n.crowd.gather(n)
	n.dropEnded()
	n.packs.measure(n)
	err = errors.Join(err, n.planWaiting())
	for _, f := range n.followers {
		if f.status != Idle {
			n.drive(f)
		}
	}
	return err
}

// followerOf returns nil unless the entity has an order.
func (n *navigator) followerOf(e ecs.Entity) *follower {
	if id := int(e.ID()); id < len(n.byID) {
		if f := n.byID[id]; f != nil && f.entity == e && f.status != Idle {
			return f
		}
	}
	return nil
}

// enlist returns the entity's follower, which it makes if there is none.
func (n *navigator) enlist(e ecs.Entity) *follower {
	id := int(e.ID())
	n.byID = append(n.byID, make([]*follower, max(0, id+1-len(n.byID)))...)
	if f := n.byID[id]; f == nil || f.entity != e {
		n.byID[id] = &follower{entity: e}
		n.followers = append(n.followers, n.byID[id])
	}
	return n.byID[id]
}

// dropEnded forgets the followers that have no order, or whose character this app no longer controls.
func (n *navigator) dropEnded() {
	n.followers = slices.DeleteFunc(n.followers, func(f *follower) bool {
		if f.status != Idle && f.seen == n.crowd.round {
			return false
		}
		f.end()
		n.leaveLink(f)
		if n.byID[f.entity.ID()] == f {
			n.byID[f.entity.ID()] = nil
		}
		return true
	})
}
