package web

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "arena-cache-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	if err := moveUserCache(dir); err != nil {
		panic(err)
	}
	m.Run()
}

// moveUserCache puts os.UserCacheDir in dir, and leaves the go command its own folders.
func moveUserCache(dir string) error {
	out, err := exec.Command("go", "env", "-json", "GOCACHE", "GOENV", "GOMODCACHE", "GOPATH").Output()
	if err != nil {
		return err
	}
	env := map[string]string{"XDG_CACHE_HOME": dir, "LocalAppData": dir}
	if runtime.GOOS == "darwin" {
		env["HOME"] = dir
	}
	err = json.Unmarshal(out, &env)
	for name, value := range env {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

func get(h http.Handler, path string, header ...string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(http.MethodGet, "http://127.0.0.1:4433"+path, nil), httptest.NewRecorder()
	request.RemoteAddr = "127.0.0.1:50000"
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	h.ServeHTTP(response, request)
	return response
}

func tinyClient(t *testing.T) assets {
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, err := io.WriteString(zipper, "\x00asm")
	client := assets{}
	require.NoError(t, errors.Join(err, zipper.Close(), client.add(wasmName+".gz", zipped.Bytes()), client.add(loaderName, []byte("//"))))
	return client
}

func handlerWith(t *testing.T, build func(func(progress)) (assets, error)) http.Handler {
	page, err := readAssets(static, pageFiles())
	require.NoError(t, err)
	return &handler{page, &builder{logger: slog.New(slog.DiscardHandler), build: build}}
}

func TestThePageIsServedWithNoBuild(t *testing.T) {
	h, err := Handler(Config{})
	require.NoError(t, err)
	for _, name := range append(pageFiles(), "") {
		response := get(h, "/"+name)
		assert.Equal(t, http.StatusOK, response.Code, name)
		assert.NotEmpty(t, response.Header().Get("Content-Type"), name)
		assert.Contains(t, response.Header().Get("Content-Security-Policy"), "default-src 'none'; script-src 'self' 'wasm-unsafe-eval';")
		assert.NotRegexp(t, `innerHTML|insertAdjacentHTML|(src|href)="(https?:)?//`, response.Body.String(), name)
	}
	for _, path := range []string{"/draw", "/draw/", "/../handler.go", "/nothing.js"} {
		assert.Equal(t, http.StatusNotFound, get(h, path).Code, path)
	}
	assert.Nil(t, h.(*handler).builder.job)
}

func TestTheWasmIsGzippedAndRevalidated(t *testing.T) {
	builds := 0
	h := handlerWith(t, func(func(progress)) (assets, error) { builds++; return tinyClient(t), nil })
	zipped := get(h, "/arena.wasm", "Accept-Encoding", "br, GZIP;q=0.5")
	assert.Equal(t, "gzip", zipped.Header().Get("Content-Encoding"))
	assert.Equal(t, "application/wasm", zipped.Header().Get("Content-Type"))
	assert.Equal(t, http.StatusNotModified, get(h, "/arena.wasm", "Accept-Encoding", "gzip", "If-None-Match", zipped.Header().Get("ETag")).Code)
	for _, accepted := range []string{"", "identity", "gzip; q=0"} {
		assert.Equal(t, "\x00asm", get(h, "/arena.wasm", "Accept-Encoding", accepted).Body.String(), accepted)
	}
	assert.Equal(t, 1, builds)
}

func TestProgressArrivesDuringTheBuild(t *testing.T) {
	finish := make(chan struct{})
	server := httptest.NewServer(handlerWith(t, func(report func(progress)) (assets, error) {
		report(progress{"compiling fmt", 3, 9})
		<-finish
		return tinyClient(t), nil
	}))
	defer server.Close()
	response, err := server.Client().Get(server.URL + "/build")
	require.NoError(t, err)
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	for lines.Text() != `{"step":"compiling fmt","done":3,"total":9}` {
		require.True(t, lines.Scan())
	}
	close(finish)
	require.True(t, lines.Scan())
	assert.JSONEq(t, `{"bytes":4}`, lines.Text())
}

func TestAFailedBuildIsExplainedAndTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failure := errors.New("/home/me/game.go:3: syntax error")
		h := handlerWith(t, func(func(progress)) (assets, error) { return tinyClient(t), failure })
		assert.Contains(t, get(h, "/build").Body.String(), "syntax error")

		remote := httptest.NewRecorder()
		h.ServeHTTP(remote, httptest.NewRequest(http.MethodGet, "/build", nil))
		assert.Contains(t, remote.Body.String(), `{"error":"the server's log says why"}`)

		failure = nil
		assert.Equal(t, http.StatusServiceUnavailable, get(h, "/arena.wasm").Code)
		time.Sleep(retryAfter)
		assert.Equal(t, http.StatusOK, get(h, "/arena.wasm").Code)
	})
}

func TestAPrebuiltPageNeedsNoToolchain(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "page")
	var said bytes.Buffer
	require.NoError(t, WritePage(dir, &said, io.Discard))
	assert.Contains(t, said.String(), "Wrote the page to "+dir)
	t.Log(said.String())

	t.Setenv("PATH", "")
	h, err := Handler(Config{Prebuilt: dir})
	require.NoError(t, err)
	assert.Regexp(t, `^{"bytes":\d+}\n$`, get(h, "/build").Body.String())
	assert.Contains(t, get(h, "/wasm_exec.js").Body.String(), "globalThis.Go")
	assert.LessOrEqual(t, get(h, "/arena.wasm", "Accept-Encoding", "gzip").Body.Len(), 3_000_000)

	h, err = Handler(Config{})
	require.NoError(t, err)
	assert.Contains(t, get(h, "/build").Body.String(), "install Go, or serve a prebuilt page")

	require.NoError(t, os.Truncate(filepath.Join(dir, "arena.wasm.gz"), 1000))
	_, err = Handler(Config{Prebuilt: dir})
	assert.ErrorContains(t, err, "arena.wasm.gz is damaged")
	_, err = Handler(Config{Prebuilt: t.TempDir()})
	assert.ErrorContains(t, err, "is not a prebuilt page")
}

func TestWritingAPageLosesNothing(t *testing.T) {
	index := filepath.Join(t.TempDir(), "index.html")
	require.NoError(t, os.WriteFile(index, []byte("my site"), 0o600))
	assert.ErrorContains(t, WritePage(filepath.Dir(index), io.Discard, io.Discard), "already has a different index.html")
	assert.ErrorContains(t, WritePage(index, io.Discard, io.Discard), "is a file")
	kept, err := os.ReadFile(index)
	require.NoError(t, err)
	assert.Equal(t, "my site", string(kept))
}
