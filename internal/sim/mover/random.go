package mover

import "github.com/surefoot-go/surefoot/components"

// Uint64 makes a runner a random source: SplitMix64 over the bound character's clock.
func (r *Runner) Uint64() uint64 {
	r.Clock.Random += 0x9e3779b97f4a7c15
	return scramble(r.Clock.Random)
}

// Seed returns the first state of a character's random source.
func Seed(server uint64, id components.NetID) uint64 { return scramble(server) ^ scramble(uint64(id)) }

func scramble(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
