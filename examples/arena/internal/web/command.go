package web

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
)

// Main is "arena page DIR". It writes the page with its client built, for
// [Config.Prebuilt]. It returns [flag.ErrHelp] if help was asked for.
func Main(args []string, stdout, stderr io.Writer) error {
	flags := flag.NewFlagSet("arena page", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {
		fmt.Fprintln(stderr, "Usage: arena page DIR\n\nWrites the page and its WebAssembly client to DIR, for a server that has no Go toolchain.")
	}
	if err := flags.Parse(args); err != nil {
		return err
	}
	dir := flags.Arg(0)
	if flags.NArg() != 1 || dir == "" {
		return errors.New("name one folder to write the page to: arena page DIR")
	}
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
