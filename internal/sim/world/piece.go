package world

import (
	"fmt"
	"math"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/overlay"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

const (
	// MaxPieces is how many bodies and zones can be in play at once, with those just removed.
	MaxPieces = 8192
	// FirstNumber is the lowest of their numbers, which lie above those of a level's bodies.
	FirstNumber = math.MaxUint16 - MaxPieces
	// MaxMetPieces is how many of them an owner's set holds.
	MaxMetPieces = 20

	// These limit a motion, in metres and degrees a second, and in metres from the origin.
	maxSpeed = 1000
	maxSpin  = 3600
	maxPlace = 1e6
)

var levels = overlay.Provided[collision.Level, collision.Volume, collision.Body, collision.Zone]()

// Motion is a components.Motion as a path.
type Motion components.Motion

// At implements collision.Path.
func (m *Motion) At(t time.Duration) collision.Pose {
	pose, gone := collision.Pose{Velocity: m.Velocity, Spin: m.Spin}, t-m.Since
	if m.For > 0 && gone >= m.For {
		pose = collision.Pose{}
		gone = m.For
	}
	seconds := float64(gone) / float64(time.Second)
	pose.Position = exact.AddScaled(m.Position, m.Velocity, seconds)
	pose.Yaw = exact.WrapAngle(m.Yaw + float64(m.Spin*seconds))
	return pose
}

// places returns a box that holds the motion's positions between two times.
func (m *Motion) places(from, to time.Duration) geom.Box {
	start := geom.From(m.At(from).Position)
	box := geom.Box{Lo: start, Hi: start}
	box.Include(geom.From(m.At(to).Position))
	return box
}

// Validate reports a motion that nothing can have.
func (m *Motion) Validate() error {
	switch {
	case !geom.From(m.Position).Within(maxPlace):
		return fmt.Errorf("its position is %v, want one within %g m of the origin", m.Position, maxPlace)
	case !(math.Abs(m.Yaw) <= maxPlace):
		return fmt.Errorf("its yaw is %v", m.Yaw)
	case !geom.From(m.Velocity).Within(maxSpeed):
		return fmt.Errorf("its velocity is %v, want at most %d m/s", m.Velocity, maxSpeed)
	case !(math.Abs(m.Spin) <= maxSpin):
		return fmt.Errorf("its spin is %v, want at most %d degrees a second", m.Spin, maxSpin)
	case m.For < 0:
		return fmt.Errorf("its duration is %v, want none below zero", m.For)
	}
	return nil
}

// form is a piece's shape, ready for queries once it has a path.
type form struct {
	of   components.Form
	body collision.Body
	zone collision.Zone
	// swept holds it at any yaw, about its origin.
	swept geom.Box
}

func (f *form) follow(path collision.Path) {
	f.body.Path = path
	f.zone.Path = path
}

func (f *form) asBody() *collision.Body {
	if f == nil || !f.of.Solid {
		return nil
	}
	return &f.body
}

func (f *form) asZone() *collision.Zone {
	if f == nil || f.of.Solid {
		return nil
	}
	return &f.zone
}

// Piece is a body or a zone as one snapshot had it, read from its quantized row. It never changes.
type Piece struct {
	form
	motion Motion
	// index is its number less one.
	index int
}

// Pieces are those of one set, in order of index, as a level's additions.
type Pieces []*Piece

func (p *Pieces) find(index int) *form {
	for _, piece := range *p {
		if piece.index == index {
			return &piece.form
		}
	}
	return nil
}

// Near implements overlay.Additions.
func (p *Pieces) Near(dst []int, v collision.Volume, from, to time.Duration) []int {
	box := boxOf(v)
	for _, piece := range *p {
		if bounds := piece.swept.Plus(piece.motion.places(from, to)); bounds.Meets(&box) {
			dst = append(dst, piece.index)
		}
	}
	return dst
}

// Body implements overlay.Additions.
func (p *Pieces) Body(index int) *collision.Body { return p.find(index).asBody() }

// Zone implements overlay.Additions.
func (p *Pieces) Zone(index int) *collision.Zone { return p.find(index).asZone() }

// Exists implements overlay.Additions.
func (p *Pieces) Exists(index int, _ time.Duration) bool { return p.find(index) != nil }

func boxOf(v collision.Volume) geom.Box { return geom.Box{Lo: geom.From(v.Min), Hi: geom.From(v.Max)} }
