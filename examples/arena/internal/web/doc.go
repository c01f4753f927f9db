// Package web is the arena's page, which runs the real Go client as
// WebAssembly. JavaScript only draws, gathers raw input and shows the net lab.
//
//	client/  the player's side in plain Go, which also builds and is tested natively
//	wasm/    a thin main that joins it to the browser
//	static/  the page: WebGL2, input and panels, in ES modules
//
// Package host/page builds the wasm and serves it with these files.
package web
