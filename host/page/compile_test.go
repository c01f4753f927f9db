package page

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/internal/test/effort"
)

const (
	copyModule = "module example.test/Game\n\ngo 1.26\n"
	copyClient = "package main\n\nfunc main() { println(%q) }\n"
	// copyBrotli spares the module a dependency, which its proxy would have to serve.
	copyBrotli = `package brotli

import ("compress/zlib"; "io")

func NewWriterLevel(w io.Writer, _ int) io.WriteCloser { return zlib.NewWriter(w) }
func NewReader(r io.Reader) io.Reader { return r }`
	copyMain = `package main

import ("os"; web "example.test/Game/web")

func main() {
	if err := web.Write(os.Args[1], web.Config{Client: "../web/wasm"}, nil); err != nil {
		println(err.Error())
		os.Exit(1)
	}
	println("Wrote the page")
}`
)

// copyOfThisPackage is a game's own module, with a client that builds in a moment.
func copyOfThisPackage(t *testing.T) fstest.MapFS {
	module := fstest.MapFS{
		"go.mod":                {Data: []byte(copyModule)},
		"brotli/brotli.go":      {Data: []byte(copyBrotli)},
		"arena/main.go":         {Data: []byte(copyMain)},
		"web/wasm/main.go":      {Data: fmt.Appendf(nil, copyClient, "first")},
		"web/static/index.html": {Data: []byte("<!doctype html>")},
	}
	names, err := filepath.Glob("*.go")
	require.NoError(t, err)
	origin, err := os.ReadFile("../../internal/netcode/origin/origin.go")
	require.NoError(t, err)
	module["origin/origin.go"] = &fstest.MapFile{Data: origin}
	imports := strings.NewReplacer("github.com/andybalholm", "example.test/Game", "github.com/surefoot-go/surefoot/internal/netcode", "example.test/Game")
	for _, name := range names {
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		module["web/"+name] = &fstest.MapFile{Data: []byte(imports.Replace(string(data)))}
	}
	return module
}

func TestTheClientFollowsTheSource(t *testing.T) {
	tools := toolchain{program: "go", dir: t.TempDir()}
	require.NoError(t, os.CopyFS(tools.dir, copyOfThisPackage(t)))
	build := func(source string) (assets, error) {
		require.NoError(t, os.WriteFile(filepath.Join(tools.dir, "web", "wasm", "main.go"), []byte(source), 0o600))
		return tools.build(program{pkg: "example.test/Game/web/wasm", name: "arena"}, func(p progress) { assert.Less(t, p.Done, p.Total) })
	}
	var hashes []string
	for _, says := range []string{"first", "other", "first"} {
		client, err := build(fmt.Sprintf(copyClient, says))
		require.NoError(t, err)
		hashes = append(hashes, client[wasmName].hash)
	}
	assert.NotEqual(t, hashes[0], hashes[1])
	assert.Equal(t, hashes[0], hashes[2], "a browser's cached copy stays good over a restart")
	_, err := build("package main\n\nfunc main() { missing() }\n")
	assert.ErrorContains(t, err, "undefined: missing")
}

func TestAnInstalledGameFindsItsSource(t *testing.T) {
	if testing.Short() {
		t.Skip("it installs three programs")
	}
	module, checkout, proxy, bin := copyOfThisPackage(t), t.TempDir(), t.TempDir(), t.TempDir()
	require.NoError(t, os.CopyFS(checkout, module))
	var archive bytes.Buffer
	zipper := zip.NewWriter(&archive)
	for name, file := range module {
		entry, err := zipper.Create("example.test/Game@v1.0.0/" + name)
		require.NoError(t, err)
		_, err = entry.Write(file.Data)
		require.NoError(t, err)
	}
	require.NoError(t, zipper.Close())
	require.NoError(t, os.CopyFS(filepath.Join(proxy, "example.test", "!game", "@v"), fstest.MapFS{
		"list": {Data: []byte("v1.0.0\n")}, "v1.0.0.info": {Data: []byte(`{"Version":"v1.0.0"}`)},
		"v1.0.0.mod": {Data: []byte(copyModule)}, "v1.0.0.zip": {Data: archive.Bytes()},
	}))

	buildCache, err := exec.Command("go", "env", "GOCACHE").Output()
	require.NoError(t, err)
	env := []string{
		"GOBIN=" + bin, "GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw", "GOSUMDB=off", "GOPROXY=off",
		"GOCACHE=" + strings.TrimSpace(string(buildCache)),
	}
	run := func(dir string, extra []string, command ...string) (string, error) {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir = dir
		cmd.Env = append(append(cmd.Environ(), env...), extra...)
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	fromFolder := "GOPROXY=file:///" + strings.TrimPrefix(filepath.ToSlash(proxy), "/")
	install := func(dir string, args ...string) {
		output, err := run(dir, []string{fromFolder}, append([]string{"go", "install"}, args...)...)
		require.NoError(t, err, output)
	}
	pageFrom := func(dir string, extra ...string) string {
		output, _ := run(dir, extra, filepath.Join(bin, "arena"), t.TempDir())
		return output
	}

	install(checkout, "./arena")
	assert.Contains(t, pageFrom(t.TempDir()), "Wrote the page")
	if !effort.Full() {
		return // -trimpath compiles the standard library again
	}
	install(t.TempDir(), "-trimpath", "example.test/Game/arena@v1.0.0")
	assert.Contains(t, pageFrom(t.TempDir()), "Wrote the page")
	assert.Contains(t, pageFrom(t.TempDir(), fromFolder, "GOMODCACHE="+t.TempDir()), "Wrote the page", "after the cache was cleaned")
	install(checkout, "-trimpath", "./arena")
	assert.Contains(t, pageFrom(filepath.Join(checkout, "web")), "Wrote the page")
	assert.Contains(t, pageFrom(t.TempDir()), "start the server inside its checkout")
}
