package pieces

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/test/effort"
	"github.com/surefoot-go/surefoot/net"
)

const (
	interval   = 50 * time.Millisecond
	fieldSlots = 700
	fieldReach = 25
)

// field is a server's pieces, with its own record of what each snapshot had.
type field struct {
	source  *Source
	writer  Writer
	random  *rand.Rand
	history [][]*world.Piece
	lastID  components.NetID
}

func newScenery() *world.Scenery {
	w := world.World{Scenery: &world.Scenery{InUse: true}}
	w.SetLevel("", &collision.Level{})
	return w.Scenery
}

func newField(seed uint64) *field {
	f := &field{source: &Source{scenery: newScenery()}, random: rand.New(rand.NewPCG(seed, 1)), history: [][]*world.Piece{nil}}
	f.source.scenery.Serve()
	for slot := range fieldSlots {
		f.source.Add(arche.Entity{}, world.NumberOf(slot))
		f.put(slot, true, f.anywhere(), mgl64.Vec3{})
	}
	return f
}

func (f *field) now() time.Duration { return time.Duration(len(f.history)) * interval }

func (f *field) anywhere() mgl64.Vec3 {
	return mgl64.Vec3{240*f.random.Float64() - 120, 0, 240*f.random.Float64() - 120}
}

func (f *field) put(slot int, isNew bool, place, velocity mgl64.Vec3) {
	scenery := f.source.scenery
	c := components.Scenery{Number: world.NumberOf(slot), Form: components.Form{Solid: true, Size: mgl64.Vec3{1, 3, 1}}}
	c.Motion = components.Motion(world.Steered(collision.Pose{Position: place, Velocity: velocity}, f.now(), 0))
	if isNew || !scenery.InSlot(slot).IsLive() {
		f.lastID++
		scenery.Note(f.lastID, &c, false)
	} else {
		scenery.Note(scenery.InSlot(slot).ID, &c, false)
	}
}

// snapshot steers the first pieces, and moves, replaces or removes a few others.
func (f *field) snapshot(t *testing.T, steered, changed int) {
	scenery := f.source.scenery
	scenery.Advance(f.now())
	for slot := range steered {
		sin, cos := math.Sincos(f.now().Seconds() + float64(slot/4))
		f.put(slot, false, scenery.InSlot(slot).At(f.now()).Position, mgl64.Vec3{2 * cos, 0, 2 * sin})
	}
	for range changed {
		if slot, roll := steered+f.random.IntN(fieldSlots-steered), f.random.IntN(3); roll == 0 {
			scenery.Remove(world.NumberOf(slot))
		} else {
			f.put(slot, roll == 1, f.anywhere(), mgl64.Vec3{})
		}
	}
	require.NoError(t, f.source.Take(int64(len(f.history)), f.now()))
	all := make([]*world.Piece, fieldSlots)
	for slot := range all {
		all[slot] = scenery.InSlot(slot).Newest()
	}
	f.history = append(f.history, all)
}

// traveller is a client that crosses the field, and its link.
type traveller struct {
	*field
	sender      *Sender
	receiver    *Receiver
	place, goal mgl64.Vec3
	loss        float64
	budget      int
	sight       float64
	decks       []uint16
	// onTheWay are the deliveries in both directions, by the snapshot at which they come.
	onTheWay map[int][]func()
	bytes    int
}

func (f *field) traveller(loss float64, budget int) *traveller {
	c := &traveller{field: f, receiver: newReceiver(), loss: loss, budget: budget, sight: 20, onTheWay: map[int][]func(){}}
	c.sender, c.receiver.Scenery = NewSender(f.source, 1, new(world.Views)), newScenery()
	return c
}

func (c *traveller) post(deliver func()) {
	if at := len(c.history) + 1 + c.random.IntN(3); c.random.Float64() >= c.loss {
		c.onTheWay[at] = append(c.onTheWay[at], deliver)
	}
}

func (c *traveller) play(t *testing.T, speed float64) {
	if c.goal.Sub(c.place).Len() < 1 {
		c.goal = c.anywhere()
	}
	c.place = c.place.Add(c.goal.Sub(c.place).Normalize().Mul(speed * interval.Seconds()))
	c.receiver.Scenery.Advance(c.now())
	for _, deliver := range c.onTheWay[len(c.history)] {
		deliver()
	}
	c.sender.Follow(&Focus{Centre: geom.From(c.place), Stride: 8, Reach: fieldReach, Sight: c.sight, Decks: c.decks}, &c.writer)
	for _, chunk := range c.sender.Write(&c.writer, c.budget, c.now()) {
		c.bytes += len(chunk)
		chunk = slices.Clone(chunk)
		c.post(func() { c.read(t, chunk) })
	}
	ack := c.receiver.Ack
	c.post(func() { c.sender.Acknowledge(ack) })
}

// read takes a chunk, and compares any view that it completes with what the server had.
func (c *traveller) read(t *testing.T, chunk []byte) {
	var r net.BitReader
	wire.Open(&r, chunk)
	before := c.receiver.Views.Newest().Name
	_, err := c.receiver.Read(&r, int64(len(c.history)), c.now())
	require.NoError(t, err)
	c.receiver.News = nil
	view := c.receiver.Views.Newest()
	if view.Name == before {
		return
	}
	type described struct {
		id     components.NetID
		motion world.Motion
	}
	inView := func(p *world.Piece) described {
		if p != nil {
			if bounds := p.Bounds(c.now(), c.now()); bounds.Meets(&view.Known) {
				return described{p.ID, p.Motion}
			}
		}
		return described{}
	}
	for slot, piece := range c.history[view.Snapshot] {
		if own := c.receiver.Scenery.PieceAsOf(slot, view.Snapshot); inView(piece) != inView(own) {
			require.Equal(t, inView(piece), inView(own), "slot %d in the view of snapshot %d", slot, view.Snapshot)
		}
	}
}

func TestEveryViewHasJustThePiecesOfItsSnapshot(t *testing.T) {
	for seed := range effort.Pick[uint64](2, 30) {
		f := newField(seed)
		good, lossy, narrow, cut := f.traveller(0.02, 3000), f.traveller(0.3, 3000), f.traveller(0.1, 120), f.traveller(0, 600)
		const snapshots = 700
		roomy := 0
		for n := range snapshots {
			f.snapshot(t, 40, 2+200*(n%150/149))
			if cut.loss = 0.05; n%250 > 130 {
				cut.loss = 1 // for longer than the server remembers a piece's past
			}
			for _, c := range []*traveller{good, lossy, narrow, cut} {
				c.play(t, 7)
			}
			if good.receiver.Views.Newest().Room(geom.From(good.place)) >= fieldReach-2 {
				roomy++
			}
		}
		assert.Greater(t, roomy, snapshots*98/100, "seed %d", seed)
		cut.loss = 0
		for n := range 150 {
			f.snapshot(t, 0, 0)
			for _, c := range []*traveller{good, lossy, narrow, cut} {
				if c.play(t, 0); n == 149 {
					assert.GreaterOrEqual(t, c.receiver.Views.Newest().Room(geom.From(c.place)), float64(fieldReach), "seed %d", seed)
				}
			}
		}
	}
}

func TestASteeredPieceBeyondReachAndSightIsSentLessOften(t *testing.T) {
	bytesAt := func(distance float64) int {
		f := newField(1)
		for slot := range 12 {
			f.put(slot, false, mgl64.Vec3{distance, 0, float64(slot)}, mgl64.Vec3{})
		}
		c := f.traveller(0, 3000)
		for n := range 140 {
			if n == 40 {
				c.bytes = 0
			}
			f.snapshot(t, 12, 0)
			c.play(t, 0)
		}
		got, want := c.receiver.Scenery.InSlot(0).Newest(), f.history[len(f.history)-1][0]
		assert.InDelta(t, want.Motion.Since, got.Motion.Since, float64(8*interval))
		return c.bytes
	}
	assert.Less(t, bytesAt(fieldReach+12), bytesAt(5)/2)
}

// The server judges a shot, and places the riders of a deck, by the snapshot of the shooter's view, however small its box.
func TestAViewComesWithEveryChangeThatItsClientCanSee(t *testing.T) {
	const steered = 4
	f := newField(1)
	c := f.traveller(0, 3000)
	c.sight = 80
	for slot := range steered {
		f.put(slot, false, mgl64.Vec3{c.sight + 8, 0, float64(slot)}, mgl64.Vec3{})
		c.decks = append(c.decks, world.NumberOf(slot))
	}
	const warmUp = 40
	for n := range 300 {
		f.snapshot(t, steered, 2)
		if c.play(t, 0); n < warmUp {
			continue
		}
		c.loss = 0.2
		snapshot := c.receiver.Views.Newest().Snapshot
		for slot, want := range f.history[snapshot] {
			got := c.receiver.Scenery.PieceAsOf(slot, snapshot)
			matters := func(p *world.Piece) bool { return p != nil && (slot < steered || p.Motion.Position.Len() < c.sight) }
			if matters(want) || matters(got) {
				require.True(t, got != nil && want != nil && got.Motion == want.Motion, "slot %d in snapshot %d", slot, snapshot)
			}
		}
	}
}

func TestWideNumbersKeepEveryBit(t *testing.T) {
	var w net.BitWriter
	numbers := []int64{0, math.MaxInt64, math.MinInt64}
	for bit := range 63 {
		numbers = append(numbers, 1<<bit, 1<<bit-1, -1<<bit, -1<<bit-1)
	}
	for _, v := range numbers {
		writeWide(&w, v)
	}
	var r net.BitReader
	r.Reset(w.Data())
	for _, v := range numbers {
		require.Equal(t, v, readWide(&r))
	}
	assert.NoError(t, r.End())
}
