package systems

import "time"

// smooth says where the client's own character is drawn.
func (c *Client) smooth(dt time.Duration) error {
	c.proxies.Smoother.Off = c.NoSmoothing
	switch {
	case !c.hasCharacter():
	case c.NoPrediction:
		acknowledged := c.owner.Acknowledged()
		c.proxies.DrawOwn(&acknowledged, dt)
	default:
		c.proxies.DrawOwn(nil, dt)
	}
	return nil
}
