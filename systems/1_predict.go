package systems

import (
	"errors"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// predictStage is a stage of making one move. No game system runs between them,
// so none sees a character that combining has half rewound.
type predictStage string

const (
	inputStage   predictStage = "input"
	combineStage predictStage = "combine"
	moveStage    predictStage = "move"
	sealStage    predictStage = "seal"
)

// stageFunc is given the move's duration.
type stageFunc func(duration time.Duration)

func (c *Client) addPredictStages(app *ecs.App) error {
	c.stages = ecs.NewSchedule[predictStage, stageFunc](app, "predict", inputStage, combineStage, moveStage, sealStage)
	return errors.Join(
		c.stages.Add(inputStage, "client.input", func(duration time.Duration) { c.owner.TakeInput(duration) }),
		c.stages.Add(combineStage, "client.combine", c.combine),
		c.stages.Add(moveStage, "client.move", func(time.Duration) { c.owner.Run() }),
		c.stages.Add(sealStage, "client.seal", func(time.Duration) { c.owner.Seal() }),
	)
}

// predict turns the frame into moves, and runs them at once.
func (c *Client) predict(dt time.Duration) error {
	if !c.hasCharacter() {
		return nil
	}
	store := c.core.store
	store.Lock()
	defer store.Unlock()
	snapshot := c.proxies.Time() + c.proxies.Delay()
	for left := c.owner.TakeTime(dt, c.sender.Throttled(), snapshot, c.link.Stats.RTT); left > 0; left -= wire.MaxMove {
		for _, stage := range c.stages.Ordered() {
			stage(min(left, wire.MaxMove))
		}
	}
	if ejected := &c.owner.Ejected; *ejected != (mgl64.Vec3{}) {
		c.proxies.Smoother.HideJump(store.Shown(c.owner.Entity), exact.Scale(*ejected, -1), 0)
		*ejected = mgl64.Vec3{}
	}
	c.deliverOwnEvents()
	c.faults = errors.Join(c.faults, store.Runner.TakeFault())
	return nil
}
