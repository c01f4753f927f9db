package wire_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// The texts are pinned, since every release must read every other's.
func TestARefusalSurvivesAsACloseReason(t *testing.T) {
	for reason, refusal := range map[string]wire.Refusal{
		"refused: ":                            {},
		"refused: bad ticket":                  {Detail: "bad ticket"},
		"refused: banned: till Monday":         {Detail: "banned: till Monday"},
		"refused: the server is full of bots":  {Detail: "the server is full of bots"},
		"refused: the server is full: ":        {Code: wire.RefusedFull},
		"refused: the server is full: 2 seats": {Code: wire.RefusedFull, Detail: "2 seats"},

		"refused: the client does not match the server: a: é": {Code: wire.RefusedMismatch, Detail: "a: é"},
	} {
		assert.Equal(t, reason, refusal.Reason())
		read, ok := wire.ReadRefusal(reason)
		assert.True(t, ok, reason)
		assert.Equal(t, refusal, read)
	}
}

func TestOtherCloseReasonsAreNotRefusals(t *testing.T) {
	for _, reason := range []string{"", "disconnected: refused: to play fair", "refused to play", "the server is full"} {
		_, ok := wire.ReadRefusal(reason)
		assert.False(t, ok, reason)
	}
}
