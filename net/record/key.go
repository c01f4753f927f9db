package record

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/surefoot-go/surefoot/internal/files/textfile"
)

// minKey is the fewest bytes in a key.
const minKey = 16

// ReadKey reads a key from a text file: 16 or more secret characters, such as the output of
// "openssl rand -hex 32". The file's encoding, and white space around the key, do not change the key.
func ReadKey(path string) ([]byte, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	key := bytes.TrimSpace(text)
	if len(key) < minKey {
		return nil, fmt.Errorf("the key in %s has %d bytes, want at least %d", path, len(key), minKey)
	}
	return key, nil
}

// keyPaths lists where the default key of a recording may be, best first. The path
// beside the recording is for a process with no home, as in a container.
// The file is nil for a recording in any other kind of stream.
func keyPaths(file *os.File) (paths []string) {
	if dir, err := os.UserConfigDir(); err == nil {
		paths = append(paths, filepath.Join(dir, "surefoot", "recording.key"))
	}
	if file != nil {
		if info, err := os.Lstat(file.Name()); err == nil && info.Mode().IsRegular() {
			paths = append(paths, file.Name()+".key")
		}
	}
	return paths
}

// defaultKey returns the key at the first of the paths that has or can take one.
func defaultKey(paths []string) (key []byte, path string, err error) {
	failures := []error{errors.New("record: there is nowhere to keep the recording's key: set Config.Key")}
	for _, path := range paths {
		key, err := ReadKey(path)
		if errors.Is(err, fs.ErrNotExist) {
			if err = createKey(path); err == nil {
				key, err = ReadKey(path)
			}
		}
		if err == nil {
			return key, path, nil
		}
		failures = append(failures, err)
	}
	return nil, "", errors.Join(failures...)
}

// createKey stores a new key, unless another process has just stored one. The key
// is linked into place whole, so that no process reads half of it.
func createKey(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "key-*") // mode 0600
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = fmt.Fprintln(draft, rand.Text()+rand.Text())
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err = os.Link(draft.Name(), path); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return os.Rename(draft.Name(), path) // the file system has no hard links
}
