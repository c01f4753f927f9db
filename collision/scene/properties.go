package scene

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

// Properties are Tiled's custom properties, LDtk's fields or glTF's extras.
type Properties map[string]Value

// Value is one property. The fields that do not fit its type are zero.
type Value struct {
	// Text is set for a number and a Bool too. For a reference it is the object's ID.
	Text   string
	Number float64
	Bool   bool
	// Point is the middle of the cell that an LDtk point names.
	Point  *mgl64.Vec3
	Items  []Value
	Fields Properties
}

// Get returns a property by its name in any letter case, or the zero Value.
func (p Properties) Get(name string) Value {
	if value, ok := p[name]; ok {
		return value
	}
	// Of several spellings the least is taken, so that every machine takes the same.
	least := ""
	for key := range p {
		if strings.EqualFold(key, name) && (least == "" || key < least) {
			least = key
		}
	}
	if least == "" {
		return Value{}
	}
	return p[least]
}

// truth reads a value as true or false. Blender before 3.5 has no boolean property, so people use 1 and 0, or text.
func (v Value) truth() (truth, ok bool) {
	text := strings.ToLower(v.Text)
	truth = v.Bool || text == "1" || text == "true"
	return truth, truth || text == "0" || text == "false"
}

func (v Value) isCompound() bool { return len(v.Items) > 0 || v.Fields != nil }

// number returns a property that is a number, also one typed as text, or zero if there is none.
func (p Properties) number(name string) (float64, error) {
	v := p.Get(name)
	if v.isCompound() {
		return 0, fmt.Errorf("its %q is a list or a record, want a number", name)
	}
	if v.Text == "" {
		return v.Number, nil
	}
	n, err := strconv.ParseFloat(v.Text, 64)
	if err != nil {
		return 0, fmt.Errorf("its %q is %.40q, want a number", name, v.Text)
	}
	return n, nil
}
