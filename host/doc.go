// Package host runs a game's server as a process: it listens, ticks the app on
// the real clock, answers health checks, and drains before it stops.
//
//	running, err := host.Start(app, server, host.Config{Listen: ":4433"})
//	fmt.Println(running.Address())
//	err = running.Wait(20 * time.Second)
//
// GET /healthz answers 200 "ok", or 503 "draining", "stalled" or the error of a [Service].
// GET /livez fails only for "stalled", so restart a process by that path. For a browser
// game, set Transport.Handler from package host/page. Packages host/bridge and host/online
// are the client's side. A game that has a loop of its own needs none of this: it calls
// transport.Listen and the app's Update.
package host
