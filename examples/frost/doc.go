// Package frost is a worked example of a custom modifier: a weapon that slows by
// its own amount, and a cleanse. docs/tutorials.md explains it.
package frost
