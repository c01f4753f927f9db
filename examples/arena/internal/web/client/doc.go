// Package client is the player's side of the arena's page: the same plugins as
// the server's, the controls, the camera and the net lab.
//
// The page hands raw input to [Session.Advance], and draws the [Frame] and [News]
// that it leaves. Nothing here knows of a browser, so it is tested natively.
package client
