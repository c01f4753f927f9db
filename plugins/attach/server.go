package attach

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// maxChain is how many characters can ride each other in a row.
const maxChain = 8

type (
	mount struct {
		Carrier components.NetID
		Seat    mgl64.Vec3
	}
	dismount struct{}
)

// Mount has the server seat one character on another. With systems.Acknowledged it costs no
// correction. A rider that cannot reach its carrier within 0.75 s is teleported there.
func Mount(app *ecs.App, rider, carrier ecs.Entity, seat mgl64.Vec3, delivery systems.Delivery) error {
	if err := checkMount(app, rider, carrier, seat); err != nil {
		return fmt.Errorf("mounting: %w", err)
	}
	return systems.Apply(app, rider, mount{systems.IDOf(app, carrier), seat}, delivery)
}

func checkMount(app *ecs.App, rider, carrier ecs.Entity, seat mgl64.Vec3) error {
	if ecs.Get[components.Movement](app, carrier) == nil {
		return fmt.Errorf("the carrier, entity %d, is not a character", carrier.ID())
	}
	if !(exact.Len(seat) <= MaxSeat) {
		return fmt.Errorf("the seat is %v, want it within %d m", seat, MaxSeat)
	}
	for range maxChain {
		if carrier == rider {
			return errors.New("the character would carry itself")
		}
		var rides bool
		if carrier, _, rides = CarrierOf(app, carrier); !rides {
			return nil
		}
	}
	return fmt.Errorf("over %d characters would ride each other in a row", maxChain)
}

// Dismount has the server end a character's ride, if it has one.
func Dismount(app *ecs.App, rider ecs.Entity, delivery systems.Delivery) error {
	return systems.Apply(app, rider, dismount{}, delivery)
}

// CarrierOf returns a rider's carrier and seat, in any app that has both characters.
func CarrierOf(app *ecs.App, rider ecs.Entity) (carrier ecs.Entity, seat mgl64.Vec3, rides bool) {
	if !ecs.Resource[rules](app).built {
		return carrier, seat, false
	}
	s := ecs.Get[State](app, rider)
	if s == nil || s.Carrier == 0 {
		return carrier, seat, false
	}
	carrier, rides = systems.Find(app, s.Carrier)
	return carrier, s.Seat, rides && ecs.Get[components.Shown](app, carrier) != nil
}
