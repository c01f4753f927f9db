// Package dash is a worked example of a predicted ability: 4 m along the facing
// in 0.25 s, ending at the speed that it began with, at most once a second.
// docs/tutorials.md explains it.
package dash
