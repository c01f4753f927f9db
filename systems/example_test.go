package systems_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/systems"
)

const frame = time.Second / 60

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// connect builds a server and a client, 100 ms apart, and returns a function
// that plays both for a second.
func connect(server *systems.Server, client *systems.Client, plugins ...ecs.Plugin) (serverApp, clientApp *ecs.App, play func()) {
	network := simlink.New(1)
	link, err := network.Dial(simlink.Conditions{RTT: 100 * time.Millisecond})
	check(err)
	server.Listener, client.Conn = network, link
	serverApp, err = ecs.New(append([]ecs.Plugin{server}, plugins...)...)
	check(err)
	clientApp, err = ecs.New(append([]ecs.Plugin{client}, plugins...)...)
	check(err)
	return serverApp, clientApp, func() {
		for range 60 {
			network.Advance(frame)
			check(serverApp.Update(frame))
			check(clientApp.Update(frame))
		}
	}
}

// The owner moves at once, and the server follows half a round trip later.
func Example() {
	server, client := &systems.Server{}, &systems.Client{}
	serverApp, clientApp, play := connect(server, client)
	play()

	me, _ := client.Character()
	ecs.Get[components.Input](clientApp, me).Stick = mgl64.Vec2{1, 0}
	play()

	there, _ := server.Character(client.Stats().Client)
	fmt.Printf("owner at %.1f m, server at %.1f m, %d corrections\n",
		ecs.Get[components.Shown](clientApp, me).Position.X(),
		ecs.Get[components.Shown](serverApp, there).Position.X(), client.Stats().Corrections)
	// Output: owner at 4.2 m, server at 3.9 m, 0 corrections
}

type (
	// JetInput is what the player asks for.
	JetInput struct{ Burn bool }
	// JetState is saved, restored, compared and corrected for the plugin.
	JetState struct {
		Fuel    time.Duration
		Burning bool `net:"proxy"` // other players see the flame
	}
	// RanDry is an event, and Refuel an effect.
	RanDry struct{}
	Refuel struct{ Fuel time.Duration }
	// Jetpack is a plugin. Its fields are compared in the handshake.
	Jetpack struct{ Thrust float64 }
)

func (p Jetpack) Build(app *ecs.App) error {
	config := systems.Config(app, p, nil)
	input := systems.Input[JetInput](app)
	state := systems.Predicted[JetState](app).Default(JetState{Fuel: time.Second / 2})
	ranDry := systems.Event[RanDry](app)
	if err := systems.Effect(app, func(m *systems.Move, e Refuel) { state.Of(m).Fuel += e.Fuel }); err != nil {
		return err
	}
	return systems.OnMove(app, systems.Abilities, "jetpack", func(m *systems.Move) {
		s := state.Of(m)
		if s.Burning = input.Of(m).Burn && s.Fuel > 0; !s.Burning {
			return
		}
		burn := min(s.Fuel, m.Delta)
		m.Launch(m.State.Velocity.Add(mgl64.Vec3{0, float64(config.Of(m).Thrust * burn.Seconds()), 0}))
		if s.Fuel -= burn; s.Fuel == 0 {
			ranDry.Emit(m, RanDry{})
		}
	})
}

// A whole predicted ability, with input, state, an event and an effect.
func ExampleOnMove() {
	server, client := &systems.Server{}, &systems.Client{}
	serverApp, clientApp, play := connect(server, client, Jetpack{Thrust: 20})
	ecs.On(clientApp, func(ecs.Entity, RanDry) { fmt.Println("ran dry") })
	play()

	me, _ := client.Character()
	ecs.Get[JetInput](clientApp, me).Burn = true
	play()
	there, _ := server.Character(client.Stats().Client)
	check(systems.Apply(serverApp, there, Refuel{time.Second / 2}, systems.Acknowledged()))
	play()
	fmt.Println(client.Stats().Corrections, "corrections")
	// Output:
	// ran dry
	// ran dry
	// 0 corrections
}

type (
	// Chest is replicated, on an entity that is no character.
	Chest struct {
		At   mgl64.Vec3 `net:"position,step=0.01"`
		Open bool
	}
	// Unlock is a message.
	Unlock struct {
		Chest    components.NetID
		Password string
	}
)

func chests(app *ecs.App) error {
	systems.Replicated[Chest](app)
	ecs.On(app, func(_ ecs.Entity, r systems.Received[Unlock]) {
		e, _ := systems.Find(app, r.Message.Chest)
		if chest := ecs.Get[Chest](app, e); chest != nil && r.Message.Password == "sesame" {
			chest.Open = true
		}
	})
	return systems.Message[Unlock](app, systems.Reliable)
}

// The game's own data: a replicated component, and a message that refers to its entity.
func ExampleReplicated() {
	client := &systems.Client{}
	serverApp, clientApp, play := connect(&systems.Server{}, client, ecs.Func("chests", chests))
	ecs.Set(serverApp, serverApp.World().NewEntity(), Chest{At: mgl64.Vec3{3, 0, 4}})
	play()

	ecs.Each(clientApp, func(e ecs.Entity, _ *Chest) {
		check(systems.SendToServer(client, Unlock{systems.IDOf(clientApp, e), "sesame"}))
	})
	play()
	ecs.Each(clientApp, func(_ ecs.Entity, chest *Chest) { fmt.Println(*chest) })
	// Output: {[3 0 4] true}
}

// With no Listener, a server is a single-player game.
func ExampleServer_offline() {
	server := &systems.Server{}
	app, err := ecs.New(server)
	check(err)
	hero, err := server.Spawn(mgl64.Vec3{}, 0)
	check(err)
	ecs.On(app, func(_ ecs.Entity, landed systems.Landed) { fmt.Printf("landed at %.1f m/s\n", landed.Speed) })

	ecs.Get[components.Input](app, hero).Jump = true
	for range 60 {
		check(app.Update(frame))
	}
	// Output: landed at 4.2 m/s
}
