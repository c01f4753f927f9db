package harness_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
)

type failures []string

func (*failures) Helper()             {}
func (f *failures) Fatal(args ...any) { *f = append(*f, fmt.Sprint(args...)) }

func TestATestFailsWhereAMatchReturnsAnError(t *testing.T) {
	var failed failures
	match := harness.Start(&failed, harness.Config{})
	player, npc := match.Enter(harness.PlayerConfig{}), match.Spawn(mgl64.Vec3{})
	match.Until(func() bool { return !player.Sees(npc).IsZero() })
	assert.Empty(t, failed)

	match.Until(func() bool { return false })
	assert.NoError(t, match.Server.Disconnect(player.ID(), "bye"))
	match.Play(time.Second)
	assert.Equal(t, failures{"harness: still waiting after 5s", "player 1: system client.status: connection closed by the peer: disconnected: bye"}, failed)
}
