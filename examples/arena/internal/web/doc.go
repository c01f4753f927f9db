// Package web is the arena's page, which runs the real Go client as
// WebAssembly. JavaScript only draws, gathers raw input and shows the net lab.
//
//	client/  the player's side in plain Go, which also builds and is tested natively
//	wasm/    a thin main that puts it behind package host/bridge
//	static/  the page: WebGL2, input and panels, in ES modules
//
// Package host/page builds the wasm and serves it with these files.
//
// To draw something new, add a field to client.Figure. JavaScript gets it under the same name. In
// the browser's console, "arenaFrame" is the newest frame, and "arenaGame" is the bridge's Game.
//
// The tests play two pages in headless Chromium, one on each transport. With
// SUREFOOT_REQUIRE_BROWSER=1 they also try a phone's screen and touches, the keys after a click
// in the panel, a stalled trial, names, tickets and the notices.
package web
