// Package game is what the arena's server, bots and page share: the map, the
// plugin list, the attack, and the components and messages that pass between
// them. The rules that only the server applies are in package rules.
//
// It builds for the browser too, so it imports no transport.
package game
