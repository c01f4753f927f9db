package page

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

//go:embed static
var embedded embed.FS

// builtIn holds the scripts that start a client, and the page of a game that has none.
var builtIn, _ = fs.Sub(embedded, "static")

// runtimeName is the script by which a browser runs Go. It comes with the toolchain.
const runtimeName = "wasm_exec.js"

// clientFiles are what a build makes, as they are named on disk.
func clientFiles(wasm string) []string { return []string{wasm + ".gz", runtimeName} }

// These do not come from package mime, which asks the system: some systems call JavaScript plain text.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".mjs":  "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
	".wasm": "application/wasm",
}

// asset is one file of the page, in memory.
type asset struct {
	name    string
	data    []byte
	gzipped bool
	size    int // once unzipped
	hash    string
	// brotli is the same file in that encoding, or nil. Only a gzipped file has it.
	brotli []byte
}

// assets are keyed by their path in a URL.
type assets map[string]*asset

func fileNames(in fs.FS) (names []string, err error) {
	err = fs.WalkDir(in, ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(path.Base(name), ".")
		switch {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir():
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

func readAll(from fs.FS) (assets, error) {
	names, err := fileNames(from)
	if err != nil {
		return nil, err
	}
	return readAssets(from, names)
}

func readAssets(from fs.FS, files []string) (assets, error) {
	all := assets{}
	for _, file := range files {
		data, err := fs.ReadFile(from, file)
		if err == nil {
			err = all.add(file, data)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (all assets) add(file string, data []byte) error {
	hash := sha256.Sum256(data)
	a := &asset{data: data, size: len(data), hash: fmt.Sprintf("%x", hash[:12])}
	if a.name, a.gzipped = strings.CutSuffix(file, ".gz"); a.gzipped {
		size, err := a.unzipTo(io.Discard)
		if err != nil {
			return fmt.Errorf("%s is damaged: %w", file, err)
		}
		a.size = int(size)
	}
	all[a.name] = a
	return nil
}

func (a *asset) unzipTo(w io.Writer) (int64, error) {
	zipped, err := gzip.NewReader(bytes.NewReader(a.data))
	if err != nil {
		return 0, err
	}
	return io.Copy(w, zipped)
}

func (a *asset) pathIn(dir string) string {
	file := filepath.Join(dir, filepath.FromSlash(a.name))
	if a.gzipped {
		file += ".gz"
	}
	return file
}

func (all assets) write(dir string) error {
	for _, a := range all {
		file := a.pathIn(dir)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, a.data, 0o644); err != nil {
			return err
		}
		if a.brotli != nil {
			if err := os.WriteFile(strings.TrimSuffix(file, ".gz")+".br", a.brotli, 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *asset) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	extension := strings.ToLower(path.Ext(a.name))
	header.Set("Content-Type", cmp.Or(contentTypes[extension], mime.TypeByExtension(extension), "application/octet-stream"))
	header.Set("Cache-Control", "no-cache")
	data, tag := a.data, a.hash
	if a.gzipped {
		header.Add("Vary", "Accept-Encoding")
		switch {
		case a.brotli != nil && accepts(r, "br"):
			header.Set("Content-Encoding", "br")
			data, tag = a.brotli, tag+"-br"
		case accepts(r, "gzip"):
			header.Set("Content-Encoding", "gzip")
		default:
			header.Set("Content-Length", strconv.Itoa(a.size))
			_, _ = a.unzipTo(w) // checked in add, so only the client can fail
			return
		}
	}
	header.Set("ETag", `"`+tag+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}
