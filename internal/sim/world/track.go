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
	// remembered is for how long a piece's past is kept, for late moves, proxies and rewinding.
	remembered = 4 * time.Second
	// A client hides the shift that a new motion makes, behind an offset which falls to a
	// third in hideTime. One of more than maxHidden metres is shown.
	hideTime  = 200 * time.Millisecond
	maxHidden = 20

	forever = time.Duration(math.MaxInt64)
)

// Track is the history of one number: the piece that has it, and that piece's recent versions.
// As a path, it is the piece as it is on the server, and as it is drawn on a client.
type Track struct {
	// object is zero until the track has had a piece.
	object
	ID   components.NetID
	Slot int
	// Built is where the server's piece began.
	Built mgl64.Vec3

	scenery *Scenery
	// motions are oldest first.
	motions []Motion
	places  uint8
	// off says that nothing collides with the piece.
	off        bool
	born, gone time.Duration

	// offset and yawOffset are as they were at hiddenAt.
	offset    mgl64.Vec3
	yawOffset float64
	hiddenAt  time.Duration

	// versions are what snapshots have had, oldest first.
	versions []version
	// unpublished says that the server's piece has changed since the last snapshot.
	unpublished bool
	filing

	// loose is nil unless the piece is a loose object.
	loose *looseTrack
	// These are the server's. They say whose edits made the piece and last chose its motion, and are zero for none.
	builder  Builder
	chosenBy components.NetID
}

// version is what a number has from one snapshot on. The piece is nil for nothing.
type version struct {
	piece    *Piece
	snapshot int64
	madeAt   time.Duration
}

// Newest returns the piece as the last snapshot had it, or nil.
func (k *Track) Newest() *Piece {
	if k == nil || len(k.versions) == 0 {
		return nil
	}
	return k.versions[len(k.versions)-1].piece
}

// AsOf returns the piece as a snapshot had it, or nil.
func (k *Track) AsOf(snapshot int64) *Piece {
	if k == nil {
		return nil
	}
	for i := len(k.versions) - 1; i >= 0; i-- {
		if v := &k.versions[i]; v.snapshot <= snapshot {
			return v.piece
		}
	}
	return nil
}

// forget drops the versions and motions that nothing can ask for any more.
func (k *Track) forget(now time.Duration) {
	old := 0
	for old < len(k.versions) && (now-k.versions[old].madeAt).Abs() > remembered {
		old++
	}
	if old > 0 {
		k.versions = slices.Delete(k.versions, 0, old-1)
		k.scenery.keptFrom = max(k.scenery.keptFrom, k.versions[0].snapshot)
		k.versions[0].snapshot = 0 // it now stands for all that came before
	}
	for old = 0; old+1 < len(k.motions) && k.motions[old+1].Since < now-remembered; {
		old++
	}
	k.motions = slices.Delete(k.motions, 0, old)
}

// At implements collision.Path. The past is as it truly was, since rows were placed by that.
func (k *Track) At(t time.Duration) collision.Pose {
	if k.form.Loose != 0 {
		return k.motions[len(k.motions)-1].start() // only one at rest is collided with
	}
	pose := k.motionAt(t).At(t)
	if t >= k.scenery.now {
		offset, yaw := k.hidden(t)
		pose.Position = pose.Position.Add(offset)
		pose.Yaw = exact.WrapAngle(pose.Yaw + yaw)
	}
	return pose
}

func (k *Track) motionAt(t time.Duration) *Motion {
	i := len(k.motions) - 1
	for i > 0 && k.motions[i].Since > t {
		i--
	}
	return &k.motions[i]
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
	if k.form.Loose != 0 {
		return k.swept.Plus(k.motions[last].flightRange(to))
	}
	if m := &k.motions[last]; !m.Moves() && k.hiddenAt == 0 && (last == 0 || m.Since <= from) {
		return k.at(m.At(from))
	}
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

func (k *Track) exists(t time.Duration) bool { return k != nil && t >= k.born && t < k.gone && !k.off }

// IsLive reports whether the track has a piece that has not been removed.
func (k *Track) IsLive() bool { return k != nil && k.gone == forever }
