// Package page serves a browser game: its files, and its Go client as WebAssembly.
//
// Give a [Handler] to the listener that the game is played on, so that the client
// can dial location.origin. The client is built with the Go toolchain when a
// browser first asks for it, so a run that no browser visits builds nothing. For a
// server that has no toolchain, [Write] the page to a folder and name that folder in
// [Config.Prebuilt].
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
// The client is built from the same source as the server: the module cache after
// "go install PATH@VERSION", and otherwise the checkout in which the server was compiled.
// A server that was compiled in a checkout with "-trimpath" does not know that folder,
// so start it inside the checkout.
package page
