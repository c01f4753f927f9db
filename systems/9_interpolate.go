package systems

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/replica"
)

// maxExtrapolation is how long a character goes on after its snapshots run out.
const maxExtrapolation = 100 * time.Millisecond

// interpolate shows every entity as it was at the proxy time.
func (c *Client) interpolate(dt time.Duration) error {
	now := c.ProxyTime()
	for _, r := range c.entities {
		rp, controlled := r.replica, c.owner != nil && c.owner.remoteEntity == r
		switch {
		case r.doomed:
		case controlled:
			if rp != nil && rp.Audience == replica.Controller && c.controlling() {
				rp.At(now) // lets it drop old samples
				c.showReplicated(r, replica.Span{From: rp.Newest(), To: rp.Newest()})
			}
		case rp == nil || rp.Audience == replica.Controller:
			// Control is on its way, or has just been taken.
			if (rp == nil || rp.Gone) && now >= r.keepUntil {
				c.doom(r)
			}
		case rp.Gone && now >= rp.GoneAt:
			c.deliverEvents(r, now+time.Hour)
			c.doom(r)
		case !r.entity.IsZero() || now >= rp.Samples[0].Time:
			c.showProxy(r, now, dt)
		}
	}
	return nil
}

func (c *Client) showProxy(r *remoteEntity, now, dt time.Duration) {
	rp, world := r.replica, c.core.app.World()
	span, overdue := rp.At(now)
	c.create(r, span.From[c.core.rows.character] != 0)
	if history := world.GetUnchecked(r.entity, c.core.history); history != nil {
		(*components.ProxyHistory)(history).Samples = rp.Samples
	}
	if !r.ownerShown && now >= rp.Since {
		r.ownerShown = true
		var owner components.Owner
		if rp.Audience == replica.Owner {
			owner.Client = c.stats.Client
		}
		ecs.Set(c.core.app, r.entity, owner)
	}
	fields := span
	if span.Share >= 1 {
		fields = replica.Span{From: span.To, To: span.To}
	}
	c.showReplicated(r, fields)
	if r.isCharacter {
		c.showPredicted(r, c.core.rows.uncut(fields))
		c.placeProxy(r, span, overdue, dt)
	}
	r.lastSnapshot = rp.Samples[len(rp.Samples)-1].Snapshot
	c.deliverEvents(r, now)
}

// showPredicted writes only the components that differ from what they hold. Most
// of a character's never do.
func (c *Client) showPredicted(r *remoteEntity, span replica.Span) {
	proxied := c.core.rows.proxied
	if r.settled == nil {
		r.settled, r.settledAt = make([]bool, len(proxied)), slices.Clone(span.From)
	}
	for i, state := range proxied {
		from, held := state.in(span.From), state.in(r.settledAt)
		steady := slices.Equal(from, state.in(span.To)) && state.blend == nil
		if steady && r.settled[i] && slices.Equal(from, held) {
			continue
		}
		state.show(c.core.partOf(r.entity, state.component), span)
		r.settled[i] = steady
		copy(held, from)
	}
}

func (c *Client) showReplicated(r *remoteEntity, span replica.Span) {
	world := c.core.app.World()
	for _, g := range c.core.replicated {
		present, has := span.From[g.present] != 0, world.HasUnchecked(r.entity, g.component)
		if present && !has {
			c.core.editor.Add(r.entity, g.component)
		} else if has && !present {
			c.core.editor.Remove(r.entity, g.component)
		}
		if present {
			g.show(world.GetUnchecked(r.entity, g.component), span)
		}
	}
}

// placeProxy gives a character its place in the world, and hides the jump where
// a guess proves wrong.
func (c *Client) placeProxy(r *remoteEntity, span replica.Span, overdue, dt time.Duration) {
	state, shown := c.core.movementOf(r.entity), c.core.shownOf(r.entity)
	p := picture{rows: r.replica, span: span, proxyTime: c.ProxyTime(), worldTime: c.Time(), overdue: overdue}
	seen := c.core.sight(&p)
	if f := &c.core.rows; state.Grounded() && p.span.Share > 0 && !f.groundedIn(p.span.To) {
		// It is drawn leaving the ground from the start of the span.
		state.Mode = components.Mode(p.span.To[f.mode.at])
	}
	if overdue > 0 {
		c.extrapolate(&seen, state.Grounded(), overdue, c.timeToStop(r.replica))
	}
	news := r.replica.Samples[len(r.replica.Samples)-1].Snapshot != r.lastSnapshot
	switch {
	case !r.drawn || seen.cuts != r.last.cuts:
		shown.Offset, shown.YawOffset = mgl64.Vec3{}, 0
	case r.guess && news:
		expected := exact.AddScaled(r.last.Position, r.last.velocity, dt.Seconds())
		c.hideJump(shown, expected.Sub(seen.Position), exact.Turn(seen.Yaw, r.last.Yaw))
	}
	r.last, r.drawn, r.guess = seen, true, overdue > 0
	state.Position, state.Yaw, state.Velocity = seen.Position, seen.Yaw, seen.velocity
	if !state.Grounded() {
		state.Deck = 0
	}
	c.draw(shown, state.Position, state.Yaw, dt)
}

// timeToStop returns how long a character may go on at its last speed. For one
// that was braking, that covers only the way it had left, or it would overshoot.
func (c *Client) timeToStop(rp *replica.Replica) time.Duration {
	last := len(rp.Samples) - 1
	middle := rp.Before(last)
	first := rp.Before(middle)
	if first < 0 {
		return maxExtrapolation
	}
	samples := [3]components.ProxySample{rp.Samples[first], rp.Samples[middle], rp.Samples[last]}
	var speeds, seconds [2]float64
	for i := range speeds {
		seconds[i] = (samples[i+1].Time - samples[i].Time).Seconds()
		speeds[i] = exact.Distance(c.core.rows.positionIn(samples[i].Values), c.core.rows.positionIn(samples[i+1].Values)) / seconds[i]
	}
	braking := 2 * (speeds[0] - speeds[1]) / (seconds[0] + seconds[1])
	if !(braking > 0 && speeds[1] > 0) {
		return maxExtrapolation
	}
	speed := max(0, speeds[1]-float64(braking*seconds[1]/2))
	return time.Duration(min(speed*speed/(2*braking)/speeds[1], maxExtrapolation.Seconds()) * float64(time.Second))
}

// extrapolate carries a character on in a straight line, up to the first thing in its way.
func (c *Client) extrapolate(seen *sighting, grounded bool, overdue, limit time.Duration) {
	travel := exact.Scale(seen.velocity, min(overdue, limit).Seconds())
	// A ball at the capsule's middle clears the floor and steps that a walker follows.
	probe := collision.Capsule{Position: seen.Position, Radius: seen.Capsule.Radius, Height: seen.Capsule.Height}
	if grounded {
		probe.Position[1] += float64(probe.Height/2) - probe.Radius
		probe.Height = 0
	}
	if hit, blocked := c.Level().Sweep(probe, travel); blocked {
		travel, seen.velocity = exact.Scale(travel, hit.Fraction), mgl64.Vec3{}
	}
	if seen.Position = seen.Position.Add(travel); overdue > limit {
		seen.velocity = mgl64.Vec3{}
	}
}

func (c *Client) deliverEvents(r *remoteEntity, now time.Duration) {
	for r.replica.NextEvent(now, &c.event) {
		if ecs.Alive(c.core.app, r.entity) {
			c.core.deliver(r.entity, &c.event)
		}
	}
}
