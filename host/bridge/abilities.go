package bridge

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/ability"
)

// Abilities is a plugin that lets the page read the player's cooldowns and resources, and the names of
// abilities. A client without it does not link package ability.
type Abilities struct{}

// host/page/js/types.ts has the same types.
type (
	hotbar struct {
		Abilities []hotbarAbility
		Resources []hotbarResource
	}
	hotbarAbility struct {
		Name                string
		Charges, MaxCharges int32
		Left                time.Duration
		Progress            float64
		Obstacle            string
	}
	hotbarResource struct {
		Name        string
		Amount, Max float64
	}
)

// Build implements ecs.Plugin.
func (Abilities) Build(app *ecs.App) error {
	b, bar := of(app), &hotbar{}
	var statuses []ability.Status
	var resources []ability.Resource
	b.addQuery("readHotbar", reflect.TypeFor[struct{}](), reflect.TypeFor[hotbar](), func(unsafe.Pointer) (unsafe.Pointer, error) {
		own, _ := b.client.Character()
		statuses, resources = ability.List(app, own, statuses[:0]), ability.Resources(app, own, resources[:0])
		bar.Abilities, bar.Resources = bar.Abilities[:0], bar.Resources[:0]
		for _, s := range statuses {
			bar.Abilities = append(bar.Abilities, hotbarAbility{s.Ability.Name, int32(s.Charges), int32(s.Ability.Charges), s.Left, s.Progress(), s.Obstacle.String()})
		}
		for _, r := range resources {
			amount, most := r.Amount(app, own)
			bar.Resources = append(bar.Resources, hotbarResource{r.Name, amount, most})
		}
		return unsafe.Pointer(bar), nil
	})
	b.addQuery("readAbilityName", reflect.TypeFor[ability.ID](), reflect.TypeFor[string](), func(value unsafe.Pointer) (unsafe.Pointer, error) {
		if name := (*ability.ID)(value).Name(app); name != "" {
			return unsafe.Pointer(&name), nil
		}
		return nil, nil
	})
	return nil
}
