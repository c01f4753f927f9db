package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/arena/internal/misuse"
	"github.com/surefoot-go/surefoot/examples/arena/internal/server"
)

const charactersUsage = `Usage: arena characters -store FOLDER|ADDRESS [-json]

Prints a line for each stored character, and changes none. It fails if any of them cannot be opened.
-store can come from the environment, as ARENA_STORE.
`

func listCharacters(stop stops, args []string, stdout, _ io.Writer) error {
	f := newFlags("arena characters", charactersUsage, stdout)
	address := f.String("store", "", "the `folder` or postgres:// address that \"arena serve -store\" was given")
	asJSON := f.Bool("json", false, "print lines of JSON, not text")
	if err := f.parse(args, 0); err != nil {
		return err
	}
	if err := f.fillFromEnvironment(); err != nil {
		return err
	}
	if *address == "" {
		return misuse.Errorf("-store is missing: give the folder or the postgres:// address")
	}
	// Opening would create the folder, and show a mistyped name as an empty store.
	if _, err := os.Stat(*address); err != nil && isFolder(*address) {
		return fmt.Errorf("-store: %w", err)
	}
	opened, closeStore, err := openStore(stop.soon, *address)
	if err != nil {
		return err
	}
	defer closeStore()
	var all, damaged int
	for c, err := range server.Characters(stop.soon, opened) {
		if err == nil {
			err = printCharacter(stdout, c, *asJSON)
		}
		if err != nil {
			return err
		}
		if all++; c.Error != "" {
			damaged++
		}
	}
	if damaged > 0 {
		return fmt.Errorf("%d of %d characters cannot be opened", damaged, all)
	}
	return nil
}

func printCharacter(out io.Writer, c server.Stored, asJSON bool) (err error) {
	switch {
	case asJSON:
		return json.NewEncoder(out).Encode(c)
	case c.Character == nil:
		_, err = fmt.Fprintf(out, "%q: %s\n", c.Player, game.Printable(c.Error))
		return err
	}
	where := "last on"
	if c.Held {
		where = "on"
	}
	_, err = fmt.Fprintf(out, "%q: %s, %s, score %d, health %d, %s %s\n", c.Player, c.Name, cmp.Or(c.Kind, "default kind"), c.Score, c.Health, where, c.Server)
	return err
}
