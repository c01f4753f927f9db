package harness

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
)

// untilLimit is the simulated time after which Test.Until fails.
const untilLimit = 5 * time.Second

// TB is the part of testing.TB that a Test needs.
type TB interface {
	Helper()
	Fatal(args ...any)
}

// Test is a Match with short forms that fail a test in place of returning an error.
// A game's own rig can embed it.
type Test struct {
	*Match
	t TB
}

// Start is New for a test.
func Start(t TB, config Config) *Test {
	t.Helper()
	match, err := New(config)
	test := &Test{match, t}
	test.check(err)
	return test
}

// Play is Match.Run.
func (t *Test) Play(d time.Duration) {
	t.t.Helper()
	t.check(t.Run(d))
}

// Until is Match.RunUntil, with a limit of 5 s.
func (t *Test) Until(done func() bool) {
	t.t.Helper()
	t.check(t.RunUntil(untilLimit, done))
}

// Enter is Match.Join.
func (t *Test) Enter(config PlayerConfig) *Player {
	t.t.Helper()
	player, err := t.Join(config)
	t.check(err)
	return player
}

// Spawn makes a character that the server controls, facing yaw 0.
func (t *Test) Spawn(position mgl64.Vec3) ecs.Entity {
	t.t.Helper()
	e, err := t.Server.Spawn(position, 0)
	t.check(err)
	return e
}

func (t *Test) check(err error) {
	if err != nil {
		t.t.Helper()
		t.t.Fatal(err)
	}
}
