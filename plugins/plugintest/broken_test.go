package plugintest_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// The plugins in this file are wrong on purpose, each in one way.

type (
	button struct {
		Press bool    `net:"press"`
		Slot  uint8   `net:"max=7"`
		Lean  float64 `net:"min=-1,max=1"`
	}
	meter struct {
		Value    float64
		Cooldown time.Duration
	}
	rang  struct{ Pitch float64 }
	score struct{ Points int }
	bonus struct{}
)

// kit is what every one of them declares.
type kit struct {
	app    *ecs.App
	button systems.InputHandle[button]
	meter  systems.StateHandle[meter]
	rang   systems.EventHandle[rang]
}

func ability(build func(k kit) systems.Step) ecs.Plugin {
	return ecs.Func("ability", func(app *ecs.App) error {
		systems.Attach[score](app)
		k := kit{app, systems.Input[button](app), systems.Predicted[meter](app), systems.Event[rang](app)}
		return systems.OnMove(app, systems.Abilities, "act", build(k))
	})
}

func closureState(k kit) systems.Step {
	var cooldown time.Duration
	return func(m *systems.Move) {
		if cooldown = max(0, cooldown-m.Delta); k.button.Of(m).Press && cooldown == 0 {
			cooldown = time.Second
		}
		k.meter.Of(m).Value = cooldown.Seconds()
	}
}

// fieldState keeps its charge in itself, and shows it only through the motor.
type fieldState struct{ charge float64 }

func (p *fieldState) Build(app *ecs.App) error {
	return systems.OnMove(app, systems.Abilities, "charge", p.step)
}

func (p *fieldState) step(m *systems.Move) {
	p.charge = min(p.charge+m.Seconds/10, 1)
	m.Scale.Speed *= 1 + p.charge
}

var sharedTime float64

func packageState(k kit) systems.Step {
	return func(m *systems.Move) {
		sharedTime = math.Mod(sharedTime+m.Seconds, 1e6)
		k.meter.Of(m).Value = sharedTime
	}
}

func wallClock(k kit) systems.Step {
	began := time.Now()
	return func(m *systems.Move) { k.meter.Of(m).Value = time.Since(began).Seconds() }
}

func hourlyBoost(kit) systems.Step {
	return func(m *systems.Move) {
		if isHappyHour() {
			m.Scale.Speed *= 2
		}
	}
}

func isHappyHour() bool { return time.Now().Year() == 1999 }

func globalRandom(k kit) systems.Step {
	return func(m *systems.Move) {
		if k.button.Of(m).Press {
			k.meter.Of(m).Value = rand.Float64()
		}
	}
}

func randomEvent(k kit) systems.Step {
	return func(m *systems.Move) {
		if k.button.Of(m).Press {
			k.rang.Emit(m, rang{rand.Float64()})
		}
	}
}

func mapOrder(k kit) systems.Step {
	boosts := map[string]float64{"boots": 1.1, "potion": 1.2, "wind": 1.3}
	return func(m *systems.Move) {
		for _, boost := range boosts {
			k.meter.Of(m).Value = boost
		}
	}
}

func counter(k kit) systems.Step {
	presses := 0
	return func(m *systems.Move) {
		if k.button.Of(m).Press {
			presses++
		}
	}
}

func plainWrite(k kit) systems.Step {
	return func(m *systems.Move) {
		if k.button.Of(m).Press {
			ecs.Get[score](k.app, m.Entity).Points++
		}
	}
}

func plainRead(k kit) systems.Step {
	_ = k.app.AddSystem(ecs.Logic, "score", func(time.Duration) error {
		ecs.Each(k.app, func(_ ecs.Entity, s *score) { s.Points++ })
		return nil
	})
	return func(m *systems.Move) { k.meter.Of(m).Value = float64(ecs.Get[score](k.app, m.Entity).Points) }
}

func plainEmit(k kit) systems.Step {
	return func(m *systems.Move) {
		if k.button.Of(m).Press {
			ecs.Emit(k.app, m.Entity, bonus{})
		}
	}
}

func echoedEvent(k kit) systems.Step {
	ecs.On(k.app, func(who ecs.Entity, event rang) {
		if event.Pitch == 0 {
			ecs.Emit(k.app, who, rang{1})
		}
	})
	return func(m *systems.Move) {
		if k.button.Of(m).Press {
			k.rang.Emit(m, rang{})
		}
	}
}

func notANumber(k kit) systems.Step {
	return func(m *systems.Move) {
		if k.button.Of(m).Press {
			k.meter.Of(m).Value = m.Input.Stick.Normalize()[0]
		}
	}
}

func outOfRange(k kit) systems.Step {
	speeds := []float64{1, 2, 3, 4}
	return func(m *systems.Move) { m.Scale.Speed *= speeds[k.button.Of(m).Slot] }
}

func handlerWrite(k kit) systems.Step {
	ecs.On(k.app, func(who ecs.Entity, _ systems.Jumped) { ecs.Get[meter](k.app, who).Value++ })
	return func(*systems.Move) {}
}

func randomEffect(k kit) systems.Step {
	_ = systems.Effect(k.app, func(m *systems.Move, _ bonus) { k.meter.Of(m).Value = rand.Float64() })
	return func(*systems.Move) {}
}

func grantBonus(app *ecs.App, e ecs.Entity, _ *rand.Rand) error {
	return systems.Apply(app, e, bonus{}, systems.Acknowledged())
}

func serverOnly(k kit) systems.Step {
	return func(m *systems.Move) {
		if systems.ServerOf(k.app) != nil {
			k.meter.Of(m).Value += m.Seconds
		}
	}
}

var unbuildable = ecs.Func("unbuildable", func(*ecs.App) error { return errors.New("no fuel") })
