package keeper_test

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/test/effort"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/session"
	"github.com/surefoot-go/surefoot/session/keeper"
	"github.com/surefoot-go/surefoot/session/store"
	"github.com/surefoot-go/surefoot/systems"
	"github.com/surefoot-go/surefoot/ticket"
)

var chaosSeeds = flag.Int("seeds", 1, "how many seeds the test of thousands of hand-overs runs")

const chaosTick = 50 * time.Millisecond

// chaos is a fleet in which everything fails at random. Each character's score rises in every tick
// that it is in play. The test keeps its own account of that, and checks each arrival against it.
type chaos struct {
	*fleet
	random  *rand.Rand
	memory  store.Memory
	nodes   []*node
	roamers map[string]*roamer
	// partitions cuts single servers off from the store. calm ends all faults.
	partitions, calm bool
	// mu guards what the calls to the store share with each other.
	mu sync.Mutex

	handOvers, returns, crashes, outages, lostReplies, rolledBack, staleCopies int
}

// node is one run of a server, and its way to the store.
type node struct {
	*match
	store.Store
	c      *chaos
	name   string
	random *rand.Rand
	isDead bool
	// It cannot reach the store between these times. A partition is an outage that others do not have.
	downFrom, downUntil, partitionedUntil time.Time
	stays                                 map[string]*visit
}

// visit is the test's account of one stay.
type visit struct {
	node     *node
	points   int
	hasEnded bool
	// exposed is how long its server had been unable to write when it crashed.
	exposed time.Duration
	// takenInPartition says that its lease ran out, and was taken, while its server alone was cut off.
	takenInPartition bool
}

// roamer is a player, and what its client does to get back into play.
type roamer struct {
	*player
	id       string
	at, home *node
	latest   *visit
	redialAt time.Time
}

func (c *chaos) once(in time.Duration) bool {
	return !c.calm && c.random.Int64N(int64(in)) < int64(chaosTick)
}

func (c *chaos) upTo(most time.Duration) time.Duration {
	return time.Duration(c.random.Int64N(int64(most)))
}

// call runs an operation with the next of a node's faults: an error before it, or after it, or before it and long before its effect.
func (n *node) call(ctx context.Context, operation func()) error {
	n.c.mu.Lock()
	fate, delay := n.random.IntN(100), time.Duration(n.random.Int64N(int64(60*time.Millisecond)))
	if n.c.calm {
		fate = 99
	}
	isDown := time.Now().Before(n.downUntil)
	if !isDown && fate < 6 {
		n.c.lostReplies++
	}
	n.c.mu.Unlock()
	time.Sleep(delay)
	switch {
	case isDown && fate < 20:
		<-ctx.Done()
		return ctx.Err()
	case isDown || fate < 2:
		return errDown
	case fate < 4:
		time.AfterFunc(20*delay, operation)
		return errDown
	case fate < 6:
		operation()
		return errDown
	}
	operation()
	return nil
}

func (n *node) Read(ctx context.Context, players []string) ([]store.Record, error) {
	var records []store.Record
	if err := n.call(ctx, func() { records, _ = n.c.memory.Read(context.Background(), players) }); err != nil {
		return nil, err
	}
	return records, nil
}

func (n *node) Write(ctx context.Context, records []store.Record) ([]bool, error) {
	written := make([]bool, len(records))
	err := n.call(ctx, func() {
		n.c.mu.Lock()
		defer n.c.mu.Unlock()
		for i, r := range records {
			before, _ := n.c.memory.Read(context.Background(), []string{r.Player})
			results, _ := n.c.memory.Write(context.Background(), records[i:i+1])
			latest := n.c.roamers[r.Player].latest
			if written[i] = results[0]; !written[i] || latest == nil || latest.node == n {
				continue
			}
			assert.True(n.c.t, bytes.Equal(before[0].Character, r.Character), "a stale copy of %s was stored", r.Player)
			// A server that is cut off looks dead. Its call may go on hanging for 5 s after that.
			if before[0].State == store.Wanted && r.State != store.Wanted && time.Now().Before(latest.node.partitionedUntil.Add(6*time.Second)) {
				latest.takenInPartition = true
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return written, nil
}

func (c *chaos) startNode(name string) *node {
	n := &node{c: c, name: name, random: rand.New(rand.NewPCG(c.random.Uint64(), 0)), stays: map[string]*visit{}}
	network := simlink.New(c.random.Uint64())
	door := &keeper.Keeper{Grace: 3 * time.Second, Key: key, Store: n, Tickets: ticket.NewChecker(name, time.Now(), key.Public().(ed25519.PublicKey))}
	door.Place = func(keeper.Player, systems.Applicant) (systems.Admission, error) {
		if c.once(20 * chaosTick) {
			return systems.Admission{}, errors.New("between rounds")
		}
		return systems.Admission{Position: [3]float64{100 * float64(c.random.IntN(100))}}, nil
	}
	n.match = newLimitedMatch(c.t, door, network, systems.Limits{IdleTimeout: 2 * time.Second})
	n.network = network
	ecs.On(n.app, n.arrive)
	ecs.On(n.app, func(_ ecs.Entity, gone keeper.Gone) {
		n.stays[gone.ID].hasEnded = true
		if gone.SentTo != "" {
			c.handOvers++
		}
	})
	return n
}

// arrive is the check: a character comes with every point that its last stay gave it, and that stay is over.
func (n *node) arrive(character ecs.Entity, arrived keeper.Arrived) {
	c, r := n.c, n.c.roamers[arrived.ID]
	if arrived.Back {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	points := 0
	if arrived.Restored {
		points = ecs.Get[score](n.app, character).Points
	}
	switch last := r.latest; {
	case last == nil:
		require.Zero(c.t, points)
	case last.hasEnded && points == last.points:
	case last.node.isDead && !last.takenInPartition:
		lost := time.Duration(last.points-points) * chaosTick
		require.True(c.t, 0 <= lost && lost <= 5*time.Second+last.exposed, "%s lost %v in a crash", r.id, lost)
		c.rolledBack++
	default:
		require.True(c.t, last.takenInPartition, "%s has %d points, and had %d in a stay that has ended: %v", r.id, points, last.points, last.hasEnded)
		require.LessOrEqual(c.t, points, last.points)
		c.staleCopies++
	}
	r.latest = &visit{node: n, points: points}
	n.stays[r.id] = r.latest
	ecs.Set(n.app, character, score{points})
}

func (n *node) tick() {
	for who, character := range n.Players() {
		n.stays[who.ID].points++
		ecs.Set(n.app, character, score{n.stays[who.ID].points})
	}
	for _, client := range n.server.Clients(nil) {
		if n.c.once(400 * time.Millisecond) {
			_ = n.Send(client.Client, n.c.anyNode().name) // it refuses while the store is failing
		}
	}
	n.network.Advance(chaosTick)
	require.NoError(n.c.t, n.update(chaosTick))
}

func (c *chaos) anyNode() *node { return c.nodes[c.random.IntN(len(c.nodes))] }

func (c *chaos) crash(i int) {
	old := c.nodes[i]
	old.isDead = true
	for _, v := range old.stays {
		if time.Since(old.downUntil) < 6*time.Second {
			v.exposed = time.Since(old.downFrom)
		}
	}
	c.nodes[i] = c.startNode(old.name)
	c.nodes[i].downFrom, c.nodes[i].downUntil, c.nodes[i].partitionedUntil = old.downFrom, old.downUntil, old.partitionedUntil
	c.crashes++
}

func (c *chaos) cutOff(length time.Duration, nodes ...*node) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, n := range nodes {
		if time.Since(n.downUntil) > 6*time.Second { // or one outage would run into the next
			n.downFrom = time.Now()
		}
		if until := time.Now().Add(length); until.After(n.downUntil) {
			n.downUntil = until
		}
		if len(nodes) == 1 {
			n.partitionedUntil = n.downUntil
		}
	}
	c.outages++
}

func (c *chaos) connect(r *roamer, name string) {
	for _, n := range c.nodes {
		if n.name == name {
			link, err := n.network.Dial(simlink.Conditions{RTT: 40 * time.Millisecond, Loss: 0.02})
			require.NoError(c.t, err)
			require.NoError(c.t, r.Connect(link))
			r.link, r.at, r.redialAt = link, n, time.Time{}
		}
	}
}

func (c *chaos) roam(r *roamer) {
	if r.at != nil {
		_ = r.app.Update(chaosTick) // Err has it too
	}
	switch {
	case len(r.movedTo) > 0:
		target := r.movedTo[0]
		if r.home, r.movedTo = r.at, nil; c.once(20 * chaosTick) { // the target is down
			target, r.home = r.home.name, nil
		}
		c.connect(r, target)
	case !r.redialAt.IsZero():
		if time.Now().After(r.redialAt) {
			c.connect(r, r.at.name)
		}
	case r.at != nil && !r.at.isDead && r.Err() == nil:
		if c.once(10 * time.Second) {
			r.cut(c.t)
			r.redialAt = time.Now().Add(c.upTo(time.Second << c.random.IntN(4)))
		} else if time.Now().Before(r.at.partitionedUntil) && c.once(time.Second) {
			r.cut(c.t) // and it asks for another server, while this one cannot say that it is alive
			r.at, r.home = nil, nil
		} else if c.once(time.Minute) {
			r.Close(session.Goodbye)
			r.at, r.home = nil, nil
		}
	case r.home != nil:
		c.returns++
		c.connect(r, r.home.name)
		r.home = nil
	case c.random.IntN(5) == 0:
		name := c.anyNode().name
		var err error
		r.Token, err = ticket.Sign(key, ticket.Ticket{Player: r.id, Server: name}, time.Now())
		require.NoError(c.t, err)
		c.connect(r, name)
	}
}

func (c *chaos) step() {
	c.now += chaosTick
	// The rare faults come at fixed times, so that every seed has them.
	every := func(period time.Duration) bool { return !c.calm && c.now%period == 0 }
	if every(11 * time.Second) {
		c.crash(c.random.IntN(len(c.nodes)))
	}
	if every(29 * time.Second) {
		c.cutOff(c.upTo(12*time.Second), c.nodes...)
	}
	if c.partitions && every(17*time.Second) {
		c.cutOff(5*time.Second+c.upTo(20*time.Second), c.anyNode())
	}
	for _, n := range c.nodes {
		n.tick()
	}
	for i := range len(c.roamers) {
		c.roam(c.roamers[fmt.Sprint(i)])
	}
	time.Sleep(chaosTick)
	synctest.Wait()
}

func runChaos(t *testing.T, seed uint64, partitions bool, handOvers int) *chaos {
	c := &chaos{fleet: &fleet{t: t}, random: rand.New(rand.NewPCG(seed, 0)), roamers: map[string]*roamer{}, partitions: partitions}
	for i := range 4 {
		c.nodes = append(c.nodes, c.startNode(fmt.Sprint("node:", i)))
	}
	for i := range 24 {
		c.roamers[fmt.Sprint(i)] = &roamer{player: c.newPlayer(""), id: fmt.Sprint(i)}
	}
	defer time.Sleep(time.Minute) // for the calls that are still in flight
	for start := time.Now(); c.handOvers < handOvers; c.step() {
		require.Less(t, time.Since(start), time.Hour, "the hand-overs have stopped")
	}

	c.mu.Lock()
	c.calm = true
	c.mu.Unlock()
	for range 45 * time.Second / chaosTick {
		c.step()
	}
	copies := map[string]int{}
	for _, n := range c.nodes {
		assert.NoError(t, n.Health())
		for who := range n.Players() {
			copies[who.ID]++
			assert.True(t, c.roamers[who.ID].latest == n.stays[who.ID], "a stale copy of %s is in play", who.ID)
		}
		assert.NoError(t, n.Close())
	}
	for id, r := range c.roamers {
		assert.Equal(t, 1, copies[id], "copies of %s", id)
		assert.True(t, r.Joined(), "%s: %v", id, r.Err())
	}
	t.Logf("seed %d: %d hand-overs, %d returns, %d crashes, %d outages, %d failed calls; %d characters lost play in a crash, %d in a partition",
		seed, c.handOvers, c.returns, c.crashes, c.outages, c.lostReplies, c.rolledBack, c.staleCopies)
	return c
}

func TestThousandsOfHandOversLoseAndDoubleNobody(t *testing.T) {
	handOvers := effort.Pick(300, 1500)
	for seed := range uint64(*chaosSeeds) {
		for _, partitions := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				c := runChaos(t, seed, partitions, handOvers)
				if partitions && effort.Full() { // a short run is too short for the rare faults
					assert.NotContains(t, []int{c.returns, c.crashes, c.outages, c.lostReplies, c.staleCopies}, 0, "a kind of fault never happened")
				}
			})
		}
	}
}
