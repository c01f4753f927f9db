//go:build !js

package transport

// ListenAt is Listen with a clock for its certificates.
var ListenAt = listen

// Bind opens one port number for TCP and UDP.
var Bind = bind
