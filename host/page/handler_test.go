package page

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
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/internal/netcode/origin"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/transport"
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "page-cache-")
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

const wasmName = "arena.wasm"

// tiny is a game whose client builds in a moment.
var tiny = Config{Client: "./testdata/client", Name: "arena", Files: fstest.MapFS{
	"index.html":    {Data: []byte("<!doctype html>")},
	"draw/hero.PNG": {},
	".git/config":   {},
	".env":          {},
}}

func prebuilt(dir string) Config {
	config := tiny
	config.Prebuilt = dir
	return config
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
	require.NoError(t, errors.Join(err, zipper.Close(), client.add(wasmName+".gz", zipped.Bytes()), client.add(runtimeName, []byte("//"))))
	return client
}

func handlerWith(t *testing.T, build func(func(progress)) (assets, error)) http.Handler {
	page, err := tiny.files()
	require.NoError(t, err)
	return &handler{page: page, wasm: wasmName, builder: &builder{logger: slog.New(slog.DiscardHandler), build: build}}
}

func TestThePageIsServedWithNoBuild(t *testing.T) {
	h, err := Handler(tiny)
	require.NoError(t, err)
	for _, name := range []string{"", "draw/hero.PNG", "loader.js", "start.js"} {
		response := get(h, "/"+name)
		assert.Equal(t, http.StatusOK, response.Code, name)
		assert.NotEmpty(t, response.Header().Get("Content-Type"), name)
		assert.Contains(t, response.Header().Get("Content-Security-Policy"), "default-src 'none'; script-src 'self' 'wasm-unsafe-eval';")
		assert.NotRegexp(t, `innerHTML|insertAdjacentHTML|(src|href)="(https?:)?//`, response.Body.String(), name)
	}
	for _, path := range []string{"/draw", "/draw/", "/../handler.go", "/nothing.js", "/.env", "/.git/config"} {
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
	assert.JSONEq(t, `{"bytes":4,"file":"arena.wasm"}`, lines.Text())
}

func TestAFailedBuildIsExplainedAndTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failure := errors.New("/home/me/game.go:3: syntax error")
		h := handlerWith(t, func(func(progress)) (assets, error) { return tinyClient(t), failure })
		assert.Contains(t, get(h, "/build").Body.String(), "syntax error")

		remote := httptest.NewRecorder()
		h.ServeHTTP(remote, httptest.NewRequest(http.MethodGet, "/build", nil))
		assert.Contains(t, remote.Body.String(), `{"error":"the server's log says why"}`)

		for from, isTold := range map[string]bool{"http://localhost:5173": true, "https://site.example": false, "http://localhost.example": false, "null": false} {
			request, answer := httptest.NewRequest(http.MethodGet, "/build", nil), httptest.NewRecorder()
			request.RemoteAddr = "127.0.0.1:1"
			request.Header.Set("Origin", from)
			h.ServeHTTP(answer, origin.Allow(request))
			assert.Equal(t, isTold, !strings.Contains(answer.Body.String(), "the server's log says why"), from)
		}

		failure = nil
		assert.Equal(t, http.StatusServiceUnavailable, get(h, "/arena.wasm").Code)
		time.Sleep(retryAfter)
		assert.Equal(t, http.StatusOK, get(h, "/arena.wasm").Code)
	})
}

func TestOnlyAPageThatMayConnectCanReadTheClient(t *testing.T) {
	h := handlerWith(t, func(func(progress)) (assets, error) { return tinyClient(t), nil })
	listener, err := transport.Listen("", transport.Config{Handler: h, Limits: net.Limits{Origins: []string{"http://localhost:*"}}})
	require.NoError(t, err)
	defer func() { assert.NoError(t, listener.Close()) }()
	fetch := func(path, from string) (reader, body string) {
		request, err := http.NewRequest(http.MethodGet, listener.URL()+path, nil)
		require.NoError(t, err)
		request.Header.Set("Origin", from)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		assert.Contains(t, response.Header.Values("Vary"), "Origin")
		return response.Header.Get("Access-Control-Allow-Origin"), string(text)
	}

	const listed, stranger = "http://localhost:5173", "https://site.example"
	reader, body := fetch("build", stranger)
	assert.Equal(t, "*", reader)
	assert.JSONEq(t, `{"error": "the server does not accept this page: its owner must list https://site.example in Limits.Origins"}`, body)
	reader, _ = fetch(wasmName, stranger)
	assert.Empty(t, reader)
	for path, want := range map[string]string{"build": wasmName, wasmName: "\x00asm"} {
		reader, body = fetch(path, listed)
		assert.Equal(t, listed, reader)
		assert.Contains(t, body, want)
	}
}

func TestAPrebuiltPageNeedsNoToolchain(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "page")
	require.NoError(t, Write(dir, tiny, nil))
	require.NoError(t, Write(dir, tiny, nil), "an earlier page is replaced")

	t.Setenv("PATH", "")
	h, err := Handler(prebuilt(dir))
	require.NoError(t, err)
	assert.Regexp(t, `^{"bytes":\d+,"file":"arena.wasm"}\n$`, get(h, "/build").Body.String())
	assert.Contains(t, get(h, "/wasm_exec.js").Body.String(), "globalThis.Go")

	h, err = Handler(tiny)
	require.NoError(t, err)
	assert.Contains(t, get(h, "/build").Body.String(), "install Go, or serve a prebuilt page")

	require.NoError(t, os.Truncate(filepath.Join(dir, "arena.wasm.gz"), 1000))
	_, err = Handler(prebuilt(dir))
	assert.ErrorContains(t, err, "arena.wasm.gz is damaged")
	_, err = Handler(prebuilt(t.TempDir()))
	assert.ErrorContains(t, err, "is not a prebuilt page")
}

func TestWritingAPageLosesNothing(t *testing.T) {
	index := filepath.Join(t.TempDir(), "index.html")
	require.NoError(t, os.WriteFile(index, []byte("my site"), 0o600))
	assert.ErrorContains(t, Write(filepath.Dir(index), tiny, nil), "already has a different index.html")
	assert.ErrorContains(t, Write(index, tiny, nil), "is a file")
	kept, err := os.ReadFile(index)
	require.NoError(t, err)
	assert.Equal(t, "my site", string(kept))
}

func TestAGameWithNoFilesGetsAPlainPage(t *testing.T) {
	h, err := Handler(Config{Policy: "Script-Src 'self' blob:;\n worker-src blob:;"})
	require.NoError(t, err)
	response := get(h, "/")
	assert.Contains(t, response.Body.String(), `src="start.js"`)
	policy := response.Header().Get("Content-Security-Policy")
	assert.Regexp(t, `^default-src 'none'; style-src .*; Script-Src 'self' blob:; worker-src blob:$`, policy)
}

func TestABadConfigIsExplained(t *testing.T) {
	for want, config := range map[string]Config{
		"has no index.html": {Files: fstest.MapFS{"static/index.html": {}}},
		"Config.Name":       {Name: "../game"},
		"Config.Client":     {Client: "-toolexec=x"},
	} {
		_, err := Handler(config)
		assert.ErrorContains(t, err, want)
	}
	assert.ErrorContains(t, Write(t.TempDir(), Config{Client: "errors"}, nil), "not a main package")
}
