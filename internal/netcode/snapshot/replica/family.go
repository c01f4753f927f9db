package replica

import (
	"errors"
	"slices"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/net"
)

// maxKeptFormats bounds the cache of formats, for a game that combines its parts in endless ways.
const maxKeptFormats = 4096

var errFormat = errors.New("an entry's parts make no valid format")

// Family is all the formats of one app. It is for one goroutine at a time.
type Family struct {
	// Events are the event types, and Parts are the replicated component types.
	Events []*schema.Layout
	Parts  []Part

	// roots are the formats with no parts: first for a Thing, and then for each kind of character.
	roots []*Format
	kept  int
}

// Part is the lanes of a replicated component, which any entity may have. In a row they
// follow one lane that says whether the component is present.
type Part struct{ Lanes []PartLane }

// PartLane is one lane of a Part.
type PartLane struct {
	Code      schema.Code
	Zero      uint32
	OwnerOnly bool
}

// Size returns how many bits the part adds to a format's Size.
func (p *Part) Size() int {
	size := LaneSize(schema.Unsigned(1))
	for _, lane := range p.Lanes {
		size += LaneSize(lane.Code)
	}
	return size
}

// SetKinds gives the family the format of each kind of character, by number.
func (y *Family) SetKinds(kinds []*Format) {
	y.roots = append([]*Format{NewFormat()}, kinds...)
	for i, root := range y.roots {
		root.Kind = i + Thing
		root.family = y
	}
}

// Root returns the format of a kind, or of a Thing, with no parts.
func (y *Family) Root(kind int) *Format { return y.roots[kind-Thing] }

// With returns the format that has one more part. It reports false if the result
// would be over MaxLaneBits.
func (f *Format) With(part int) (*Format, bool) {
	if known := f.longer[part]; known != nil {
		return known, true
	}
	y := f.family
	if f.Size+y.Parts[part].Size() > MaxLaneBits {
		return nil, false
	}
	longer := f.clone()
	present := longer.AddLane(schema.Unsigned(1), 0, Public, Owner, CharacterOwner)
	longer.Parts = append(longer.Parts, Placed{Type: part, At: present})
	for _, lane := range y.Parts[part].Lanes {
		if lane.OwnerOnly {
			longer.AddLane(lane.Code, lane.Zero, Owner, CharacterOwner)
		} else {
			longer.AddLane(lane.Code, lane.Zero, Public, Owner, CharacterOwner)
		}
	}
	if y.kept < maxKeptFormats {
		y.kept++
		if f.longer == nil {
			f.longer = map[int]*Format{}
		}
		f.longer[part] = longer
	}
	return longer, true
}

// clone returns a copy to which lanes can be added.
func (f *Format) clone() *Format {
	c := *f
	c.Codes = slices.Clip(f.Codes)
	c.Zero = slices.Clip(f.Zero)
	c.Parts = slices.Clip(f.Parts)
	c.longer = nil
	for audience, lanes := range f.sent {
		c.sent[audience] = slices.Clone(lanes)
	}
	return &c
}

// WriteName writes what the other end needs to build the same format.
func (f *Format) WriteName(w *net.BitWriter) {
	y := f.family
	w.Bits(uint64(f.Kind-Thing), wire.IndexBits(len(y.roots)))
	for _, part := range f.Parts {
		w.Bool(true)
		w.Bits(uint64(part.Type), wire.IndexBits(len(y.Parts)))
	}
	w.Bool(false)
}

// ReadName reads what WriteName wrote. It returns a usable format even when it fails the reader.
func (y *Family) ReadName(r *net.BitReader) *Format {
	f := y.roots[wire.ReadKind(r, len(y.roots))]
	for r.Bool() {
		part := int(r.Bits(wire.IndexBits(len(y.Parts))))
		if part >= len(y.Parts) || f.Has(part) {
			r.Fail(errFormat)
			break
		}
		longer, fits := f.With(part)
		if !fits {
			r.Fail(errFormat)
			break
		}
		f = longer
	}
	return f
}
