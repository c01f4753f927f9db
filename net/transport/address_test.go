package transport

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzAddress(f *testing.F) {
	for _, seed := range []string{"", "] ", "game.example", "https://[::1]", "http://[fe80::1%25eth0]:1/x", "a:0#pin=", "a:1#pin=" + strings.Repeat("Ab", 32)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		a, err := parseAddress(text)
		if err != nil {
			return
		}
		again, err := parseAddress(a.String())
		require.NoError(t, err)
		require.Equal(t, a, again)
	})
}
