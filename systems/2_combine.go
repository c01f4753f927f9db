package systems

import "time"

// combine folds the frame into the last move, if that is unsent and little has changed.
func (c *Client) combine(time.Duration) {
	if !c.NoCombining {
		c.owner.Combine()
	}
}
