//go:build !unix

package lane

// dontWait is never used here: on Windows quic-go calls ReadFrom, so the reader never pauses.
const dontWait = 0
