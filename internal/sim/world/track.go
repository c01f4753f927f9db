package world

import (
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

const (
	// remembered is for how long a piece's past is kept, for proxies and for rewinding.
	remembered = 3 * time.Second
	// A client hides the shift that a new motion makes, behind an offset which falls to a
	// third in hideTime. One of more than maxHidden metres is shown.
	hideTime  = 200 * time.Millisecond
	maxHidden = 20

	forever = time.Duration(math.MaxInt64)
)

// Track is a piece of scenery over time: as it is on the server, and as it is drawn on a client.
type Track struct {
	form
	ID components.NetID
	// Listing is its place in the server's roster, and Sent is as the last snapshot had it, or nil.
	Listing int32
	Sent    *Piece

	scenery *Scenery
	index   int
	// motions are oldest first.
	motions    []Motion
	places     uint8
	born, gone time.Duration
	// offset and yawOffset are as they were at hiddenAt.
	offset    mgl64.Vec3
	yawOffset float64
	hiddenAt  time.Duration
	// filed is its box in the scenery's tree, and loose says that it may be outside that.
	filed geom.Box
	loose bool
}

// At implements collision.Path. The past is as it truly was, since rows were placed by that.
func (k *Track) At(t time.Duration) collision.Pose {
	i := len(k.motions) - 1
	for i > 0 && k.motions[i].Since > t {
		i--
	}
	pose := k.motions[i].At(t)
	if t >= k.scenery.now {
		offset, yaw := k.hidden(t)
		pose.Position = pose.Position.Add(offset)
		pose.Yaw = exact.WrapAngle(pose.Yaw + yaw)
	}
	return pose
}

// hidden returns what is left of the offsets at a time.
func (k *Track) hidden(t time.Duration) (offset mgl64.Vec3, yaw float64) {
	if k.hiddenAt == 0 || t-k.hiddenAt > remembered {
		return mgl64.Vec3{}, 0
	}
	left := exact.Exp(-float64(max(t-k.hiddenAt, 0)) / float64(hideTime))
	return exact.Scale(k.offset, left), float64(k.yawOffset * left)
}

// steer takes a new motion. With hide, the piece stays drawn where it is now.
func (k *Track) steer(motion Motion, hide bool) {
	now := k.scenery.now
	var before collision.Pose
	if hide {
		before = k.At(now)
	}
	for len(k.motions) > 1 && k.motions[1].Since < now-remembered {
		k.motions = slices.Delete(k.motions, 0, 1)
	}
	for len(k.motions) > 0 && k.motions[len(k.motions)-1].Since >= motion.Since {
		k.motions = k.motions[:len(k.motions)-1]
	}
	k.motions = append(k.motions, motion)
	k.hiddenAt = 0
	after := k.At(now)
	if hide && exact.Distance(before.Position, after.Position) <= maxHidden {
		k.offset = before.Position.Sub(after.Position)
		k.yawOffset = exact.Turn(after.Yaw, before.Yaw)
		k.hiddenAt = now
	}
}

// bounds returns a box that holds the piece between two times.
func (k *Track) bounds(from, to time.Duration) geom.Box {
	last := len(k.motions) - 1
	places := k.motions[last].places(max(from, min(k.motions[last].Since, to)), to)
	for i := last - 1; i >= 0 && k.motions[i+1].Since > from; i-- {
		earlier := k.motions[i].places(max(from, k.motions[i].Since), k.motions[i+1].Since)
		places.Include(earlier.Lo)
		places.Include(earlier.Hi)
	}
	places.Include(geom.From(k.At(from).Position))
	offset, _ := k.hidden(from)
	places.Grow(exact.Len(offset) + geom.Slack)
	return k.swept.Plus(places)
}

// isStill reports whether its bounds are the same for any times from one on.
func (k *Track) isStill(from time.Duration) bool {
	m := &k.motions[len(k.motions)-1]
	return m.Velocity == mgl64.Vec3{} || m.For > 0 && m.Since+m.For <= from
}

func (k *Track) exists(t time.Duration) bool { return k != nil && t >= k.born && t < k.gone }
