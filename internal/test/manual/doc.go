// Package manual compiles and runs the manual's blocks of Go that are not quoted from an
// example, with a test for each page. A test in package project requires every block to be in
// some such file, word for word. The blocks use only the public API, so an edit that a change
// forces here is a break, and belongs in CHANGELOG.md.
package manual
