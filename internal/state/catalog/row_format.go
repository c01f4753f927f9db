package catalog

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// SpaceBits is the width of RowFormat.Space.
const SpaceBits = 26

// RowFormat lays out what proxies are sent of a character. Its replicated
// components follow in the row, as parts.
type RowFormat struct {
	*replica.Format
	// Space is the lane that, with Deck, says what Position is measured in.
	Space int
	// Proxied is the predicted state that has something for proxies.
	Proxied []*State
	// columns say, by lane, where a Mixer writes it. anyBlend says that SetBlend has been called for some state.
	columns  []mixerColumn
	anyBlend bool

	// These are the columns that the framework reads itself.
	Position                                   [3]Column
	Yaw, Radius, Height, Deck, Mode, Teleports Column
	Blocks, Standable, Layers, Passes, Mass    Column
}

type mixerColumn struct {
	lane      *schema.Lane
	component arche.ID
	blends    bool
}

func (f *RowFormat) layOut(c *Catalog) error {
	f.Format = replica.NewFormat()
	f.Space = f.AddLane(schema.Code{Max: 1<<SpaceBits - 1, Bits: SpaceBits, Opaque: true}, 0, replica.Public)
	f.Keep(f.Space)
	for _, state := range c.States {
		if len(state.lanes) == 0 {
			continue
		}
		f.Proxied = append(f.Proxied, state)
		state.first = len(f.Codes)
		for _, lane := range state.lanes {
			f.AddLane(lane.Code, lane.Get(state.initial), replica.Public)
		}
	}
	f.findColumns(c)
	f.listForMixer()
	// These are the framework's, and take nothing from a game's share.
	for _, lane := range []int{f.Space, f.Standable.At, f.Layers.At, f.Passes.At, f.Mass.At} {
		f.Size -= replica.LaneSize(f.Codes[lane])
	}
	return CheckRowSize("a character's proxy fields", f.Size)
}

func (f *RowFormat) listForMixer() {
	f.columns = make([]mixerColumn, len(f.Codes))
	for _, state := range f.Proxied {
		state.anyBlend = &f.anyBlend
		f.anyBlend = f.anyBlend || state.HasBlend()
		for i := range state.lanes {
			f.columns[state.first+i] = mixerColumn{&state.lanes[i], state.Component, state.lanes[i].Blends()}
		}
	}
}

// CheckRowSize refuses a row of so many bits, if it is too large for a snapshot.
func CheckRowSize(what string, bits int) error {
	if bits <= replica.MaxLaneBits {
		return nil
	}
	return fmt.Errorf("%s can take %d bytes, over the limit of %d for one entity: give them ranges, or send them as messages",
		what, (bits+7)/8, replica.MaxLaneBits/8)
}

// layOutParts numbers the replicated components, and makes each a part of the family's formats.
func (c *Catalog) layOutParts() (err error) {
	c.Family = &replica.Family{Events: c.Types.Events}
	for i, g := range c.Replicated {
		var part replica.Part
		zero := g.Layout.New()
		for _, lane := range g.lanes {
			part.Lanes = append(part.Lanes, replica.PartLane{Code: lane.Code, Zero: lane.Get(zero), OwnerOnly: lane.Field.Owner})
		}
		g.Part = i
		c.Family.Parts = append(c.Family.Parts, part)
		err = errors.Join(err, CheckRowSize("the fields of "+g.Layout.Name, replica.NewFormat().Size+part.Size()))
	}
	return err
}

// Part returns the kind's replicated component of a type of part, or nil.
func (c *Catalog) Part(part int) *Group {
	if part < len(c.Replicated) && c.Replicated[part].Part == part {
		return c.Replicated[part]
	}
	if i, found := slices.BinarySearchFunc(c.Replicated, part, func(g *Group, part int) int { return g.Part - part }); found {
		return c.Replicated[i]
	}
	return nil
}

// KindFor returns the catalog that a format's rows go by. A thing's is the whole one.
func (c *Catalog) KindFor(f *replica.Format) *Catalog { return c.Kinds[max(f.Kind, 0)] }

func (f *RowFormat) findColumns(c *Catalog) {
	for axis := range f.Position {
		f.Position[axis] = c.Movement.column(fmt.Sprintf("Position[%d]", axis))
	}
	f.Yaw = c.Movement.column("Yaw")
	f.Radius = c.Movement.column("Capsule.Radius")
	f.Height = c.Movement.column("Capsule.Height")
	f.Deck = c.Movement.column("Deck")
	f.Mode = c.Movement.column("Mode")
	f.Teleports = c.Movement.column("Teleports")
	f.Blocks = c.Settings.column("Blocks")
	f.Standable = c.Settings.column("Standable")
	f.Layers = c.Settings.column("Layers")
	f.Passes = c.Settings.column("Passes")
	f.Mass = c.Settings.column("Mass")
}

// PositionIn returns a character's position in a row, in the row's own space.
func (f *RowFormat) PositionIn(row []uint32) mgl64.Vec3 {
	return mgl64.Vec3{f.Position[0].FloatIn(row), f.Position[1].FloatIn(row), f.Position[2].FloatIn(row)}
}

// CapsuleIn returns a character's capsule in a row.
func (f *RowFormat) CapsuleIn(row []uint32) components.Capsule {
	return components.Capsule{Radius: f.Radius.FloatIn(row), Height: f.Height.FloatIn(row)}
}

// ModeIn returns a character's mode in a row.
func (f *RowFormat) ModeIn(row []uint32) components.Mode { return components.Mode(row[f.Mode.At]) }
