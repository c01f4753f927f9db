package page

import (
	"bytes"
	"debug/gosym"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// panicking keeps pointers on a stack that grows and is collected, which needs the tables that stay.
const panicking = `package main

import ("runtime"; "strings")

func deep(n int) *int {
	here := &n
	if n == 0 {
		runtime.GC()
		return here
	}
	return new(*deep(n - 1) + *here)
}

func recovered() (caught any) {
	defer func() {
		runtime.GC()
		caught = recover()
		runtime.Stack(make([]byte, 1<<16), true)
	}()
	return strings.Repeat("a", -1)
}

func main() {
	_, _, line, _ := runtime.Caller(0)
	println("sum", *deep(1000), "line", line, recovered().(string))
	strings.Map(func(rune) rune { panic("on purpose") }, "a")
}`

func TestOnlyTheGamesOwnCodeKeepsItsLines(t *testing.T) {
	tools := toolchain{program: "go", dir: t.TempDir()}
	require.NoError(t, os.WriteFile(filepath.Join(tools.dir, "go.mod"), []byte("module game\n\ngo 1.26\n"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(tools.dir, "main.go"), []byte(panicking), 0o600))
	client, err := tools.build(program{pkg: "game", name: "arena"}, func(progress) {})
	require.NoError(t, err)
	var wasm bytes.Buffer
	_, err = client[wasmName].unzipTo(&wasm)
	require.NoError(t, err)

	table, err := gosym.NewTable(nil, gosym.NewLineTable(wasm.Bytes()[bytes.Index(wasm.Bytes(), []byte(tableMagic)):], 0))
	require.NoError(t, err)
	file, line, _ := table.PCToLine(table.LookupFunc("main.deep").Entry)
	assert.Equal(t, []any{"game/main.go", 5}, []any{file, line})

	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("running the client needs Node.js")
	}
	p, err := tools.survey("game")
	require.NoError(t, err)
	saved := filepath.Join(tools.dir, wasmName)
	require.NoError(t, os.WriteFile(saved, wasm.Bytes(), 0o600))
	run := exec.Command(node, filepath.Join(p.goroot, "lib", "wasm", "wasm_exec_node.js"), saved)
	run.Env = []string{} // the program has little room for it
	output, _ := run.CombinedOutput()
	assert.Regexp(t, `(?s)^sum 500500 line 24 strings: negative Repeat count\npanic: on purpose.*\nmain\.main\(\)\s+game/main\.go:26`, string(output))
	assert.Regexp(t, `\nstrings\.Map\(.*\s+\?:0`, string(output), "is tableRelease this release of Go?")
}

func TestOnlyAKnownReleasesTableIsEdited(t *testing.T) {
	for goVersion, want := range map[string]bool{
		"go1.26.0": true, "go1.26rc1": true, "go1.26.8 X:nodwarf5": true, "go1.26.8-X:nodwarf5": true,
		"go1.27.0": false, "go1.260": false, "devel go1.26-abcdef": false, "": false,
	} {
		assert.Equal(t, want, hasKnownTable(goVersion), goVersion)
	}
}

func TestPackageOf(t *testing.T) {
	for function, want := range map[string]string{
		"runtime.main": "runtime", "internal/poll.(*FD).Close": "internal/poll", "a.example/b.(*T[c/d.E]).F.func1": "a.example/b",
	} {
		assert.Equal(t, want, packageOf(function))
	}
}
