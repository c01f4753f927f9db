package ability

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/valid"
	"github.com/surefoot-go/surefoot/systems"
)

// maxResources is how many resources an app can have.
const maxResources = 16

// Resource is something that abilities cost, such as mana or rage. It is a plugin, and is known by
// its name alone. List it on the server and on every client. An app can have 16.
type Resource struct {
	Name string
	// Max is the most that a character holds. Default 100.
	Max float64
	// StartShare is the share of Max that a character spawns with. Default 1.
	StartShare *float64
	// Regain is the amount gained each second. A negative amount drains away, as rage does.
	Regain float64
}

// source is one of an app's resources.
type source struct {
	id     ID
	name   string
	config systems.ConfigHandle[Resource]
}

// reserves is the predicted state of a character's resources. A resource gets an entry in the
// character's first move.
type reserves struct {
	Used    uint64 `net:"used"`
	Entries [maxResources]reserve
}

type reserve struct {
	// Resource is an ID, widened so that the array has no padding.
	Resource uint64
	Amount   float64
}

func (r *reserves) entries() []reserve { return r.Entries[:min(bits.Len64(r.Used), maxResources)] }

func (r *reserves) find(id ID) int {
	return slices.IndexFunc(r.entries(), func(e reserve) bool { return e.Resource == uint64(id) })
}

func (r *reserves) amount(id ID, p *Resource) float64 {
	if i := r.find(id); i >= 0 {
		return min(r.Entries[i].Amount, p.Max)
	}
	return exact.Mul(*p.StartShare, p.Max)
}

func (r *reserves) add(id ID, p *Resource, amount float64) {
	i := r.find(id)
	if i < 0 {
		i = min(len(r.entries()), maxResources-1)
	}
	r.Entries[i] = reserve{uint64(id), min(max(r.amount(id, p)+amount, 0), p.Max)}
	r.Used |= 1 << i
}

// ID returns the resource's id, which follows from its name.
func (p Resource) ID() ID { return idOf(p.Name) }

// PluginName lets an app list many resources.
func (p Resource) PluginName() string { return fmt.Sprintf("ability.Resource(%s)", p.Name) }

// Build implements ecs.Plugin. It brings Plugin with it.
func (p Resource) Build(app *ecs.App) error {
	app.Include(Plugin{})
	r := ecs.Resource[registry](app)
	r.reserves = systems.Predicted[reserves](app)
	s := &source{p.ID(), p.Name, systems.Config(app, p, (*Resource).complete)}
	systems.Provide(app, s)
	if twin := r.resources[s.id]; twin != nil {
		return fmt.Errorf("resources %q and %q have the same ID: rename one", twin.name, s.name)
	}
	if r.resources == nil {
		r.resources = map[ID]*source{}
	}
	r.resources[s.id] = s
	return valid.Range("the number of resources", len(r.resources), 1, maxResources)
}

// complete fills in the defaults, and reports a bad value.
func (p *Resource) complete() error {
	if p.Name == "" || p.ID() == staminaID {
		return fmt.Errorf("a resource cannot be named %q", p.Name)
	}
	p.Max = cmp.Or(p.Max, 100)
	return cmp.Or(
		valid.Range("Max", p.Max, 0, largest),
		valid.Default("StartShare", &p.StartShare, 1, 0, 1),
		valid.Range("Regain", p.Regain, -largest, largest),
	)
}

// Amount returns how much of the resource a character has, and the most that it can hold. Both are zero
// for a character that lacks the resource, and for a proxy.
func (p Resource) Amount(app *ecs.App, e ecs.Entity) (amount, most float64) {
	return amountFor(app, e, p.ID())
}

func amountFor(app *ecs.App, e ecs.Entity, id ID) (amount, most float64) {
	s := ecs.Resource[registry](app).resources[id]
	if !isSimulated(app, e) || !slices.Contains(systems.ProvidedTo[*source](app, e), s) {
		return 0, 0
	}
	own := s.config.For(e)
	return ecs.Get[reserves](app, e).amount(id, own), own.Max
}

// gain is the effect of Resource.Add.
type gain struct {
	Resource ID
	Amount   float64
}

// Add has the server add to a character's resource, or take from it if the amount is negative.
// The result stops at zero and at Max.
func (p Resource) Add(app *ecs.App, e ecs.Entity, amount float64, delivery systems.Delivery) error {
	return systems.Apply(app, e, gain{p.ID(), amount}, delivery.After(func(app *ecs.App, e ecs.Entity) error {
		if _, most := p.Amount(app, e); most == 0 {
			return errors.New("the character lacks resource " + p.Name)
		}
		return nil
	}))
}

// source returns a resource of the move's character, or nil.
func (u user) source(id ID) *source {
	for _, s := range systems.Provided[*source](u.m) {
		if s.id == id {
			return s
		}
	}
	return nil
}

// amount returns how much the character has of a resource or of stamina.
func (u user) amount(id ID) float64 {
	if state := u.stamina.Of(u.m); id == staminaID && state != nil {
		return state.Value
	}
	if s := u.source(id); s != nil {
		return u.reserves.Of(u.m).amount(id, s.config.Of(u.m))
	}
	return 0
}

func (u user) add(id ID, amount float64) {
	if s := u.source(id); s != nil && !math.IsNaN(amount) {
		u.reserves.Of(u.m).add(id, s.config.Of(u.m), amount)
	}
}

// regain runs the character's resources for a time.
func (u user) regain(span time.Duration) {
	if len(u.resources) == 0 {
		return
	}
	for _, s := range systems.Provided[*source](u.m) {
		own := s.config.Of(u.m)
		u.reserves.Of(u.m).add(s.id, own, exact.Mul(own.Regain, span.Seconds()))
	}
}

// untilAffordable returns the time until a held key or a waiting press has enough of a resource that it lacks, up to a limit.
func (u user) untilAffordable(span time.Duration) time.Duration {
	if len(u.resources) == 0 {
		return span
	}
	consider := func(d *definition) {
		for _, p := range d.config.Of(u.m).cost {
			s := u.source(p.resource)
			if s == nil {
				continue
			}
			own, short := s.config.Of(u.m), p.amount-u.amount(p.resource)
			if short > rounding && p.amount <= own.Max && short < exact.Mul(own.Regain, span.Seconds()) {
				span = min(span, time.Duration(math.Ceil(short/own.Regain*float64(time.Second))))
			}
		}
	}
	u.eachKey(u.m, true, consider)
	if u.w.Buffered != 0 {
		consider(u.abilities[u.w.Buffered])
	}
	return span
}

// rounding keeps three costs of 0.1 within an amount of 0.3.
const rounding = 1e-9

func affords(prices []price, amount func(ID) float64) bool {
	return !slices.ContainsFunc(prices, func(p price) bool { return amount(p.resource)+rounding < p.amount })
}

func (u user) pay(prices []price) {
	for _, p := range prices {
		if p.resource == staminaID {
			u.pool.Spend(u.m, min(p.amount, u.amount(staminaID)))
		} else {
			u.add(p.resource, -p.amount)
		}
	}
}
