package collision

// Level returns the level that the moment is of. It must not be changed.
func (m Moment) Level() *Level { return m.level }

// IsOn reports whether the body with an index blocks at the moment.
func (m Moment) IsOn(body int) bool { return m.level.IsOn(body, m.time, m.switches) }
