package main

import (
	"io"

	"github.com/surefoot-go/surefoot/examples/arena/internal/misuse"
	"github.com/surefoot-go/surefoot/examples/arena/internal/web"
)

const pageUsage = `Usage: arena page DIR

Writes the page and its WebAssembly client to DIR, for a server that has no Go toolchain.`

func page(args []string, stdout, stderr io.Writer) error {
	f := newFlags("arena page", pageUsage, stdout)
	if err := f.parse(args, 1); err != nil {
		return err
	}
	if f.Arg(0) == "" {
		return misuse.Errorf("name the folder to write the page to: arena page DIR")
	}
	return web.WritePage(f.Arg(0), stdout, stderr)
}
