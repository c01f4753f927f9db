package proxy

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/picture"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// timeToStop returns how long a character may go on at its last speed. For one
// that was braking, that covers only the way it had left, or it would overshoot.
func timeToStop(rows *catalog.RowFormat, rp *replica.Replica) time.Duration {
	// A character that takes turns goes on for its lateness too, to cover a lost turn.
	limit := picture.MaxExtrapolation + rp.Lateness()
	last := len(rp.Samples) - 1
	middle := rp.Before(last)
	first := rp.Before(middle)
	if first < 0 {
		return limit
	}
	samples := [3]components.ProxySample{rp.Samples[first], rp.Samples[middle], rp.Samples[last]}
	var speeds, seconds [2]float64
	for i := range speeds {
		seconds[i] = (samples[i+1].Time - samples[i].Time).Seconds()
		speeds[i] = exact.Distance(rows.PositionIn(samples[i].Values), rows.PositionIn(samples[i+1].Values)) / seconds[i]
	}
	braking := 2 * (speeds[0] - speeds[1]) / (seconds[0] + seconds[1])
	if !(braking > 0 && speeds[1] > 0) {
		return limit
	}
	speed := max(0, speeds[1]-float64(braking*seconds[1]/2))
	return time.Duration(min(speed*speed/(2*braking)/speeds[1], limit.Seconds()) * float64(time.Second))
}
