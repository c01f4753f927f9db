// Package platformertest plays examples/platformer, which is a module of its own, in a browser.
package platformertest
