// Package exact is the maths of the simulation: every function gives the same
// bits on amd64, arm64 and wasm, so a client and a server that run the same
// move agree exactly.
//
// Two things make ordinary Go differ between targets. The compiler fuses a*b+c
// into one rounding on arm64 and with GOAMD64=v3, even through a variable or an
// inlined call such as mgl64's Dot, Cross, Len, Normalize or Mul. And math's
// Sin, Cos, Atan2, Exp, Pow, Log and Hypot differ in their last bits. Use this
// package in their place, and write a product that feeds a sum as Mul(a, b) or
// float64(a*b). Addition, subtraction, division, and math's Sqrt, Abs, Floor,
// Round and Mod are safe. To list the fused lines of a package:
//
//	GOARCH=arm64 go build -gcflags=-d=fmahash=vy ./pkg
//
// Angles are in degrees. +Y is up, yaw 0 faces -Z, and positive yaw turns left.
// A NaN result is NaN on every target, but its bits may differ.
package exact
