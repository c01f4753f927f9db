package page

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBrotliIsServedWhereItIsAccepted(t *testing.T) {
	wasm, dir := strings.Repeat("\x00asm", 100), t.TempDir()
	client := tinyClient(t)
	require.NoError(t, client.addCompressed(wasmName, []byte(wasm)))
	require.NoError(t, client.write(dir))
	config := Config{Name: tiny.Name, Prebuilt: dir}
	h, err := Handler(config)
	require.NoError(t, err)

	response := get(h, "/arena.wasm", "Accept-Encoding", "gzip, deflate, br, zstd")
	assert.Equal(t, "br", response.Header().Get("Content-Encoding"))
	assert.Equal(t, []string{"Origin", "Accept-Encoding"}, response.Header().Values("Vary"))
	body, err := io.ReadAll(brotli.NewReader(response.Body))
	require.NoError(t, err)
	assert.Equal(t, wasm, string(body))
	tag := response.Header().Get("ETag")
	assert.Equal(t, http.StatusNotModified, get(h, "/arena.wasm", "Accept-Encoding", "br", "If-None-Match", tag).Code)
	zipped := get(h, "/arena.wasm", "Accept-Encoding", "gzip, br;q=0", "If-None-Match", tag)
	assert.Equal(t, http.StatusOK, zipped.Code, "each encoding has its own tag")
	assert.Equal(t, "gzip", zipped.Header().Get("Content-Encoding"))

	file := filepath.Join(dir, "arena.wasm.br")
	require.NoError(t, client.addCompressed(wasmName, []byte("another build")))
	require.NoError(t, os.WriteFile(file, client[wasmName].brotli, 0o600))
	_, err = Handler(config)
	assert.ErrorContains(t, err, "is not the same build as arena.wasm.gz")

	require.NoError(t, os.Remove(file))
	h, err = Handler(config)
	require.NoError(t, err)
	assert.Equal(t, "gzip", get(h, "/arena.wasm", "Accept-Encoding", "gzip, br").Header().Get("Content-Encoding"))
}

// moduleWith has an empty custom section on each side of its data section.
func moduleWith(segments ...string) []byte {
	data := string(rune(len(segments))) + strings.Join(segments, "")
	return []byte("\x00asm\x01\x00\x00\x00" + "\x00\x01\x00" + "\x0b" + string(rune(len(data))) + data + "\x00\x01\x00")
}

func TestJoinedSegmentsFillMemoryAlike(t *testing.T) {
	const at64, at69, at8192 = "\x00\x41\xc0\x00\x0b\x02ab", "\x00\x41\xc5\x00\x0b\x01c", "\x00\x41\x80\xc0\x00\x0b\x01d"
	whole := moduleWith(at69, at8192, at64)
	assert.Equal(t, moduleWith("\x00\x41\xc0\x00\x0b\x06ab\x00\x00\x00c", at8192), joinSegments(bytes.Clone(whole), func([]byte) {}))

	for name, module := range map[string][]byte{
		"overlapping": moduleWith(at64, "\x00\x41\xc1\x00\x0b\x01z"),
		"passive":     moduleWith(at64, at69, "\x01\x01z"),
		"counted":     bytes.Replace(whole, []byte("\x00\x01\x00\x0b"), []byte("\x0c\x01\x03\x0b"), 1),
		"cut short":   whole[:20],
		"not wasm":    []byte("<!doctype html>"),
	} {
		assert.Equal(t, module, joinSegments(bytes.Clone(module), func([]byte) {}), name)
	}
}
