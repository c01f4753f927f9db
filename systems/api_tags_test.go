package systems_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

type (
	pressed struct {
		Fire bool `net:"press"`
	}
	shared struct {
		Lit bool `net:"discrete, proxy"`
	}
)

func TestADeclarationThatCannotDoWhatItSaysIsRefused(t *testing.T) {
	type stamped struct{ At time.Time }
	for want, declare := range map[string]func(*ecs.App){
		"pressed.Fire is tagged press, which does nothing in predicted":    func(a *ecs.App) { systems.Predicted[pressed](a) },
		"pressed.Fire is tagged press, which does nothing in a replicated": func(a *ecs.App) { systems.Replicated[pressed](a) },
		"shared.Lit is tagged proxy, which does nothing in an input":       func(a *ecs.App) { systems.Input[shared](a) },
		"shared.Lit is tagged proxy, which does nothing in an event":       func(a *ecs.App) { systems.Event[shared](a) },
		"stamped.At is a time.Time":                                        func(a *ecs.App) { systems.Predicted[stamped](a) },
		"belt is both input and state": func(a *ecs.App) {
			systems.Input[belt](a)
			systems.Predicted[belt](a)
		},
	} {
		_, err := ecs.New(declares(declare), &systems.Server{})
		assert.ErrorContains(t, err, want)
	}
}

func TestAStructInsideAnotherKeepsTheTagsOfItsOtherUse(t *testing.T) {
	type (
		remembered struct{ Last pressed }
		told       struct{ Now shared }
	)
	_, err := ecs.New(&systems.Server{}, declares(func(a *ecs.App) {
		systems.Predicted[remembered](a)
		systems.Event[told](a)
	}))
	assert.NoError(t, err)
}
