package systems

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/schema"
)

// refuseTags fails the app where T's own fields have a tag option that would do
// nothing. Structs inside T are left alone, since they may serve elsewhere too.
func refuseTags[T any](app *ecs.App, advice string, options ...string) {
	t := reflect.TypeFor[T]()
	if t.Kind() != reflect.Struct {
		return
	}
	for field := range t.Fields() {
		for _, option := range schema.OwnFlags(field) {
			if slices.Contains(options, option) {
				_ = app.Fail(fmt.Errorf("%s.%s is tagged %s, which does nothing %s", t, field.Name, option, advice))
			}
		}
	}
}
