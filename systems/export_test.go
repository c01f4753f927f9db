package systems

import (
	"reflect"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// field reaches an unexported field of another package's struct, so that no
// package needs a way in for tests.
func field[T any](root any, path ...string) *T {
	v := reflect.ValueOf(root).Elem()
	for _, name := range path {
		v = v.FieldByName(name)
	}
	return reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Interface().(*T)
}

// Age makes a new server as old as one that has run for so long and given out so many ids.
func (s *Server) Age(uptime time.Duration, snapshots int64, ids uint32) {
	s.tick.Now = uptime
	*field[time.Duration](&s.roster.Cadence, "due") = uptime
	s.roster.Cadence.Number = snapshots
	s.lastID = components.NetID(ids)
	s.lastClient = components.ClientID(ids)
}

// AgeControl sets both ends' counters as if a client, with nothing in flight, had played for long.
func AgeControl(s *Server, c *Client, moves int64, corrections uint16) {
	owner := s.byClient[c.Stats().Client].seat.Character.Owner
	saved := c.SavedMoves()
	for i := range saved {
		saved[i].Number += moves
	}
	sent, acknowledged := field[int64](c.owner, "moves", "Sent"), field[int64](c.owner, "moves", "Acknowledged")
	for _, number := range []*int64{sent, acknowledged, field[int64](owner, "received"), field[int64](owner, "done")} {
		*number += moves
	}
	*field[uint16](owner, "corrections", "number") = corrections
	*field[uint16](owner, "corrections", "echoed") = corrections
	*field[uint16](c.owner, "corrections", "applied") = corrections
}

// Hello returns the hello that an app's client sends.
func (c *Client) Hello() wire.Hello { return c.hello() }

// ForgeSets has a client's moves name what forge makes of the set that they name now.
func ForgeSets(c *Client, forge func(held uint32) uint32) {
	held := uint32(c.proxies.Sets.NewestName())
	err := c.stages.Add(inputStage, "forge", func(time.Duration) {
		(*field[[]uint32](c.owner, "next", "input"))[wire.LaneSet] = forge(held)
	}, ecs.After("client.input"))
	if err != nil {
		panic(err)
	}
}
