package ability_test

import (
	"fmt"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/ability"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/systems"
)

var (
	mana     = ability.Resource{Name: "mana", Max: 100, Regain: 5}
	fireball = ability.Ability{Name: "fireball", Cost: ability.Cost{"mana": 30}, Cooldown: 3 * time.Second, Cast: time.Second, Root: true}
)

type Hurled struct{ Shot lagcomp.Shot }

func spells(app *ecs.App) error {
	aim, hurled := lagcomp.Use(app), systems.Event[Hurled](app).ForProxies()
	fireball.Define(app, ability.Hooks{
		Fire: func(m *systems.Move) { hurled.Emit(m, Hurled{aim.Shot(m, 1.4)}) },
	})
	return nil
}

func Example() {
	server := &systems.Server{}
	app, err := ecs.New(server, mana, ecs.Func("spells", spells))
	if err != nil {
		log.Fatal(err)
	}
	mage, _ := server.Spawn(mgl64.Vec3{}, 0)
	ecs.On(app, func(ecs.Entity, Hurled) { fmt.Println("whoosh") })

	if err := fireball.Press(app, mage); err != nil {
		log.Fatal(err)
	}
	for range 5 {
		_ = app.Update(250 * time.Millisecond)
		status, _ := fireball.Status(app, mage)
		amount, _ := mana.Amount(app, mage)
		fmt.Printf("cast %.2f, mana %.0f, %v for %v\n", ecs.Get[ability.Casting](app, mage).Progress, amount, status.Obstacle, status.Left)
	}
	// Output:
	// cast 0.25, mana 100, busy for 0s
	// cast 0.50, mana 100, busy for 0s
	// cast 0.75, mana 100, busy for 0s
	// whoosh
	// cast 0.00, mana 70, recharging for 3s
	// cast 0.00, mana 71, recharging for 2.75s
}
