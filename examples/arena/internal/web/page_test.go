package web

import (
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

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
