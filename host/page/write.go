package page

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
)

// Write writes the page to a folder with its client built, for [Config.Prebuilt].
// It replaces an earlier page, and no other file. The build's steps go to log,
// which may be nil.
func Write(dir string, config Config, log io.Writer) error {
	client, err := config.program()
	if err != nil {
		return err
	}
	files, err := config.files()
	if err != nil {
		return err
	}
	if err := checkTarget(dir, files, client.wasm()); err != nil {
		return err
	}
	built, err := client.build(func(p progress) {
		if log != nil {
			fmt.Fprintf(log, "[%d/%d] %s\n", p.Done+1, p.Total, p.Step)
		}
	})
	if err != nil {
		return err
	}
	maps.Copy(files, built)
	return files.write(dir)
}

// checkTarget refuses to replace files in a folder that is not an earlier page.
func checkTarget(dir string, files assets, wasm string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, and the page needs a folder", dir)
	}
	if _, err := os.Stat(filepath.Join(dir, wasm+".gz")); err == nil {
		return nil
	}
	for name, ours := range files {
		if theirs, err := os.ReadFile(ours.pathIn(dir)); err == nil && !bytes.Equal(ours.data, theirs) {
			return fmt.Errorf("%s already has a different %s: name another folder", dir, name)
		}
	}
	return nil
}
