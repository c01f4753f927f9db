package project

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/host/page"
)

const smallestClient = module + "internal/test/project/testdata/client"

// The linker cannot drop these packages once they are imported.
func TestABrowserClientImportsNothingHeavy(t *testing.T) {
	imported := goList(t, "js", "-deps", smallestClient, "./plugins/modifier", "./plugins/turninplace", "./plugins/scenery", "./net/simlink")
	for _, heavy := range []string{"crypto", "log", "log/slog", "net", "net/http", "net/netip", "net/url", "regexp", "text/template"} {
		assert.NotContains(t, imported, heavy)
	}
}

func TestTheSmallestClientIsSmall(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a client")
	}
	dir := t.TempDir()
	require.NoError(t, page.Write(dir, page.Config{Client: smallestClient}, nil))
	for file, limit := range map[string]int64{"client.wasm.gz": 1_600_000, "client.wasm.br": 1_400_000} {
		info, err := os.Stat(filepath.Join(dir, file))
		require.NoError(t, err)
		t.Logf("%s has %d bytes", file, info.Size())
		assert.Less(t, info.Size(), limit, "%s: to see what is linked and why, build with -ldflags=-dumpdep", file)
	}
}
