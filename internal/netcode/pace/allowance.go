package pace

import "time"

// packetCost is the size up to which a packet counts as one against a rate.
const packetCost = 256

// Allowance is how many more packets one end of a connection may send.
type Allowance float64

// Earn adds what a time earns at so many packets a second, up to a limit.
func (a *Allowance) Earn(dt time.Duration, rate, limit float64) {
	*a = Allowance(min(limit, float64(*a)+float64(dt.Seconds()*rate)))
}

// Spend charges for a packet of so many bytes.
func (a *Allowance) Spend(bytes int) { *a -= Allowance(Cost(bytes)) }

// Cost returns how many packets a packet of so many bytes counts as.
func Cost(bytes int) int { return 1 + bytes/packetCost }
