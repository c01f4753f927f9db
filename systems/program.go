package systems

import (
	"reflect"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
	"github.com/surefoot-go/surefoot/internal/state/kinds"
)

// side is where a hook runs. It is the one phase of a hook's schedule.
type side string

const (
	onServer side = "server"
	onOwner  side = "owner"
	onViewer side = "viewer"
)

// owned is something that a plugin has added. Only the kinds that have the plugin get it.
type owned[T any] struct {
	plugin string
	value  T
}

func ownedBy[T any](app *ecs.App, value T) owned[T] {
	_, plugin := app.Building()
	return owned[T]{plugin, value}
}

// filter returns the values whose plugins a kind has, in order.
func filter[T any](list []owned[T], kind *kinds.Kind) (kept []T) {
	for _, item := range list {
		if kind.Has(item.plugin) {
			kept = append(kept, item.value)
		}
	}
	return kept
}

type step struct {
	run   Step
	about *mover.Step
}

// payloadFunc runs an effect, or fills a response.
type payloadFunc struct {
	of  *catalog.Payload
	run func(m *Move, payload *wire.Payload)
}

// code is all that an app's plugins have added to characters' moves.
type code struct {
	steps       *ecs.Schedule[Phase, owned[step]]
	claim       *ecs.Schedule[side, owned[func(*Move, Claim)]]
	check       *ecs.Schedule[side, owned[func(*Move, Claim) bool]]
	correction  *ecs.Schedule[side, owned[func(*Move)]]
	afterReplay *ecs.Schedule[side, owned[func(*Move, Replay)]]

	effects, responses []owned[payloadFunc]
	// provided are functions that each add one value to a program.
	provided []owned[func(*program)]
}

func newCode(app *ecs.App) code {
	return code{
		steps:       ecs.NewSchedule[Phase, owned[step]](app, "move", Steer, Prepare, Abilities, Adjust, Motion, Finish),
		claim:       ecs.NewSchedule[side, owned[func(*Move, Claim)]](app, "on claim", onServer),
		check:       ecs.NewSchedule[side, owned[func(*Move, Claim) bool]](app, "on check", onServer),
		correction:  ecs.NewSchedule[side, owned[func(*Move)]](app, "on correction", onOwner),
		afterReplay: ecs.NewSchedule[side, owned[func(*Move, Replay)]](app, "after replay", onOwner),
	}
}

// program is the part of the code that one kind of character runs.
type program struct {
	kind        *kinds.Kind
	steps       []step
	claim       []func(*Move, Claim)
	check       []func(*Move, Claim) bool
	correction  []func(*Move)
	afterReplay []func(*Move, Replay)
	// These are by the catalog's index. An entry is nil if the kind lacks its plugin.
	effects, responses []func(*Move, *wire.Payload)
	// provided has a []T for each type T.
	provided map[reflect.Type]any
}

// programsFor returns the program of each kind.
func (c *code) programsFor(list []*kinds.Kind) (programs []*program, err error) {
	for _, schedule := range []interface{ Sort() error }{c.steps, c.claim, c.check, c.correction, c.afterReplay} {
		if err := schedule.Sort(); err != nil {
			return nil, err
		}
	}
	for _, kind := range list {
		p := &program{
			kind:        kind,
			steps:       filter(c.steps.Ordered(), kind),
			claim:       filter(c.claim.Ordered(), kind),
			check:       filter(c.check.Ordered(), kind),
			correction:  filter(c.correction.Ordered(), kind),
			afterReplay: filter(c.afterReplay.Ordered(), kind),
			effects:     byIndex(filter(c.effects, kind), len(kind.Catalog.Effects)),
			responses:   byIndex(filter(c.responses, kind), len(kind.Catalog.Responses)),
			provided:    map[reflect.Type]any{},
		}
		for _, provide := range filter(c.provided, kind) {
			provide(p)
		}
		programs = append(programs, p)
	}
	return programs, nil
}

func byIndex(list []payloadFunc, types int) []func(*Move, *wire.Payload) {
	indexed := make([]func(*Move, *wire.Payload), types)
	for _, f := range list {
		indexed[f.of.Index] = f.run
	}
	return indexed
}

// listRules shows in app.Schedule the functions that plugins have given for their types.
func listRules(app *ecs.App, c *catalog.Catalog) {
	var combine, delay, respond, blend []string
	for _, input := range c.Inputs {
		if input.MayCombine != nil {
			combine = append(combine, input.Layout.Name)
		}
	}
	for _, state := range c.States {
		if state.MayWait != nil {
			delay = append(delay, state.Layout.Name)
		}
		if state.HasBlend() {
			blend = append(blend, state.Layout.Name)
		}
	}
	for _, response := range c.Responses {
		respond = append(respond, response.Layout.Name)
	}
	for _, group := range c.Replicated {
		if group.HasBlend() {
			blend = append(blend, group.Layout.Name)
		}
	}
	listNames(app, "combine when", onOwner, combine)
	listNames(app, "delay when", onOwner, delay)
	listNames(app, "response", onServer, respond)
	listNames(app, "blend", onViewer, blend)
}

func listNames(app *ecs.App, title string, where side, names []string) {
	schedule := ecs.NewSchedule[side, struct{}](app, title, where)
	// Types of two packages can print alike.
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		_ = schedule.Add(where, name, struct{}{})
	}
}

// plugins runs the program of the character that a move's runner is bound to. It implements
// mover.Plugins, authority.Hooks and predict.Hooks, which keeps their methods off Move.
type plugins struct{ *Move }

func (p plugins) Begin() { p.begin() }

func (p plugins) RunSteps() {
	if watch := p.runner.Watch; watch != nil {
		for _, step := range p.program.steps {
			watch(step.about, func() { step.run(p.Move) })
		}
		return
	}
	for _, step := range p.program.steps {
		step.run(p.Move)
	}
}

func (p plugins) RunEffect(effect *wire.Payload) {
	if run := p.program.effects[effect.Type]; run != nil {
		run(p.Move, effect)
	}
}

// current returns the program of the runner's character, between its moves too.
func (p plugins) current() *program { return p.core.programs[p.runner.Catalog.Kind] }

// between runs plugins' code at an instant between two moves.
func (p plugins) between(run func(m *Move)) {
	p.runner.BeginInstant()
	run(p.Move)
	p.runner.End()
}

func (p plugins) Wanted(kind int) (claims, checks bool) {
	program := p.core.programs[kind]
	return len(program.claim) > 0, len(program.check) > 0
}

func (p plugins) Claim(position mgl64.Vec3, now time.Duration) {
	for _, hook := range p.current().claim {
		p.between(func(m *Move) { hook(m, Claim{position, now}) })
	}
}

func (p plugins) Wrong(position mgl64.Vec3, now time.Duration) (wrong bool) {
	for _, hook := range p.current().check {
		p.between(func(m *Move) { wrong = hook(m, Claim{position, now}) || wrong })
	}
	return wrong
}

func (p plugins) Respond(responses []wire.Payload) []wire.Payload {
	for _, fill := range p.current().responses {
		if fill != nil {
			responses = append(responses, wire.Payload{})
			p.between(func(m *Move) { fill(m, &responses[len(responses)-1]) })
		}
	}
	return responses
}

func (p plugins) Corrected(responses []wire.Payload) {
	for _, response := range responses {
		p.responses[response.Type] = response
	}
	for _, hook := range p.current().correction {
		p.between(hook)
	}
}

func (p plugins) Replayed(before mgl64.Vec3) {
	for _, hook := range p.current().afterReplay {
		p.between(func(m *Move) { hook(m, Replay{before}) })
	}
}
