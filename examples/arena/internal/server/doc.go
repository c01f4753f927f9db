// Package server runs one match of the arena on package host, with metrics, and
// records and replays it.
package server
