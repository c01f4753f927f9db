package ecs_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
)

func TestRightAfterLetsInOnlyWhatIsOrderedBetween(t *testing.T) {
	type orders = map[string][]ecs.Order
	after, before, rightAfter := ecs.After, ecs.Before, ecs.RightAfter
	for want, systems := range map[string]orders{
		"a z b":   {"a": nil, "b": nil, "z": {rightAfter("a")}},
		"m z a":   {"m": nil, "a": {after("m")}, "z": {rightAfter("m")}},
		"a m z":   {"m": nil, "a": nil, "z": {rightAfter("m")}},
		"m y z":   {"m": nil, "y": {after("m"), before("z")}, "z": {rightAfter("m")}},
		"m y z a": {"m": nil, "a": {after("m")}, "y": {rightAfter("m")}, "z": {rightAfter("y")}},
		"m x y a": {"m": nil, "a": {after("m")}, "x": {rightAfter("m")}, "y": {rightAfter("m")}},
		"a z":     {"a": nil, "z": {rightAfter("absent").IfPresent()}},
	} {
		var log []string
		var plugins []ecs.Plugin
		for name, order := range systems {
			plugins = append(plugins, system(&log, ecs.Logic, name, order...))
		}
		app, err := ecs.New(plugins...)
		require.NoError(t, err)
		require.NoError(t, app.Update(time.Second))
		assert.Equal(t, want, strings.Join(log, " "))
	}
}

func TestRightAfterKeepsToItsPhase(t *testing.T) {
	var log []string
	app, err := ecs.New(
		system(&log, ecs.Logic, "a"),
		system(&log, ecs.Logic, "b"),
		system(&log, ecs.Send, "c"),
		system(&log, ecs.Send, "z", ecs.RightAfter("a")),
	)
	require.NoError(t, err)
	require.NoError(t, app.Update(time.Second))
	assert.Equal(t, []string{"a", "b", "z", "c"}, log)
}

func TestRightAfterAMissingSystemIsAnError(t *testing.T) {
	_, err := ecs.New(system(nil, ecs.Logic, "a", ecs.RightAfter("absent")))
	assert.ErrorContains(t, err, `"a" is ordered against "absent", which is missing`)
}

func TestOnlyWhatARightAfterWaitsForComesBetween(t *testing.T) {
	var log []string
	app, err := ecs.New(
		system(&log, ecs.Logic, "move"),
		system(&log, ecs.Logic, "verify", ecs.RightAfter("move")),
		system(&log, ecs.Logic, "a", ecs.After("move")),
		system(&log, ecs.Logic, "z", ecs.After("move"), ecs.Before("verify")),
	)
	require.NoError(t, err)
	require.NoError(t, app.Update(0))
	assert.Equal(t, []string{"move", "z", "verify", "a"}, log)
}
