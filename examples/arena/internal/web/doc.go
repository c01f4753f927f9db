// Package web serves the arena's page, which runs the real Go client as
// WebAssembly. JavaScript only draws, gathers raw input and shows the net lab.
//
//	client/  the player's side in plain Go, which also builds and is tested natively
//	wasm/    a thin main that joins it to the browser
//	static/  the page: WebGL2, input and panels, in ES modules
//
// The wasm is built with the Go toolchain when a browser first asks for it, and
// is kept in the user's cache folder. Where there is no toolchain, serve a folder
// that [WritePage] wrote.
package web
