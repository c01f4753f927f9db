// Package bridge lets JavaScript play a game whose rules are Go plugins. The game's
// client is a main package that lists them:
//
//	func main() { bridge.Run(game.Plugins()...) }
//
// Built for a browser, the program serves the npm package @surefoot-go/client. Run
// natively, it writes the TypeScript types of the game's input, components, events
// and messages. docs/javascript.md is the manual.
//
// The page gets every type that the plugins have declared to package systems.
// [Component], [Event], [Input] and [Command] add types that only the client has.
//
// # How it works
//
// The bridge describes the memory layout of each type once, as JSON. After each
// frame it lists the address of each entity's components, and JavaScript reads
// and writes them in place. Nothing is copied, and the addresses hold until the next
// call. Only run_js.go knows of JavaScript: the rest is one function, call, over one
// block of memory, exchange.
package bridge
