// Package page serves a browser game: its files, and its Go client as WebAssembly.
//
// Give a [Handler] to the listener that the game is played on, so that the client
// can dial location.origin. The client is built with the Go toolchain when a
// browser first asks for it, so a run that no browser visits builds nothing. For a
// server that has no toolchain, [Write] the page to a folder and name that folder in
// [Config.Prebuilt].
//
// A game that is all in Go starts its client with one line:
//
//	<script type="module" src="start.js"></script>
//
// A card over the page then shows a progress bar, errors, and each status of the
// game's online.Link. If the page has an element with the id "status", that element shows them.
// A page with a loading screen of its own imports run from loader.js instead.
// run(report) calls report with {title, detail, progress, reload}, and returns a promise
// that settles when the client ends or cannot start.
//
// A game that draws in JavaScript imports connect from /surefoot/index.js, which is
// the npm package @surefoot-go/client as plain modules: see package host/bridge.
// The package's source is in the folder js, and static/surefoot is compiled from it.
//
// The other routes are /NAME.wasm, /wasm_exec.js, and /build, which starts the
// build and reports on it in lines of JSON. A page of another origin may fetch them only if
// the listener's Limits.Origins lists it. Only a browser on the server's own machine is shown the compiler's errors.
//
// # Size
//
// The client is sent as Brotli where a browser accepts it, and otherwise gzipped. It is smaller than
// the go command would make it: the linker's data segments are joined, some packages that do little of a
// frame's work are not inlined, and Go's and Surefoot's own functions have no line tables. So a stack trace
// names every function, but gives a file and a line only for the game's code. A release of Go that is
// newer than this package keeps all its line tables.
//
// # Where the source is found
//
// The client is built from the same source as the server: the module cache after
// "go install PATH@VERSION", and otherwise the checkout in which the server was compiled.
// A server that was compiled in a checkout with "-trimpath" does not know that folder,
// so start it inside the checkout.
package page
