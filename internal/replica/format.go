// Package replica sends entities to viewers as differences from what each has
// acknowledged. An entity is a row of quantized lanes; what they mean is the
// caller's business.
//
// On the server each entity has a [Source] and each client a [Viewer]. On a
// client a [Receiver] turns snapshots into one [Replica] an entity.
package replica

import (
	"time"

	"github.com/surefoot-go/surefoot/internal/schema"
)

// Audience picks the lanes that a viewer is sent.
type Audience uint8

// The audiences.
const (
	Public Audience = iota
	// Owner also gets the owner-only lanes.
	Owner
	// CharacterOwner is the owner of a character. It predicts the entity, so it gets no predicted lanes and no events.
	CharacterOwner
	audiences
)

// The lanes that begin every row. The caller's follow.
const (
	// An awake lane counts the snapshots since its audience's lanes began to
	// change, up to maxAwake. Zero is at rest.
	lanePublicAwake = iota
	laneOwnerAwake
	laneEvents
	FirstLane
)

const (
	maxAwake = 7
	// stampUnit keeps the error in a proxy's speed under 1% at 20 snapshots a second.
	stampUnit = 500 * time.Microsecond
	// MaxSlots is the most entities that one viewer can have.
	MaxSlots = 4096
	// MaxLaneBits leaves room in a datagram for an entity's events.
	MaxLaneBits = 8 * 600
	// maxDepth is what a slot's record of sent snapshots can hold.
	maxDepth = 64
)

// Format is what both ends know of the lanes.
type Format struct {
	Codes []schema.Code
	Zero  []uint32
	// Events are the types of event.
	Events []*schema.Layout
	// Kinds has the format of each kind of character, and Kind is this one's place there.
	Kinds []*Format
	Kind  int
	// groups lists each audience's lanes by component, so that one bit can
	// stand for a component that has not changed.
	groups [audiences][][]int
	lanes  [audiences][]int
	// A client keeps the row before a change of keptLane until it is KeepFor old.
	keptLane int
}

// NewFormat returns a format of the first lanes alone.
func NewFormat(events []*schema.Layout) *Format {
	f := &Format{Events: events}
	for _, bits := range []int{3, 3, 8} {
		f.AddLane(schema.Unsigned(bits), 0)
	}
	f.AddGroup(Public, []int{lanePublicAwake, laneEvents})
	f.AddGroup(Owner, []int{laneOwnerAwake, laneEvents})
	return f
}

// AddLane adds a lane with the value that it is first coded against, and returns its index.
func (f *Format) AddLane(code schema.Code, zero uint32) int {
	f.Codes, f.Zero = append(f.Codes, code), append(f.Zero, zero)
	return len(f.Codes) - 1
}

// AddGroup lets an audience see lanes that tend to change together.
func (f *Format) AddGroup(audience Audience, lanes []int) {
	if len(lanes) > 0 {
		f.groups[audience] = append(f.groups[audience], lanes)
		f.lanes[audience] = append(f.lanes[audience], lanes...)
	}
}

// KeepFor is how far Keep reaches back.
const KeepFor = 750 * time.Millisecond

// Keep has a client's RowAt reach back past each recent change of this lane.
func (f *Format) Keep(lane int) { f.keptLane = lane }

// WorstBits returns the most that an entity's lanes can take.
func (f *Format) WorstBits() int {
	total := 0
	for _, code := range f.Codes {
		total += 2 + code.WorstBits()
	}
	return total
}

// depthFor returns how many snapshots a source keeps: 1.6 s of them where it can.
func depthFor(interval time.Duration) int {
	depth := 8
	for depth < maxDepth && time.Duration(depth)*interval < 1600*time.Millisecond {
		depth *= 2
	}
	return depth
}
