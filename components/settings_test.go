package components

import (
	"math"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestValidateNamesEveryBadNumber(t *testing.T) {
	settings := DefaultSettings()
	require.NoError(t, settings.Validate())
	var spoil func(prefix string, v reflect.Value)
	spoil = func(prefix string, v reflect.Value) {
		for i := range v.NumField() {
			switch name, field := prefix+v.Type().Field(i).Name, v.Field(i); field.Kind() {
			case reflect.Struct:
				spoil(name+".", field)
			case reflect.Float64:
				low := -1.0
				if name == "Buoyancy" {
					low = -1e5
				}
				for _, bad := range []float64{low, math.NaN(), math.Inf(1)} {
					field.SetFloat(bad)
					assert.ErrorContains(t, settings.Validate(), " "+name+" is")
					settings = DefaultSettings()
				}
			}
		}
	}
	spoil("", reflect.ValueOf(&settings).Elem())

	settings.Facing = 3
	assert.ErrorContains(t, settings.Validate(), "Facing")
	assert.ErrorContains(t, Capsule{Radius: 1, Height: 1.9}.Validate(), "Height")
}
