package page

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// notInlined are large packages that do little or none of a frame's work. Without
// inlining their code, and above all its line tables, are smaller.
var notInlined = []string{
	"runtime", "reflect", "fmt", "strconv", "strings", "context", "os", "syscall",
	"internal/bisect", "internal/fmtsort", "internal/godebug", "internal/poll", "internal/strconv",
	"github.com/surefoot-go/surefoot/internal/state/kinds",
	"github.com/surefoot-go/surefoot/net/transport",
	"github.com/surefoot-go/surefoot/net/internal/...",
}

func buildFlags() []string {
	flags := []string{"-trimpath", "-buildvcs=false", "-race=false", "-ldflags=-s -w"}
	for _, pattern := range notInlined {
		flags = append(flags, "-gcflags="+pattern+"=-l")
	}
	return flags
}

// program is a game's client, as source.
type program struct {
	// pkg is the import path of its main package, and name is the name of its file, less ".wasm".
	pkg, name string
	// near is a folder in which the compiler saw the game's source, or empty.
	near string
}

func (c program) wasm() string { return c.name + ".wasm" }

// build returns the wasm and Go's script for it. The go command's build cache
// makes every build after the first take about a second.
func (c program) build(report func(progress)) (assets, error) {
	tools, err := findToolchain(c)
	if err != nil {
		return nil, err
	}
	return tools.build(c, report)
}

func (t toolchain) build(c program, report func(progress)) (assets, error) {
	p, err := t.survey(c.pkg)
	if err != nil {
		return nil, err
	}
	wasm, err := t.compile(p, report)
	if err != nil {
		return nil, err
	}
	report(progress{"compressing", p.steps() - 1, p.steps()})
	wasm = joinSegments(wasm, func(memory []byte) {
		if hasKnownTable(p.goVersion) {
			dropLines(memory, p.isLibrary)
		}
	})
	client, err := readAssets(os.DirFS(filepath.Join(p.goroot, "lib", "wasm")), []string{runtimeName})
	if err != nil {
		return nil, fmt.Errorf("the Go toolchain in %s lacks its browser loader: %w", p.goroot, err)
	}
	if err := client.addCompressed(c.wasm(), wasm); err != nil {
		return nil, err
	}
	return client, nil
}

// plan is what a build will take.
type plan struct {
	pkg, goroot, goVersion string
	packages, standard     map[string]bool
	stale                  int
}

// isLibrary reports whether a package is Go's, Surefoot's or one that Surefoot's core imports.
func (p plan) isLibrary(pkg string) bool {
	return p.standard[pkg] || libraries.MatchString(pkg) && !strings.Contains(pkg, "/examples/")
}

var libraries = regexp.MustCompile(`^github\.com/(surefoot-go/surefoot|mlange-42/arche|go-gl/mathgl)/`)

// steps counts the packages to compile, then linking and compressing.
func (p plan) steps() int { return p.stale + 2 }

func (t toolchain) survey(pkg string) (plan, error) {
	env, err := t.output("env", "GOVERSION", "GOROOT")
	if err != nil {
		return plan{}, err
	}
	const fields = "-json=ImportPath,Name,Stale,Standard"
	listing, err := t.output(slices.Concat([]string{"list", "-deps", fields}, buildFlags(), []string{pkg})...)
	if err != nil {
		return plan{}, err
	}
	goVersion, goroot, _ := strings.Cut(string(env), "\n")
	p := plan{pkg: pkg, goroot: strings.TrimSpace(goroot), goVersion: strings.TrimSpace(goVersion), packages: map[string]bool{}, standard: map[string]bool{}}
	for list := json.NewDecoder(bytes.NewReader(listing)); list.More(); {
		var listed struct {
			ImportPath, Name string
			Stale, Standard  bool
		}
		if err := list.Decode(&listed); err != nil {
			return plan{}, fmt.Errorf("reading go list: %w", err)
		}
		if listed.ImportPath == pkg && listed.Name != "main" {
			return plan{}, fmt.Errorf("the client %s is not a main package", pkg)
		}
		p.packages[listed.ImportPath], p.standard[listed.ImportPath] = true, listed.Standard
		if listed.Stale {
			p.stale++
		}
	}
	return p, nil
}

func (t toolchain) compile(p plan, report func(progress)) ([]byte, error) {
	dir, err := os.MkdirTemp("", "surefoot-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	wasm := filepath.Join(dir, "client.wasm")
	cmd := t.command(slices.Concat([]string{"build", "-v", "-o", wasm}, buildFlags(), []string{p.pkg})...)
	output, err := cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	report(progress{"compiling", 0, p.steps()})
	var complaint strings.Builder
	begun := 0
	for lines := bufio.NewScanner(output); lines.Scan(); {
		switch line := lines.Text(); {
		case line == p.pkg: // -v names each package as it begins, and this is the last
			report(progress{"linking", p.stale, p.steps()})
		case p.packages[line]:
			report(progress{"compiling " + line, min(begun, p.stale), p.steps()})
			begun++
		default:
			complaint.WriteString("\n" + line)
		}
	}
	if err := cmd.Wait(); err != nil {
		return nil, fmt.Errorf("go build: %w%s", err, &complaint)
	}
	return os.ReadFile(wasm)
}
