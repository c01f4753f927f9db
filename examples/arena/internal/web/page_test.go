package web

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestMain keeps builds out of the user's cache, and leaves the go command its own.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "arena-cache-")
	builds, envErr := exec.Command("go", "env", "GOCACHE").Output()
	err = errors.Join(err, envErr, os.Setenv("GOCACHE", strings.TrimSpace(string(builds))), os.Setenv("XDG_CACHE_HOME", dir))
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	m.Run()
}

func TestThePageWritesNoMarkupAndLoadsNothingFromElsewhere(t *testing.T) {
	require.NoError(t, fs.WalkDir(embedded, ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := embedded.ReadFile(name) // a folder has none
		assert.NotRegexp(t, `innerHTML|insertAdjacentHTML|(src|href)="(https?:)?//`, string(data), name)
		return err
	}))
}

func TestAPrebuiltClientIsUnderThreeMegabytes(t *testing.T) {
	dir := t.TempDir()
	var said strings.Builder
	require.NoError(t, WritePage(dir, &said, io.Discard))
	assert.Regexp(t, `Its client is [012]\.\d\d MB compressed`, said.String())

	t.Setenv("PATH", "")
	handler, err := Handler(dir, nil)
	require.NoError(t, err)
	assert.HTTPSuccess(t, handler.ServeHTTP, http.MethodGet, "/arena.wasm", nil)
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/", nil))
	assert.Contains(t, response.Body.String(), "main.js")
}
