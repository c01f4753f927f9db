// Package changing has worked examples of a world that changes, each a plugin in a file of its
// own: mud from a grenade, a jump pad, a pickup, a hazard, a lift, a ship and a crate.
package changing

// The tags by which the examples know their zones and bodies.
const (
	MudTag = iota + 1
	PadTag
	CoinTag
	HazardTag
	ButtonTag
	ShipTag
	CrateTag
)
