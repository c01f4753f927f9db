package weburl

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// .ci/determinism also runs this test in WebAssembly, where the parser is JavaScript's.
func TestParse(t *testing.T) {
	for text, want := range map[string]URL{
		"https://game.example":               {Scheme: "https", Hostname: "game.example", Target: "/"},
		"HTTP://127.0.0.1:4433/#pin=0a%3A1b": {Scheme: "http", Hostname: "127.0.0.1", Port: "4433", Target: "/", Fragment: "pin=0a:1b"},
		"wss://[::1]:9/a%20b?c=d":            {Scheme: "wss", Hostname: "::1", Port: "9", Target: "/a%20b?c=d"},
	} {
		got, ok := Parse(text)
		assert.True(t, ok, text)
		assert.Equal(t, want, got)
	}
	for _, text := range []string{"", "null", "game.example:4433", "http://", "http://a b", "http://a:port", "http://a/#%zz"} {
		_, ok := Parse(text)
		assert.False(t, ok, text)
	}
	assert.Equal(t, "wss://[::1]:9/a?b", URL{Scheme: "wss", Hostname: "::1", Port: "9", Target: "/a?b", Fragment: "c"}.String())
}
