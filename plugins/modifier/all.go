package modifier

import "github.com/surefoot-go/surefoot/ecs"

// All returns the kinds of an app that has started, in order of name. It includes the built-in kinds.
func All(app *ecs.App) (all Kinds) {
	for _, k := range ecs.Resource[registry](app).kinds {
		all = append(all, k.Kind)
	}
	return all
}
