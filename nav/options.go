package nav

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/valid"
)

// Options says what a mesh is baked for. The zero value suits a character with the default settings.
type Options struct {
	// Settings gives the capsule, step height, slope limit, layers, plane, gait and jump.
	// The zero value stands for components.DefaultSettings.
	Settings components.Settings
	// PlaneAt is the Z that a side-scrolling character keeps. For a top-down
	// character in a level with no floor, it is the Y.
	PlaneAt float64
	// Costs makes some ground dearer to cross. Where several apply, the highest counts.
	Costs []Cost
	// NoJumps, NoDrops and NoLadders leave out those links. Set NoLadders if the game has no ladder plugin.
	NoJumps, NoDrops, NoLadders bool
	// MaxDrop is the furthest that a link may fall. Default 4 m, or any distance when side-scrolling.
	MaxDrop float64
	// Ladders are added to the level's zones that have collision.LadderTag.
	Ladders []collision.Zone
	// LadderTag, unless it is zero, is a second tag for ladders.
	LadderTag uint16
	// Bounds limits the mesh to the tiles that the volume touches, as seen from above. The default is the
	// whole level, with room round it for scenery: at least two tiles, and 32 tiles across in all. A Solid
	// of the game's own needs either this or a Bounds method like Mesh's.
	Bounds *collision.Volume
	// Progress is called as Bake goes on, from one goroutine at a time. At the end, done equals total.
	Progress func(done, total int)
}

// Cost makes paths avoid some ground. Set one of Material, Zone and Tag.
type Cost struct {
	// Material selects floors, in any letter case.
	Material string
	// Zone selects the level's zone of that name.
	Zone string
	// Tag selects the zones that have it, in the level or made during play.
	Tag uint16
	// Factor is how many metres of plain ground one metre is worth: from 1 to 1,000,000, or +Inf to forbid the ground.
	Factor float64
}

// maxReach is how far from the origin anything may be, in metres.
const maxReach = 1e7

// complete fills in the defaults, copies what the caller might change later, and reports a bad value.
func (o *Options) complete(level *collision.Level) error {
	if o.Settings == (components.Settings{}) {
		o.Settings = components.DefaultSettings()
	}
	if o.Settings.Plane == components.SideScrolling {
		o.MaxDrop = cmp.Or(o.MaxDrop, maxReach)
	}
	o.MaxDrop = cmp.Or(o.MaxDrop, 4)
	if o.Settings.Plane == components.TopDown {
		o.NoJumps, o.NoDrops, o.NoLadders = true, true, true
	}
	o.NoJumps = o.NoJumps || o.Settings.JumpSpeed == 0 || o.Settings.Gravity == 0
	o.NoDrops = o.NoDrops || o.Settings.Gravity == 0
	o.Costs = slices.Clone(o.Costs)
	err := cmp.Or(o.Settings.Validate(), valid.Range("PlaneAt", o.PlaneAt, -maxReach, maxReach), valid.Range("MaxDrop", o.MaxDrop, 0, maxReach))
	for i, cost := range o.Costs {
		if bad := cost.validate(level); bad != nil {
			err = cmp.Or(err, fmt.Errorf("options: Costs[%d]: %w", i, bad))
		}
	}
	for i, ladder := range o.Ladders {
		if !geom.From(ladder.Position).Within(maxReach) || !geom.From(ladder.Size).Within(collision.MaxSize) || !(ladder.Size[1] > 0) {
			err = cmp.Or(err, fmt.Errorf("options: Ladders[%d] has Position %v and Size %v, want finite ones and a height", i, ladder.Position, ladder.Size))
		}
	}
	if b := o.Bounds; b != nil && (!geom.From(b.Min).Within(maxReach) || !geom.From(b.Max).Within(maxReach) || !b.Contains(b.Min)) {
		err = cmp.Or(err, fmt.Errorf("options: Bounds is %v, want finite corners with Min at most Max", *b))
	}
	return err
}

func (c Cost) validate(level *collision.Level) error {
	selectors := 0
	for _, set := range []bool{c.Material != "", c.Zone != "", c.Tag != 0} {
		if set {
			selectors++
		}
	}
	switch {
	case selectors != 1:
		return errors.New("want exactly one of Material, Zone and Tag")
	case c.Zone != "" && !slices.ContainsFunc(level.Zones, func(z collision.Zone) bool { return z.Name == c.Zone }):
		return fmt.Errorf("the level has no zone %q", c.Zone)
	case math.IsInf(c.Factor, 1):
		return nil
	}
	return valid.Range("Factor", c.Factor, 1, 1e6)
}

func (o *Options) hasLinks() bool { return !o.NoJumps || !o.NoDrops || !o.NoLadders }
