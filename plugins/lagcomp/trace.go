package lagcomp

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// Ray says how far a shot goes, and what it can hit.
type Ray struct {
	// Length is in metres, and may be infinite.
	Length float64
	// Radius makes it a sphere that is swept along the line.
	Radius float64
	// Skip, if set, lets the shot pass through a character, such as a teammate.
	// It must not change the world. The shooter is always skipped.
	Skip func(character ecs.Entity) bool
}

// Hit is a character or a wall that a shot hit.
type Hit struct {
	// Character is the zero Entity for a wall.
	Character ecs.Entity
	// Pose is the character as the shooter saw it. Point less its Position tells
	// a head from a leg.
	Pose systems.Pose
	// Point is on the surface, and Normal points out of it.
	Point, Normal mgl64.Vec3
	// Distance is how far the shot went.
	Distance float64
	// Material is a wall's.
	Material string
	// Body is the platform, door or piece of scenery that the wall belongs to, or nil. For
	// scenery, systems.Find turns its ID into the entity.
	Body *collision.Body
}

// farthest stands for an endless ray. No two characters are further apart.
const farthest = 1e7

// Trace returns the first thing on a shot's way, in the world as its shooter saw it. Call it from the
// handler of the shot's event. The server's answer is the verdict; the owner's answer predicts it, for
// a tracer or a hit marker.
func Trace(app *ecs.App, shot Shot, ray Ray) (Hit, bool) {
	way, length := exact.Normalize(shot.Direction), min(ray.Length, farthest)
	if !(length >= 0 && ray.Radius >= 0 && exact.Len(way) > 0) {
		return Hit{}, false
	}
	v := viewOf(app, &shot)
	if s, sways := v.swayOf(&shot); sways {
		return v.traceSwaying(&s, length, &ray)
	}
	along := line{shot.Origin, way}
	first, _, found := v.wall(along, length, ray.Radius)
	return v.characterOr(first, found, along, &ray, nil)
}

// characterOr returns the first character along a line, or else the wall that has been found behind.
// counts, if set, chooses characters by their decks.
func (v *view) characterOr(first Hit, found bool, along line, ray *Ray, counts func(deck uint16) bool) (Hit, bool) {
	origin, way := along.origin, along.way
	v.eachCharacter(origin, exact.AddScaled(origin, way, first.Distance), ray.Radius, func(e ecs.Entity, pose systems.Pose) {
		distance, met := meet(&pose, origin, way, ray.Radius)
		if met && distance < first.Distance && (counts == nil || counts(pose.Deck)) && (ray.Skip == nil || !ray.Skip(e)) {
			first, found = touch(e, &pose, exact.AddScaled(origin, way, distance)), true
			first.Distance = distance
		}
	})
	if !found {
		return Hit{}, false
	}
	return first, true
}

// Overlap appends the characters within radius of the shot's Origin, as its shooter saw them, nearest first. It
// leaves out the shooter, and any character that a wall hides from the Origin. It is for a blow or a blast.
func Overlap(app *ecs.App, shot Shot, radius float64, hits []Hit) []Hit {
	v, start := viewOf(app, &shot), len(hits)
	drawn, eye := shot.Origin, shot.Origin
	s, sways := v.swayOf(&shot)
	if sways {
		drawn = s.drawn.origin
	}
	if v.server == nil {
		eye = drawn // a client has the walls as drawn too
	}
	v.eachCharacter(shot.Origin, drawn, radius, func(e ecs.Entity, pose systems.Pose) {
		centre := drawn
		if pose.Deck == s.deck {
			centre = eye
		}
		distance := max(0, exact.Distance(nearestOnSpine(&pose, centre), centre)-pose.Capsule.Radius)
		if distance <= radius && v.exposed(&pose, eye) {
			hit := touch(e, &pose, centre)
			hit.Distance = distance
			hits = append(hits, hit)
		}
	})
	slices.SortStableFunc(hits[start:], func(a, b Hit) int { return cmp.Compare(a.Distance, b.Distance) })
	return hits
}

// view is the world as one shooter saw it.
type view struct {
	*referee
	// server is nil on a client.
	server  *systems.Server
	app     *ecs.App
	level   collision.Moment
	shooter ecs.Entity
	// rewound is false where the shooter saw this app's own last frame.
	rewound              bool
	proxyTime, worldTime time.Duration
	// viewer is the client whose view is rewound.
	viewer components.ClientID
}

func viewOf(app *ecs.App, shot *Shot) view {
	v := view{referee: ecs.Resource[referee](app), server: systems.ServerOf(app), app: app, worldTime: shot.WorldTime}
	v.shooter, _ = systems.Find(app, shot.Shooter)
	switch {
	case v.client != nil:
	case v.server != nil && v.config != systems.ConfigHandle[Plugin]{}:
		if owner := ecs.Get[components.Owner](app, v.shooter); owner != nil && owner.Client != 0 {
			now := v.server.Time()
			v.viewer = owner.Client
			v.rewound, v.proxyTime = true, min(max(shot.ProxyTime, now-v.allowance(owner.Client, v.config.For(v.shooter))), now)
		}
	default:
		panic("lagcomp: no plugin of this app has called lagcomp.Use")
	}
	v.level = levelOf(app, shot)
	return v
}

// levelOf returns the level as a shot's shooter had it.
func levelOf(app *ecs.App, shot *Shot) collision.Moment {
	if client := systems.ClientOf(app); client != nil {
		return client.LevelAt(shot.WorldTime)
	}
	shooter, _ := systems.Find(app, shot.Shooter)
	owner := cmp.Or(ecs.Get[components.Owner](app, shooter), &components.Owner{})
	return systems.ServerOf(app).LevelFor(owner.Client, shot.WorldTime)
}

// allowance returns the longest rewind that a client's link explains.
func (v *view) allowance(client components.ClientID, p *Plugin) time.Duration {
	stats, _ := v.server.StatsOf(client)
	return min(p.Slack+stats.RTT, p.MaxRewind)
}

// eachCharacter visits at least the characters that the shooter saw within a radius of a line.
func (v *view) eachCharacter(from, to mgl64.Vec3, radius float64, visit func(ecs.Entity, systems.Pose)) {
	offer := func(e ecs.Entity, pose systems.Pose, at time.Duration) {
		if life := ecs.Get[life](v.app, e); life == nil || !life.respawned || !v.predates(e, life, at) {
			visit(e, pose)
		}
	}
	// The list is taken from the referee meanwhile, since Ray.Skip may trace too.
	near := v.near[:0]
	v.near = nil
	if v.rewound {
		near = v.appendPassengers(v.server.AppendNearLine(near, v.viewer, from, to, radius, v.proxyTime), from, to, radius)
	} else {
		near = v.lineup.appendNear(near, v.app, from, to, radius)
	}
	for _, e := range near {
		if e == v.shooter || !ecs.Alive(v.app, e) {
			continue
		}
		if v.rewound {
			if pose, at, existed := v.rewind(e, v.proxyTime, nil); existed {
				offer(e, pose, at)
			}
		} else if shown, body := ecs.Get[components.Shown](v.app, e), ecs.Get[components.Movement](v.app, e); shown != nil && body != nil {
			offer(e, systems.Pose{Position: shown.Position, Yaw: shown.Yaw, Capsule: body.Capsule, Deck: body.Deck}, v.proxyTime)
		}
	}
	v.near = near
}

// predates reports whether the rewound frame may show a character's earlier life,
// whose wounds are not this one's. A snapshot shows it until the next.
func (v *view) predates(e ecs.Entity, life *life, rewoundTo time.Duration) bool {
	if v.rewound {
		return rewoundTo < life.began+snapshotInterval(v.server)
	}
	return ecs.Get[components.Shown](v.app, e).Position != ecs.Get[components.Movement](v.app, e).Position && v.worldTime <= life.began
}

// wall returns the first surface on a line, and its body's number as a deck. With none, Distance is just past its end.
func (v *view) wall(along line, length, radius float64) (first Hit, deck uint16, found bool) {
	hit, found := v.level.Sweep(ball(along.origin, radius), exact.Scale(along.way, length))
	first, found = wallOf(&hit, found, length)
	return first, hit.Deck, found
}

func wallOf(hit *collision.Hit, found bool, length float64) (Hit, bool) {
	if !found {
		return Hit{Distance: math.Nextafter(length, math.Inf(1))}, false
	}
	return Hit{Point: hit.Point, Normal: hit.Normal, Distance: float64(hit.Fraction * length), Material: hit.Material, Body: hit.Body}, true
}

// exposed reports whether a point has a clear line to a character's nearest part, head or feet.
func (v *view) exposed(pose *systems.Pose, from mgl64.Vec3) bool {
	low, high := spineOf(pose)
	for _, part := range [...]mgl64.Vec3{nearestOnSpine(pose, from), high, low} {
		if _, blocked := v.level.Ray(from, part.Sub(from)); !blocked {
			return true
		}
	}
	return false
}
