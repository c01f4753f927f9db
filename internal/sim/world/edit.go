package world

import (
	"math/bits"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// MaxEdits is how many of a character's edits can wait for the server's verdict.
const MaxEdits = 16

// Action is what an edit does.
type Action uint32

// The actions.
const (
	Build Action = iota + 1
	Steer
	Remove
	Switch
)

// Edit is a change to the world that a step has asked for. It spells out a Form and a
// Motion, because an element of a sparse array can have no padding.
type Edit struct {
	Since, For               time.Duration
	Position, Velocity, Grip mgl64.Vec3
	Yaw, Spin                float64
	Size                     mgl64.Vec3
	Data                     [4]float32
	// Base is the Choices of the motion that a Steer replaces, as the character had it.
	Base uint64
	// Serial counts the character's edits. An edit replaces one with the same action and target,
	// which makes a chain, and First is the serial of the chain's first edit.
	Serial, First uint32
	// Target is a piece's ID, or for Switch the index of one of the level's bodies.
	Target, Holder           uint32
	Mesh, Material, Tag      uint16
	Shape                    components.Shape
	Loose                    uint8
	Action                   Action
	Solid, Water, OneWay, On bool
}

// ID returns the piece that the edit is about.
func (e *Edit) ID() components.NetID {
	if e.Action == Switch {
		return 0
	}
	return components.NetID(e.Target)
}

// Form returns the form of the piece that the edit builds.
func (e *Edit) Form() components.Form {
	return components.Form{
		Solid: e.Solid, Water: e.Water, OneWay: e.OneWay, Shape: e.Shape, Loose: e.Loose,
		Mesh: e.Mesh, Material: e.Material, Tag: e.Tag, Size: e.Size, Data: e.Data,
	}
}

// SetForm is the inverse of Form.
func (e *Edit) SetForm(f *components.Form) {
	e.Solid, e.Water, e.OneWay, e.Shape, e.Loose = f.Solid, f.Water, f.OneWay, f.Shape, f.Loose
	e.Mesh, e.Material, e.Tag, e.Size, e.Data = f.Mesh, f.Material, f.Tag, f.Size, f.Data
}

// Motion returns the motion that the edit gives its piece.
func (e *Edit) Motion() Motion {
	m := Motion{
		Since: e.Since, For: e.For, Position: e.Position, Yaw: e.Yaw, Velocity: e.Velocity, Spin: e.Spin,
		Holder: components.NetID(e.Holder), Grip: e.Grip,
	}
	if e.Action == Steer {
		m.Choices = 1 // the server has yet to count it, and zero is for a piece that is as it was built
	}
	return m
}

// SetMotion is the inverse of Motion.
func (e *Edit) SetMotion(m *Motion) {
	e.Since, e.For, e.Position, e.Yaw, e.Velocity, e.Spin = m.Since, m.For, m.Position, m.Yaw, m.Velocity, m.Spin
	e.Holder, e.Grip = uint32(m.Holder), m.Grip
}

// Edits is a character's predicted state: the edits that are not yet part of its view of the world.
// None of it is saved.
type Edits struct {
	Used uint64 `net:"used" save:"-"`
	// RestedAt is the world time by which the character will have earned back the edits that it has made.
	RestedAt time.Duration `save:"-"`
	// Holding is the ID of the loose object that it last picked up.
	Holding uint64         `save:"-"`
	List    [MaxEdits]Edit `save:"-"`
}

// All yields each edit with its place in the list. A nil list has none.
func (l *Edits) All(yield func(place int, e *Edit) bool) {
	if l == nil {
		return
	}
	for used := uint16(l.Used); used != 0; used &= used - 1 {
		if place := bits.TrailingZeros16(used); !yield(place, &l.List[place]) {
			return
		}
	}
}

// IsEmpty reports whether the list, which may be nil, has no edit.
func (l *Edits) IsEmpty() bool { return l == nil || l.Used == 0 }

// Find returns the edit with an action and a target, and its place. The edit is nil if there is none.
func (l *Edits) Find(action Action, target uint32) (int, *Edit) {
	for place, e := range l.All {
		if e.Action == action && e.Target == target {
			return place, e
		}
	}
	return 0, nil
}

// Add puts in an edit that has its Serial, and reports false if the list is full.
// The places in the mask reserved stay empty.
func (l *Edits) Add(e Edit, reserved uint64) bool {
	place, earlier := l.Find(e.Action, e.Target)
	if e.First = e.Serial; earlier != nil {
		e.First, e.Base = earlier.First, earlier.Base
	} else if place = bits.TrailingZeros64(^(l.Used | reserved)); place >= MaxEdits {
		return false
	}
	l.List[place] = e
	l.Used |= 1 << place
	return true
}

// Settled is an edit that has left its list. Refusal is zero if the server accepted the edit.
type Settled struct {
	Edit
	Place   int
	Refusal Refusal
}

// Settle takes out the edits that a move no longer needs, given its view's verdicts and its count
// of switches, and appends them. An accepted edit is in that view, so nothing is seen to change.
func (l *Edits) Settle(settled []Settled, v *wire.Verdicts, flips uint16) []Settled {
	for place, e := range l.All {
		refusal := refusalAt(v, place)
		switch {
		case isLater(e.First, v.Judged), refusal == 0 && isLater(e.Serial, v.Judged):
		case e.Action == Switch && wire.Later(v.Flips, flips): // the switch, its own or a rival's, has yet to come
		default:
			settled = append(settled, Settled{*e, place, refusal})
			*e = Edit{}
			l.Used &^= 1 << place
		}
	}
	return settled
}

func isLater(a, b uint32) bool { return int32(a-b) > 0 }

// switchOver returns switches with the list's own laid over them. It changes only spare, and uses its memory.
func (l *Edits) switchOver(switches []collision.Switch, spare *[]collision.Switch) []collision.Switch {
	for _, e := range l.All {
		if e.Action == Switch && int(e.Target) < len(switches) {
			*spare = append((*spare)[:0], switches...)
			switches = *spare
			switches[e.Target] = collision.Switch{On: e.On, At: e.Since}
		}
	}
	return switches
}
