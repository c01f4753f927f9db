package web

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
)

// WritePage writes the page with its client built, for [Config.Prebuilt].
func WritePage(dir string, stdout, stderr io.Writer) error {
	if err := checkTarget(dir); err != nil {
		return err
	}
	page, err := readAssets(static, pageFiles())
	if err != nil {
		return err
	}
	client, err := buildClient(func(p progress) { fmt.Fprintf(stderr, "[%d/%d] %s\n", p.Done+1, p.Total, p.Step) })
	if err != nil {
		return err
	}
	maps.Copy(page, client)
	if err := page.write(dir); err != nil {
		return err
	}
	_, err = fmt.Fprintf(stdout, "Wrote the page to %s. Its client is %.2f MB compressed.\n", dir, float64(len(client[wasmName].data))/1e6)
	return err
}

// checkTarget refuses to replace files in a folder that is not an earlier page.
func checkTarget(dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, and the page needs a folder", dir)
	}
	if _, err := os.Stat(filepath.Join(dir, wasmName+".gz")); err == nil {
		return nil
	}
	for _, name := range pageFiles() {
		ours, _ := embedded.ReadFile("static/" + name)
		if theirs, err := os.ReadFile(filepath.Join(dir, name)); err == nil && !bytes.Equal(ours, theirs) {
			return fmt.Errorf("%s already has a different %s: name another folder", dir, name)
		}
	}
	return nil
}
