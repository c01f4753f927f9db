package sim

import (
	"os"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net/simlink"
)

func readStored(t *testing.T, path string) *scenario {
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	s, err := readScenario(file)
	require.NoError(t, err)
	return s
}

// The file has every key that v0.1.0 knew, and must never be edited.
func TestAVersion1ScenarioPlaysWhole(t *testing.T) {
	const path, ms = "testdata/version1.json", time.Millisecond
	assert.Equal(t, &scenario{
		seconds: 9, fps: 50, level: "version1.obj", link: simlink.Conditions{RTT: 80 * ms, Jitter: 10 * ms, Loss: 0.02},
		seed: 3, combining: true, sprintKick: 1, stamina: true,
		platforms: []platform{{size: mgl64.Vec3{2, 0.5, 2}, from: mgl64.Vec3{20, 1, 20}, to: mgl64.Vec3{25, 2, 20}, period: 4 * time.Second, spin: 10}},
		steps: []step{
			{number: 1, move: &mgl64.Vec2{0, -1}, sprint: new(uint8(1))},
			{number: 2, at: 0.5, jump: true, look: new(10.0), lookRate: new(5.0)},
			{number: 3, at: 1.5, dash: true, setStamina: new(50.0)},
			{number: 4, at: 2, stance: "crouch", effect: "snare", lasts: 500 * ms, delivery: "acknowledged"},
			{number: 5, at: 3, effect: "knockback", velocity: mgl64.Vec3{2, 3, 0}, delivery: "authority"},
			{number: 6, at: 4, grant: true, shove: &mgl64.Vec3{0.1, 0, 0}, drift: &mgl64.Vec3{}, clock: new(1.0)},
			{number: 7, at: 4.5, hitch: 100 * ms},
			{number: 8, at: 5, outage: 100 * ms},
			{number: 9, at: 5.5, stall: 100 * ms},
			{number: 10, at: 6, move: &mgl64.Vec2{}, lookRate: new(0.0)},
			{number: 11, at: 7, teleport: &mgl64.Vec3{5, 0, 6}},
		},
	}, readStored(t, path))

	lines := decode(t, output(t, path))
	require.Len(t, lines, 9*50+1)
	assert.Equal(t, "crouch", lines[449].Proxy.Stance)
	assert.Equal(t, [3]float64{5, 0, 6}, [3]float64(lines[449].Owner.Pos))
}

// The file has the keys that v0.2.0 added to version 1, and must never be edited. The positions are from v0.2.0's trace.
func TestTheLaterKeysOfVersion1PlayWhole(t *testing.T) {
	const path = "testdata/version1-later-keys.json"
	assert.Equal(t, &scenario{
		seconds: 7, fps: 50, level: "planks.obj", spawn: mgl64.Vec3{0, 2, 0}, link: simlink.Conditions{RTT: 80 * time.Millisecond},
		seed: 1, combining: true, oneWay: []string{"planks"},
		steps: []step{
			{number: 1, at: 0.5, drop: true},
			{number: 2, at: 1.5, build: &newBox{name: "raft", size: mgl64.Vec3{2, 1, 3}, at: mgl64.Vec3{10, 1, 0}}},
			{number: 3, at: 2, steer: &course{name: "raft", velocity: mgl64.Vec3{1, 0, 0}, spin: 10}},
			{number: 4, at: 2.5, effect: "snare", lasts: 3 * time.Second, scale: new(0.25), delivery: "acknowledged"},
			{number: 5, at: 3, move: &mgl64.Vec2{0, -1}},
			{number: 6, at: 5, demolish: new("raft")},
		},
	}, readStored(t, path))

	lines := decode(t, output(t, path))
	require.Len(t, lines, 7*50+1)
	assert.InDeltaSlice(t, []float64{0, 0, -1.226}, lines[200].Owner.Pos[:], 0.01)
	assert.InDelta(t, 12.08, lines[200].Owner.Boxes["raft"].Pos[0], 0.01)
	assert.Empty(t, lines[300].Owner.Boxes)
	assert.InDeltaSlice(t, []float64{0, 0, -9.887}, lines[350].Server.Pos[:], 0.01)
}
