package mover

import (
	"reflect"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Side is where a hook runs. It is the one phase of a hook's schedule.
type Side string

// The sides.
const (
	OnServer Side = "server"
	OnOwner  Side = "owner"
	OnViewer Side = "viewer"
)

// Step is one named part of a move. M is the type that plugins know a move by.
type Step[M any] struct {
	Name string
	// Run is what the move calls.
	Run func(*M)
	// Source is the plugin's own function, which Run may wrap. Plugin and File
	// say where it was added, for reports.
	Source       func(*M)
	Plugin, File string
}

// PayloadFunc runs an effect, or fills a response.
type PayloadFunc[M any] struct {
	Of  *catalog.Payload
	Run func(m *M, payload *wire.Payload)
}

// Program is the plugins' code that runs on a character.
type Program[M any] struct {
	Catalog *catalog.Catalog

	Steps       *ecs.Schedule[Phase, *Step[M]]
	Claim       *ecs.Schedule[Side, func(m *M, position mgl64.Vec3, now time.Duration)]
	Check       *ecs.Schedule[Side, func(m *M, position mgl64.Vec3, now time.Duration) bool]
	Correction  *ecs.Schedule[Side, func(m *M)]
	AfterReplay *ecs.Schedule[Side, func(m *M, before mgl64.Vec3)]
	// Added are the steps in the order that they were added.
	Added []*Step[M]
	// These are by the catalog's index, once frozen. Run is nil where no plugin of this program has the type.
	Effects, Responses []PayloadFunc[M]

	entries  []entry[M]
	modes    []string
	provided map[reflect.Type]any
}

// Phase is systems.Phase.
type Phase string

// Start makes the program's schedules, with the phases of a move.
func (p *Program[M]) Start(app *ecs.App, phases ...Phase) {
	p.provided = map[reflect.Type]any{}
	p.Steps = ecs.NewSchedule[Phase, *Step[M]](app, "move", phases...)
	p.Claim = ecs.NewSchedule[Side, func(*M, mgl64.Vec3, time.Duration)](app, "on claim", OnServer)
	p.Check = ecs.NewSchedule[Side, func(*M, mgl64.Vec3, time.Duration) bool](app, "on check", OnServer)
	p.Correction = ecs.NewSchedule[Side, func(*M)](app, "on correction", OnOwner)
	p.AfterReplay = ecs.NewSchedule[Side, func(*M, mgl64.Vec3)](app, "after replay", OnOwner)
}

// Freeze follows the catalog's.
func (p *Program[M]) Freeze() {
	p.Effects = byIndex(p.Effects, len(p.Catalog.Effects))
	p.Responses = byIndex(p.Responses, len(p.Catalog.Responses))
}

func byIndex[M any](list []PayloadFunc[M], types int) []PayloadFunc[M] {
	indexed := make([]PayloadFunc[M], types)
	for _, f := range list {
		indexed[f.Of.Index] = f
	}
	return indexed
}

// HasCodeOf reports whether a plugin has added a step or an effect.
func (p *Program[M]) HasCodeOf(plugin string) bool {
	return slices.ContainsFunc(p.entries, func(e entry[M]) bool { return e.plugin == plugin && (e.key.what == "step" || e.key.what == "effect") })
}

// ListRules shows in an app's schedule the functions that plugins have given for
// one of their types.
func ListRules(app *ecs.App, c *catalog.Catalog) {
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
	listNames(app, "combine when", OnOwner, combine)
	listNames(app, "delay when", OnOwner, delay)
	listNames(app, "response", OnServer, respond)
	listNames(app, "blend", OnViewer, blend)
}

func listNames(app *ecs.App, title string, side Side, names []string) {
	schedule := ecs.NewSchedule[Side, struct{}](app, title, side)
	// Types of two packages can print alike.
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		_ = schedule.Add(side, name, struct{}{})
	}
}

// ClaimHooks returns Claim, for AddHook.
func (p *Program[M]) ClaimHooks() *ecs.Schedule[Side, func(*M, mgl64.Vec3, time.Duration)] {
	return p.Claim
}

// CheckHooks returns Check, for AddHook.
func (p *Program[M]) CheckHooks() *ecs.Schedule[Side, func(*M, mgl64.Vec3, time.Duration) bool] {
	return p.Check
}

// CorrectionHooks returns Correction, for AddHook.
func (p *Program[M]) CorrectionHooks() *ecs.Schedule[Side, func(*M)] { return p.Correction }

// AfterReplayHooks returns AfterReplay, for AddHook.
func (p *Program[M]) AfterReplayHooks() *ecs.Schedule[Side, func(*M, mgl64.Vec3)] {
	return p.AfterReplay
}
