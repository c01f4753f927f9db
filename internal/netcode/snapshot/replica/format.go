package replica

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// Audience selects the lanes that a viewer is sent.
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

// These lanes begin every row. The caller's lanes follow.
const (
	// An awake lane counts the snapshots since its audience's lanes began to
	// change, up to maxAwake. Zero means that the entity is at rest.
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
	// MaxLaneBits is the largest Size of a format. It leaves room in a datagram for an entity's events.
	MaxLaneBits = 8 * 600
	// maxLanes is more lanes than fit in MaxLaneBits.
	maxLanes = 1664
	// maxDepth is how many snapshots a slot's bit masks can record.
	maxDepth = 64
	// Thing is the Kind of an entity that is not a character.
	Thing = -1
)

// Format describes one entity's lanes, alike at both ends: first the lanes of its kind, and
// then the lanes of each part that it has had, in the order that it got them.
type Format struct {
	Codes []schema.Code
	Zero  []uint32
	// Kind is the number of a kind of character, or Thing.
	Kind  int
	Parts []Placed
	// Size is the most bits that its lanes can take.
	Size int

	family *Family
	// sent has the lanes that each audience is sent.
	sent [audiences]laneSet
	// When keptLane changes, a client keeps the row from before the change for KeepFor.
	keptLane int
	// longer caches the formats that add one part to this format, by the part's type.
	longer map[int]*Format
}

// Placed is a part's position in a format.
type Placed struct {
	// Type indexes Family.Parts, and At is the part's first lane.
	Type, At int
}

// NewFormat returns a format with only the lanes that begin every row.
func NewFormat() *Format {
	f := &Format{}
	f.AddLane(schema.Unsigned(3), 0, Public)
	f.AddLane(schema.Unsigned(3), 0, Owner)
	f.AddLane(schema.Unsigned(8), 0, Public, Owner)
	return f
}

// AddLane adds a lane that some audiences are sent, and returns its index. zero is
// the value against which an entity's first entry codes the lane.
func (f *Format) AddLane(code schema.Code, zero uint32, sentTo ...Audience) int {
	lane := len(f.Codes)
	f.Codes = append(f.Codes, code)
	f.Zero = append(f.Zero, zero)
	f.Size += LaneSize(code)
	for audience := range audiences {
		if lane%64 == 0 {
			f.sent[audience] = append(f.sent[audience], 0)
		}
		if slices.Contains(sentTo, audience) {
			f.sent[audience][lane/64] |= 1 << (lane % 64)
		}
	}
	return lane
}

// LaneSize returns what a lane adds to a format's Size.
func LaneSize(code schema.Code) int { return 2 + code.WorstBits() }

// KeepFor is how long a client keeps a row for Keep.
const KeepFor = 750 * time.Millisecond

// Keep makes a client keep the row from before each recent change of a lane, for Replica.RowAt.
func (f *Format) Keep(lane int) { f.keptLane = lane }

// Has reports whether the format has a part of this type.
func (f *Format) Has(part int) bool {
	return slices.ContainsFunc(f.Parts, func(p Placed) bool { return p.Type == part })
}

// Extends reports whether the format equals other, or is other with more parts at its end.
func (f *Format) Extends(other *Format) bool {
	return f.Kind == other.Kind && len(f.Parts) >= len(other.Parts) && slices.Equal(f.Parts[:len(other.Parts)], other.Parts)
}

// widen converts a row of a format that this format extends. The added parts are absent.
func (f *Format) widen(row []uint32) []uint32 { return append(row, f.Zero[len(row):]...) }

// DepthFor returns how many snapshots a source keeps: 1.6 s of them where it can.
func DepthFor(interval time.Duration) int {
	depth := 8
	for depth < maxDepth && time.Duration(depth)*interval < 1600*time.Millisecond {
		depth *= 2
	}
	return depth
}
