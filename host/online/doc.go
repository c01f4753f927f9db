// Package online keeps a game's client connected to its server, natively or in a browser.
//
// List a [Link] beside the *systems.Client. The link dials, dials again whenever the
// connection is lost, and says in plain words why there is no game. A lost connection
// is then no error of the app's Update.
//
// In a page that package host/page serves, the page shows each [Status], runs
// [Link.Frame] while its tab is hidden, and joins again after the Back button.
package online
