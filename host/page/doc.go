// Package page serves a browser game: its files, and its Go client as WebAssembly.
//
// Give a [Handler] to the listener that the game is played on, so that the client
// can dial location.origin. The client is built with the Go toolchain when a
// browser first asks for it, and is kept in the user's cache folder until its
// source changes. For a server that has no toolchain, [Write] the page to a folder
// and name that in [Config.Prebuilt].
//
// A page starts the client with one line, and may have an element with the id
// "status", which shows progress and errors:
//
//	<script type="module" src="start.js"></script>
//
// A page with a loading screen of its own imports run from loader.js instead.
// run(report) calls report with {title, detail, progress}, and returns a promise
// that settles when the client ends or cannot start.
//
// The other routes are /NAME.wasm, /wasm_exec.js, and /build, which starts the
// build and reports on it in lines of JSON. Only a browser on the server's own
// machine is shown the compiler's errors.
//
// # Where the source is found
//
// The last four builds are kept under surefoot/NAME in the cache folder, by a hash of the source
// and the Go version. A run that no browser visits builds nothing.
//
//   - "go run" or "go install" in a checkout: That checkout, from any folder. Install it again
//     after you change the source.
//   - "go install PATH@VERSION": The module cache, with or without "-trimpath".
//   - A checkout, with "-trimpath": The checkout around the working folder, or around the program.
package page
