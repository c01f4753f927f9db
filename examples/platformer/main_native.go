//go:build native && !js

package main

func init() { openWindow = play }
