package catalog

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// refuseTags returns an error where T's own fields have a tag option that would do
// nothing. Structs inside T are left alone, since they may serve elsewhere too.
func refuseTags[T any](advice string, options ...string) (err error) {
	t := reflect.TypeFor[T]()
	if t.Kind() != reflect.Struct {
		return nil
	}
	for field := range t.Fields() {
		for _, option := range schema.OwnFlags(field) {
			if slices.Contains(options, option) {
				err = errors.Join(err, fmt.Errorf("%s.%s is tagged %s, which does nothing %s", t, field.Name, option, advice))
			}
		}
	}
	return err
}
