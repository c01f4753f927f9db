package systems_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

// BenchmarkFrameWith100Proxies reports a client's whole frame among characters
// that change keys and mouse about twice a second, over an ordinary link.
func BenchmarkFrameWith100Proxies(b *testing.B) {
	const frame = time.Second / 60
	newApp := func(role ecs.Plugin) *ecs.App {
		app, err := ecs.New(sprint.Plugin{}, modifier.Plugin{}, turninplace.Plugin{}, clientauth.Plugin{}, role)
		require.NoError(b, err)
		return app
	}
	network, random := simlink.New(1), rand.New(rand.NewPCG(1, 1))
	link, err := network.Dial(simlink.Conditions{RTT: 90 * time.Millisecond, Jitter: 15 * time.Millisecond, Loss: 0.02})
	require.NoError(b, err)
	server := &systems.Server{Listener: network}
	host, client := newApp(server), newApp(&systems.Client{Conn: link})
	type player struct {
		entity     ecs.Entity
		pace, turn float64
	}
	players := make([]player, 100)
	for i := range players {
		players[i].entity, err = server.Spawn(mgl64.Vec3{float64(i)}, 0)
		require.NoError(b, err)
	}
	step := func() time.Duration {
		for i := range players {
			p, input := &players[i], ecs.Get[components.Input](host, players[i].entity)
			if random.IntN(36) == 0 {
				p.pace, p.turn = float64(min(random.IntN(5), 1)), float64(random.IntN(2))*random.NormFloat64()*1.5
				input.Jump = random.IntN(8) == 0
			}
			input.Yaw = exact.WrapAngle(input.Yaw + p.turn)
			input.Pitch = input.Yaw / 10
			wish := exact.RotateY(mgl64.Vec3{0, 0, -p.pace}, input.Yaw)
			input.Stick = mgl64.Vec2{wish[0], wish[2]}
		}
		network.Advance(frame)
		require.NoError(b, host.Update(frame))
		start := time.Now()
		err := client.Update(frame)
		took := time.Since(start)
		require.NoError(b, err)
		return took
	}
	for range 240 {
		step()
	}
	var total time.Duration
	for b.Loop() {
		total += step()
	}
	b.ReportMetric(float64(total)/float64(b.N), "ns/op")
}
