package frost

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// Chill is the slow of a frost weapon.
var Chill = modifier.Kind{Name: "chill", Tags: []string{"slow"}, Levels: []modifier.Level{{}}}

// Blade is an item. A Slow of 0.23 takes 23% off its victim's top speed.
type Blade struct {
	Slow  float64
	Lasts time.Duration
}

// Hit chills a victim.
func (b Blade) Hit(app *ecs.App, attacker, victim ecs.Entity) error {
	chill := modifier.Options{Speed: new(1 - b.Slow), Duration: b.Lasts, Source: systems.IDOf(app, attacker)}
	_, err := Chill.ApplyWith(app, victim, chill, systems.Acknowledged())
	return err
}

// Thaw ends every slow on a character.
func Thaw(app *ecs.App, e ecs.Entity) error {
	return modifier.Cleanse(app, e, systems.Acknowledged(), "slow")
}
