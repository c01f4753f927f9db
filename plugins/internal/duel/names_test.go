package duel_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
)

type arrow struct{ Damage uint8 }

func TestExportedNamesKeepTheirTextAndAreScheduled(t *testing.T) {
	arrows := ecs.Func("arrows", func(app *ecs.App) error {
		lagcomp.Projectiles(app, func(*lagcomp.Flight[arrow]) bool { return false })
		return nil
	})
	ruled := modifier.Boost
	ruled.Allow = func(*ecs.App, ecs.Entity) int { return 1 }
	d := duel.New(t, duel.Lag(60, 0), arrows, ruled,
		clientauth.Plugin{}, forced.Plugin{}, gait.Plugin{}, ladder.Plugin{},
		sprint.Plugin{}, stamina.Plugin{}, stance.Plugin{}, turninplace.Plugin{})
	scheduled := strings.Fields(d.App.Schedule() + d.Owner.App.Schedule())

	for text, name := range map[string]string{
		"clientauth":                   clientauth.HookName,
		"clientauth.expire":            clientauth.ExpireSystem,
		"forced":                       forced.StepName,
		"gait":                         gait.StepName,
		"ladder.catch":                 ladder.CatchStep,
		"ladder.grab":                  ladder.GrabStep,
		"lagcomp.fly(duel_test.arrow)": lagcomp.FlySystem[arrow](),
		"lagcomp.note":                 lagcomp.NoteSystem,
		"lagcomp.remember":             lagcomp.RememberSystem,
		"mode.ladder":                  ladder.ClimbStep,
		"modifier":                     modifier.StepName,
		"modifier.allow":               modifier.AllowSystem,
		"modifier.ask":                 modifier.AskStep,
		"modifier.restrict":            modifier.RestrictStep,
		"sprint":                       sprint.StepName,
		"sprint.stamina":               stamina.SprintStep,
		"stamina":                      stamina.StepName,
		"stance":                       stance.StepName,
		"turninplace":                  turninplace.StepName,
		"turninplace.proxies":          turninplace.ProxySystem,
	} {
		assert.Equal(t, text, name)
		assert.Contains(t, scheduled, name)
	}
}
