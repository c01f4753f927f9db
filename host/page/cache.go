package page

import (
	"os"
	"path/filepath"
	"slices"
	"time"
)

const cachedBuilds = 4

// cache is a folder of builds, one folder to a key. It only saves time, so it
// reports no errors, and the empty cache keeps nothing.
type cache string

func userCache(game string) cache {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return cache(filepath.Join(dir, "surefoot", game))
}

func (c cache) load(key, wasm string) (assets, bool) {
	if c == "" {
		return nil, false
	}
	dir := filepath.Join(string(c), key)
	client, err := readAssets(os.DirFS(dir), clientFiles(wasm))
	if err != nil {
		_ = os.RemoveAll(dir)
		return nil, false
	}
	_ = os.Chtimes(dir, time.Now(), time.Now())
	return client, true
}

func (c cache) store(key string, client assets) {
	if c == "" || os.MkdirAll(string(c), 0o700) != nil {
		return
	}
	draft, err := os.MkdirTemp(string(c), "draft-")
	if err != nil {
		return
	}
	// Renaming keeps another process from reading half a build.
	if client.write(draft) != nil || os.Rename(draft, filepath.Join(string(c), key)) != nil {
		_ = os.RemoveAll(draft)
	}
	c.prune()
}

// prune removes all but the builds used last.
func (c cache) prune() {
	entries, _ := os.ReadDir(string(c))
	var builds []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			builds = append(builds, info)
		}
	}
	slices.SortFunc(builds, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range builds[min(len(builds), cachedBuilds):] {
		_ = os.RemoveAll(filepath.Join(string(c), old.Name()))
	}
}
