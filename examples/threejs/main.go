// Sky Garden's server. It also serves the page that Vite has built, and the Go client.
package main

import (
	"flag"
	"fmt"
	"log"
	"log/slog"
	"os"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/host"
	"github.com/surefoot-go/surefoot/host/page"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/systems"

	"example.com/skygarden/game"
)

// policy lets three.js load the textures inside a glTF file, which the default policy would not.
const policy = "img-src 'self' blob: data:; connect-src 'self' blob: data: https: ws: wss:"

// viteOrigins are the pages of "npm run dev".
var viteOrigins = []string{"http://localhost:*", "http://127.0.0.1:*"}

func main() {
	listen := flag.String("listen", "127.0.0.1:8080", "serve on this `address`")
	flag.Parse()
	if err := serve(*listen); err != nil {
		log.Fatal(err)
	}
}

func serve(listen string) error {
	world, err := game.Load()
	if err != nil {
		return err
	}
	server := &systems.Server{Logger: slog.Default()}
	app, err := ecs.New(append(world.Plugins(), server, &rules{server: server, spawns: world.Spawns})...)
	if err != nil {
		return err
	}
	handler, err := page.Handler(page.Config{Files: os.DirFS("dist"), Client: "./client", Policy: policy, Logger: slog.Default()})
	if err != nil {
		return fmt.Errorf(`reading the page from dist, which "npm run build" makes: %w`, err)
	}
	running, err := host.Start(app, server, host.Config{
		Listen:    listen,
		Transport: transport.Config{Handler: handler, Limits: net.Limits{Origins: viteOrigins}},
	})
	if err != nil {
		return fmt.Errorf("%w; -listen names another address", err)
	}
	fmt.Println("Play at", running.URL())
	return running.Wait(time.Second)
}
