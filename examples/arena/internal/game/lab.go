package game

import (
	"errors"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/debugdraw"
	"github.com/surefoot-go/surefoot/systems"
)

// Delivery is how the effects on a character reach its owner.
type Delivery uint8

// The deliveries.
const (
	// Acknowledged effects run in the owner's next move, with no correction.
	Acknowledged Delivery = iota
	// Immediate effects run at once, and pull the owner back.
	Immediate
	// Authority is Immediate, but the server takes the owner's position for a moment.
	Authority
	// DeliveryCount is the number of deliveries.
	DeliveryCount = iota
)

func (d Delivery) String() string {
	if d >= DeliveryCount {
		return fmt.Sprintf("delivery %d", uint8(d))
	}
	return [...]string{Acknowledged: "acknowledged", Immediate: "immediate", Authority: "authority"}[d]
}

// LabSettings is a visitor's message that sets up its own character. The server
// takes up the newest, at most ten times a second, and answers with LabStatus.
type LabSettings struct {
	Delivery Delivery
	// Peaceful makes bots leave the character alone.
	Peaceful bool
}

// SnareMe is a visitor's message that asks for a heavy snare on its own
// character. The server grants one in each SnareEvery.
type SnareMe struct{}

// SnareEvery is the least time between a visitor's snares.
const SnareEvery = time.Second

// LabStatus is the server's message to each client as it joins, and whenever
// its settings are taken up.
type LabStatus struct {
	// On is false where the server ignores the lab's messages and sends no ghost.
	On       bool
	Settings LabSettings
	// EffectWait is the server's systems.Limits.EffectWait.
	EffectWait time.Duration
}

func buildLab(app *ecs.App) error {
	app.Include(debugdraw.Plugin{Chosen: true})
	return errors.Join(
		systems.Message[LabSettings](app, systems.Reliable),
		systems.Message[SnareMe](app, systems.Reliable),
		systems.Message[LabStatus](app, systems.Reliable),
	)
}
