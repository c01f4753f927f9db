//go:build !js

package bridge

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

func run(b *bridge, err error) {
	if err == nil {
		err = b.writeTypes(os.Args[1:], os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// writeTypes writes to the file that args name, or else to stdout. It replaces no file but its own.
func (b *bridge) writeTypes(args []string, stdout io.Writer) error {
	types := b.typeScript()
	if len(args) == 0 {
		_, err := io.WriteString(stdout, types)
		return err
	}
	if len(args) > 1 || !strings.HasSuffix(args[0], ".ts") {
		return errors.New("this program is a game's browser client. Natively it writes the game's TypeScript types: give it one file, such as src/game.d.ts")
	}
	old, _ := os.ReadFile(args[0]) // there may be none
	switch {
	case string(old) == types:
		return nil // a dev server that watches the file is left in peace
	case len(old) > 0 && !bytes.HasPrefix(old, []byte(generatedMark)):
		return fmt.Errorf("%s was not written by this program, and is left as it is: name another file", args[0])
	}
	return os.WriteFile(args[0], []byte(types), 0o644)
}
