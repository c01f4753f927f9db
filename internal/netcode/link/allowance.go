package link

import "time"

// packetCost is the size up to which a packet counts as one against a rate.
const packetCost = 256

// Allowance is a token bucket: how many more packets one end of a connection may send.
type Allowance float64

// Earn refills the bucket for a time, at rate packets a second, up to a limit.
func (a *Allowance) Earn(dt time.Duration, rate, limit float64) {
	*a = Allowance(min(limit, float64(*a)+float64(dt.Seconds()*rate)))
}

// Spend charges for a packet of a size in bytes.
func (a *Allowance) Spend(bytes int) { *a -= Allowance(costOf(bytes)) }

// costOf returns how many packets a packet of a size in bytes counts as.
func costOf(bytes int) int { return 1 + bytes/packetCost }
