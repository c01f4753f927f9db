// Package agones connects a game server to Agones, through the REST interface of the
// sidecar in its pod.
//
// [Connect] waits for the sidecar, and gives the host and port by which players reach the
// server. Listen, then call [Sidecar.Ready] and run [Sidecar.KeepHealthy]. Call
// [Sidecar.Shutdown] when the match ends.
//
// A matchmaker reads the address to dial, with its pin, from the GameServer's annotation
// "agones.dev/sdk-address". The port's protocol must be TCPUDP.
package agones
