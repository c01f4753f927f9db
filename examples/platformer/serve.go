//go:build !js

package main

import (
	"embed"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"log/slog"
	"net"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/host"
	"github.com/surefoot-go/surefoot/host/page"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/systems"
)

//go:embed page
var pageFiles embed.FS

// openWindow is set by the build tag "native". Without it the server needs no cgo and no screen.
var openWindow func(address string) error

func main() {
	listen := flag.String("listen", "127.0.0.1:8080", "serve on this `address`")
	join := flag.String("join", "", "play on the server at this `address`, with -tags native")
	flag.Parse()
	var err error
	switch {
	case *join == "":
		err = serve(*listen)
	case openWindow == nil:
		log.Fatal("-join needs a window: go run -tags native . -join ADDRESS")
	default:
		err = openWindow(*join)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func serve(listen string) error {
	w, err := loadWorld()
	if err != nil {
		return err
	}
	r := &rules{world: w}
	r.server = &systems.Server{Admit: r.admit, SnapshotRate: 30, Logger: slog.Default()}
	app, err := ecs.New(append(w.plugins(), r.server, r)...)
	if err != nil {
		return err
	}
	files, _ := fs.Sub(pageFiles, "page") // the name is valid
	// The page runs this same package, built for the browser.
	handler, err := page.Handler(page.Config{Files: files, Logger: slog.Default()})
	if err != nil {
		return err
	}
	running, err := host.Start(app, r.server, host.Config{Listen: listen, Transport: transport.Config{Handler: handler}})
	if _, isOfPort := errors.AsType[*net.OpError](err); isOfPort {
		return fmt.Errorf("%w\nChoose another address with -listen, such as -listen 127.0.0.1:0 for any free port", err)
	} else if err != nil {
		return err
	}
	fmt.Printf("Play at %s\nWindows join with -join '%s'\n", running.URL(), running.Address())
	if openWindow == nil {
		return running.Wait(20 * time.Second)
	}
	defer running.Close("the host has left")
	return openWindow(running.Address())
}
