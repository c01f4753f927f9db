package catalog

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/replica"
	"github.com/surefoot-go/surefoot/internal/schema"
)

// SpaceBits is the width of RowFormat.Space.
const SpaceBits = 26

// RowFormat lays out all that is replicated of an entity.
type RowFormat struct {
	*replica.Format
	// Character is the lane that says whether the entity is one.
	Character int
	// Space is the lane that, with Deck, says what Position is measured in.
	Space int
	// Proxied is the predicted state that has something for proxies.
	Proxied []*State

	// These are the columns that the framework reads itself.
	Position                                           [3]Column
	Yaw, Radius, Height, Deck, Mode, Teleports, Blocks Column
}

func (f *RowFormat) layOut(c *Catalog) error {
	f.Format = replica.NewFormat(c.Types.Events)
	f.Character = f.AddLane(schema.Unsigned(1), 0)
	f.Space = f.AddLane(schema.Code{Max: 1<<SpaceBits - 1, Bits: SpaceBits, Opaque: true}, 0)
	f.Keep(f.Space)
	f.AddGroup(replica.Public, []int{f.Character, f.Space})
	for _, state := range c.States {
		if len(state.lanes) > 0 {
			f.Proxied = append(f.Proxied, state)
			all, _ := f.addLanes(&state.Group, f.Character, state.initial)
			f.AddGroup(replica.Public, all)
		}
	}
	for _, g := range c.Replicated {
		present := f.AddLane(schema.Unsigned(1), 0)
		all, public := f.addLanes(g, present, g.Layout.New())
		f.AddGroup(replica.Public, append(public, present))
		f.AddGroup(replica.Owner, append(all, present))
		f.AddGroup(replica.CharacterOwner, append(all, present))
	}
	f.findColumns(c)
	// The space lane is the framework's, and takes nothing from a game's share.
	if worst := f.WorstBits() - 2 - SpaceBits; worst > replica.MaxLaneBits {
		return fmt.Errorf("all proxy and replicated fields together can take %d bytes, over the limit of %d: give them ranges, or send them as messages",
			worst/8, replica.MaxLaneBits/8)
	}
	return nil
}

func (f *RowFormat) addLanes(g *Group, present int, initial unsafe.Pointer) (all, public []int) {
	g.first = len(f.Codes)
	g.present = present
	for _, lane := range g.lanes {
		at := f.AddLane(lane.Code, lane.Get(initial))
		all = append(all, at)
		if !lane.Field.Owner {
			public = append(public, at)
		}
	}
	return all, public
}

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
