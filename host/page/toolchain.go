package page

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
)

const usePrebuilt = "or serve a prebuilt page"

// toolchain runs the go command for the browser, inside the module that holds the client.
type toolchain struct {
	program, dir string
	env          []string
}

func (t toolchain) command(args ...string) *exec.Cmd {
	cmd := exec.Command(t.program, args...)
	cmd.Dir = t.dir
	cmd.Env = append(cmd.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0")
	cmd.Env = append(cmd.Env, t.env...)
	return cmd
}

func (t toolchain) output(args ...string) ([]byte, error) {
	var complaint bytes.Buffer
	cmd := t.command(args...)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return out, fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(complaint.Bytes()))
	}
	return out, nil
}

// findToolchain returns a toolchain in the source that this program was built from. How
// the program was built says where that is.
func findToolchain(client program) (toolchain, error) {
	goCommand, err := exec.LookPath("go")
	if err != nil {
		return toolchain{}, errors.New("the go command is not on the server's PATH: install Go, " + usePrebuilt)
	}
	tools := toolchain{program: goCommand}
	if module, ok := downloadedModule(client.pkg); ok {
		tools = inModuleCache(goCommand, module)
	} else if _, err := os.Stat(client.near); err == nil && filepath.IsAbs(client.near) {
		tools.dir = client.near // with -trimpath there is no such path, and the working folder must do
	}
	if _, err := tools.output("list", "-buildvcs=false", "-find", client.pkg); err != nil {
		return toolchain{}, fmt.Errorf("the client's source was not found: start the server inside its checkout, %s\n%w", usePrebuilt, err)
	}
	return tools, nil
}

// inModuleCache fetches the module only if the cache has lost it, since its proxy may be out of reach by now.
func inModuleCache(goCommand, module string) toolchain {
	t := toolchain{program: goCommand, dir: os.TempDir(), env: []string{"GOWORK=off"}}
	root, _ := t.output("env", "GOMODCACHE") // a failure here or below shows when the folder is tried
	escaped := capitals.ReplaceAllStringFunc(module, func(letter string) string { return "!" + strings.ToLower(letter) })
	dir := filepath.Join(strings.TrimSpace(string(root)), escaped)
	if _, err := os.Stat(dir); err != nil {
		_, _ = t.output("mod", "download", module)
	}
	t.dir = dir
	return t
}

var capitals = regexp.MustCompile("[A-Z]")

// downloadedModule returns path@version of a package's module, unless it was built from a checkout.
func downloadedModule(pkg string) (string, bool) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "", false
	}
	for _, module := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if strings.HasPrefix(pkg+"/", module.Path+"/") {
			return module.Path + "@" + module.Version, module.Sum != "" && module.Replace == nil
		}
	}
	return "", false
}
