// Package server hosts one match of the arena: it listens, ticks the game,
// answers /healthz and /metrics, drains, and records and replays.
package server
