// Package project holds tests of the module as a whole: the direction of its
// imports, what a small program has to compile, and its docs.
package project
