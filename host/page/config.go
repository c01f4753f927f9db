package page

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
)

// Config describes a page. The zero value is a plain page that runs the program
// itself, built for the browser.
type Config struct {
	// Files are the page, with index.html at their root. They are read once, less
	// any whose name starts with a dot. NAME.gz is served as NAME, compressed.
	Files fs.FS
	// Client is the main package to build for the browser: an import path, or one
	// such as "./client" that starts from the running program's main package.
	Client string
	// Name makes the client's file NAME.wasm. Default "client".
	Name string
	// Prebuilt is a folder that Write wrote. With it no toolchain is needed.
	Prebuilt string
	// Policy holds directives of a Content-Security-Policy, each of which replaces the default directive of that name.
	// By default a page may use its own files and its own server, and no inline script or style.
	Policy string
	// Logger hears of builds. By default nobody does.
	Logger *slog.Logger
}

var plainName = regexp.MustCompile(`^\w[\w.-]*$`)

// program must be called straight from an exported function, whose caller is the game.
func (c Config) program() (program, error) {
	client := program{pkg: cmp.Or(c.Client, "."), name: cmp.Or(c.Name, "client")}
	if !plainName.MatchString(client.name) {
		return client, fmt.Errorf("Config.Name is %q, want letters, digits, dots and dashes", c.Name)
	}
	if strings.HasPrefix(c.Client, "-") || filepath.IsAbs(c.Client) {
		return client, fmt.Errorf("Config.Client is %q, want an import path, or one such as \"./client\"", c.Client)
	}
	if _, file, _, ok := runtime.Caller(2); ok {
		client.near = filepath.Dir(file)
	}
	// A program built from a list of files has no import path, so the go command
	// is left to start from the caller's folder.
	if info, ok := debug.ReadBuildInfo(); ok && info.Path != "command-line-arguments" && strings.HasPrefix(client.pkg, ".") {
		client.pkg = path.Join(strings.TrimSuffix(info.Path, ".test"), client.pkg)
	}
	return client, nil
}

// files returns the game's files, over the built-in ones.
func (c Config) files() (assets, error) {
	all, err := readAll(builtIn)
	if err != nil || c.Files == nil {
		return all, err
	}
	own, err := readAll(c.Files)
	if err != nil {
		return nil, fmt.Errorf("Config.Files: %w", err)
	}
	if own["index.html"] == nil {
		return nil, errors.New("Config.Files has no index.html at its root: for a folder of an embed.FS, use fs.Sub")
	}
	maps.Copy(all, own)
	return all, nil
}

// readPrebuilt reads the client, and the folder's copy of each of the game's files.
func (c Config) readPrebuilt(client program) (_ assets, err error) {
	var names []string
	if c.Files != nil {
		if names, err = fileNames(c.Files); err != nil {
			return nil, err
		}
	}
	folder := os.DirFS(c.Prebuilt)
	all, err := readAssets(folder, append(names, clientFiles(client.wasm())...))
	if err != nil {
		return nil, err
	}
	switch encoded, err := fs.ReadFile(folder, client.wasm()+".br"); {
	case errors.Is(err, fs.ErrNotExist): // every browser accepts gzip
		return all, nil
	case err != nil:
		return nil, err
	default:
		return all, all[client.wasm()].setBrotli(encoded)
	}
}
