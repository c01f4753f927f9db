// Package bots plays the arena. A Brain is a plugin that writes a client's input
// as a person would, from what that client can see. A Swarm runs brains as real
// clients of a server.
package bots
