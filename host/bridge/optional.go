package bridge

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/debugdraw"
	"github.com/surefoot-go/surefoot/plugins/modifier"
)

// Modifiers is a plugin that lets the page read the level and the time left of each
// kind of modifier, on every character. A client without it does not link package modifier.
type Modifiers struct{}

// Build implements ecs.Plugin.
func (Modifiers) Build(app *ecs.App) error {
	afterStart(app, func() error {
		of(app).modifiers = newModifierTable(app)
		return nil
	})
	return nil
}

func newModifierTable(app *ecs.App) *modifierTable {
	table, kinds, index := &modifierTable{}, modifier.All(app), map[modifier.ID]int{}
	for i, kind := range kinds {
		index[kind.ID()] = i
		table.names, table.ids = append(table.names, kind.Name), append(table.ids, uint32(kind.ID()))
	}
	var instances []modifier.Instance
	none := make([]modified, len(kinds))
	table.add = func(list []modified, e ecs.Entity, isCharacter bool) []modified {
		if list = append(list, none...); !isCharacter {
			return list
		}
		own := list[len(list)-len(kinds):]
		instances = modifier.List(app, e, instances[:0])
		for i := range instances {
			at := index[instances[i].Kind]
			if own[at].level == 0 {
				own[at].level = int32(kinds[at].Level(app, e))
			}
			own[at].left = max(own[at].left, secondsLeft(&instances[i]))
		}
		return list
	}
	return table
}

// modifierTable is what the bridge knows of modifiers, in terms that link none of their code.
type modifierTable struct {
	names []string
	ids   []uint32
	// add appends an entity's record for each name.
	add func(list []modified, e ecs.Entity, isCharacter bool) []modified
}

// modified is one kind of modifier on one entity. left is in seconds.
type modified struct {
	level int32
	left  float32
}

// secondsLeft is infinite for an instance that has no end in sight.
func secondsLeft(instance *modifier.Instance) float32 {
	if instance.Left == 0 || instance.Left == modifier.UntilRemoved {
		return float32(math.Inf(1))
	}
	return float32(instance.Left.Seconds())
}

// DebugLines is a plugin that lets the page ask for the lines of package debugdraw.
type DebugLines struct{}

// Build implements ecs.Plugin.
func (DebugLines) Build(app *ecs.App) error {
	type request struct {
		Around mgl64.Vec3
		Metres float64
	}
	// reply has three numbers for each end of each line.
	type reply struct{ Positions, Colors []float32 }
	var lines []debugdraw.Line
	drawn := &reply{}
	of(app).addQuery("readLines", reflect.TypeFor[request](), reflect.TypeFor[reply](), func(value unsafe.Pointer) (unsafe.Pointer, error) {
		asked := (*request)(value)
		lines = debugdraw.Lines(lines[:0], app, asked.Around, asked.Metres)
		drawn.Positions, drawn.Colors = drawn.Positions[:0], drawn.Colors[:0]
		for _, line := range lines {
			c := line.Kind.Color()
			colour := mgl64.Vec3{float64(c.R), float64(c.G), float64(c.B)}.Mul(1.0 / 255)
			drawn.Positions, drawn.Colors = appendPoints(drawn.Positions, line.From, line.To), appendPoints(drawn.Colors, colour, colour)
		}
		return unsafe.Pointer(drawn), nil
	})
	return nil
}
