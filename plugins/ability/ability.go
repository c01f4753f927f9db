package ability

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/valid"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// shortest bounds how often anything can happen within a move.
	shortest = time.Millisecond
	longest  = 30 * 24 * time.Hour
	// largest bounds amounts of a resource.
	largest = 1e9
)

// Ability describes when something can be used, and at what price. It is a plugin, and is known by its
// name alone, so one value serves any number of apps. Each duration is zero, or from 1 ms to 30 days.
type Ability struct {
	Name string
	// Cooldown is how long a spent charge takes to come back.
	Cooldown time.Duration
	// Charges is how many uses a character can store, up to 255. Default 1.
	Charges int
	// Cost is paid as the ability fires. A character must also be able to pay in order to start a cast.
	Cost Cost

	// Cast is the time from the start until the ability fires.
	Cast time.Duration
	// Channel is how long the ability goes on after it fires.
	Channel time.Duration
	// Period is the time to a channel's first pulse, and between pulses. With zero there are none.
	Period time.Duration
	// PulseCost is paid for each pulse. A channel that cannot pay ends.
	PulseCost Cost

	// Speed scales top speed during the cast and the channel. Below 1 it forbids sprinting. Default 1.
	Speed *float64
	// Root stops the character during the cast and the channel. A jump or a knockback still runs its
	// course, with no control. A knockback interrupts an ability that has Root or BreaksOnMove.
	Root bool
	// BreaksOnMove makes the stick or a jump interrupt the ability, and keep it from starting.
	BreaksOnMove bool
	// NeedsHold makes the ability last only while the player holds it.
	NeedsHold bool
	// Uninterruptible makes a stun, a cancel, an Interrupt and other abilities leave it alone.
	Uninterruptible bool

	// Lockout is a global cooldown: for so long after this ability starts, the character is busy.
	Lockout time.Duration
	// WhileBusy says what the ability does during another's cast, channel or lockout.
	WhileBusy WhileBusy
	// Buffer is how long a press waits for the ability to become usable, up to 10 s. Default 150 ms.
	Buffer *time.Duration
	// Repeat is the least time from a start until a held key starts the ability again. It defaults to
	// zero, or if nothing else would keep two uses apart, to 200 ms or a shorter Cooldown.
	Repeat time.Duration
	// Disabled is for an ability that has yet to be learned. Tune it to false to give the ability.
	Disabled bool

	// cost and pulseCost are Cost and PulseCost, in order of name.
	cost, pulseCost []price
}

// Cost has an amount for the name of each Resource that it takes from, or for Stamina.
type Cost map[string]float64

// Stamina names a character's stamina in a Cost. An ability with such a cost includes stamina.Plugin.
const Stamina = "stamina"

var staminaID = idOf(Stamina)

// price is one entry of a Cost.
type price struct {
	resource ID
	amount   float64
}

// WhileBusy says how an ability treats another that is under way.
type WhileBusy uint8

// The choices of WhileBusy. The last two ignore lockouts.
const (
	// Waits starts only once the character is free.
	Waits WhileBusy = iota
	// Interrupts lets a press end the other ability, as a dodge does.
	Interrupts
	// Overlaps fires and leaves the other ability alone. It is for an ability with no cast or channel.
	Overlaps
)

// ID names an ability or a resource in state and events. It is the same in every app and every build.
type ID uint32

func idOf(name string) ID {
	digest := fnv.New32a()
	digest.Write([]byte(name))
	return max(ID(digest.Sum32()), 1)
}

// ID returns the ability's id, which follows from its name.
func (a Ability) ID() ID { return idOf(a.Name) }

// Name returns the name of one of the app's abilities, or "".
func (id ID) Name(app *ecs.App) string {
	if known := ecs.Resource[registry](app).abilities[id]; known != nil {
		return known.name
	}
	return ""
}

// PluginName lets an app list many abilities.
func (a Ability) PluginName() string { return fmt.Sprintf("ability.Ability(%s)", a.Name) }

// Build implements ecs.Plugin. It brings Plugin with it, and requires the resources that the ability costs.
func (a Ability) Build(app *ecs.App) error {
	app.Include(Plugin{})
	for _, name := range slices.Concat(a.Cost.names(), a.PulseCost.names()) {
		if name == Stamina {
			app.Include(stamina.Plugin{})
		} else {
			app.Require(Resource{Name: name})
		}
	}
	known := &definition{id: a.ID(), name: a.Name, config: systems.Config(app, a, (*Ability).complete)}
	systems.Provide(app, known)
	return ecs.Resource[registry](app).addAbility(known)
}

// complete fills in the defaults, and reports a bad value.
func (a *Ability) complete() error {
	a.Charges = cmp.Or(a.Charges, 1)
	a.cost, a.pulseCost = a.Cost.prices(), a.PulseCost.prices()
	switch {
	case a.Name == "":
		return errors.New("an ability has no Name")
	case a.WhileBusy > Overlaps:
		return fmt.Errorf("WhileBusy is the unknown value %d", a.WhileBusy)
	case a.WhileBusy == Overlaps && a.takesTime():
		return errors.New("WhileBusy is Overlaps, so it can have no Cast or Channel")
	case a.Period > a.Channel:
		return fmt.Errorf("its Period of %v is longer than its Channel of %v", a.Period, a.Channel)
	case len(a.PulseCost) > 0 && a.Period == 0:
		return errors.New("it has a PulseCost, but no Period")
	}
	return cmp.Or(
		validTime("Cooldown", a.Cooldown), validTime("Cast", a.Cast), validTime("Channel", a.Channel),
		validTime("Period", a.Period), validTime("Lockout", a.Lockout), validTime("Repeat", a.Repeat),
		valid.Range("Charges", a.Charges, 1, math.MaxUint8),
		valid.Default("Speed", &a.Speed, 1, 0, 100),
		valid.Default("Buffer", &a.Buffer, 150*time.Millisecond, 0, 10*time.Second),
		a.Cost.validate("Cost"), a.PulseCost.validate("PulseCost"),
	)
}

func validTime(name string, d time.Duration) error {
	if d != 0 && (d < shortest || d > longest) {
		return fmt.Errorf("%s is %v, want 0, or %v to %v", name, d, shortest, longest)
	}
	return nil
}

func (a *Ability) takesTime() bool { return a.Cast > 0 || a.Channel > 0 }

// repeat keeps a held key from firing in every move, which would depend on the frame rate.
func (a *Ability) repeat() time.Duration {
	const usual = 200 * time.Millisecond
	isSpaced := a.takesTime() || a.Cooldown > 0 && a.Charges == 1 || a.Lockout > 0 && a.WhileBusy == Waits
	if a.Repeat > 0 || isSpaced {
		return a.Repeat
	}
	return min(usual, cmp.Or(a.Cooldown, usual))
}

func (c Cost) names() []string { return slices.Sorted(maps.Keys(c)) }

func (c Cost) prices() (prices []price) {
	for _, name := range c.names() {
		prices = append(prices, price{idOf(name), c[name]})
	}
	return prices
}

func (c Cost) validate(field string) (err error) {
	for _, name := range c.names() {
		err = cmp.Or(err, valid.Range(fmt.Sprintf("%s[%q]", field, name), c[name], 0, largest))
	}
	return err
}
