package replica

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net"
)

// A snapshot marks the entities that the client's moves collide with or sense.
// Marked entities are sent in every snapshot, ahead of all others. A client that
// has received the whole snapshot knows exactly which entities were marked, and
// holds the same rows for them as the server.

const (
	// MaxMarks is the most marks in one snapshot.
	MaxMarks = 1024
	// The first sureMarks are kept whatever the budget. All marks together may take
	// markShare of the budget, which leaves the rest to unmarked entities.
	sureMarks = 32
	markShare = 0.75
	// These are estimates, in bits: of a mark with and without a velocity, and of an entity's first entry.
	movingMarkBits, restingMarkBits, firstEntryBits = 26, 5, 256
	// runBits ends a run of marks. A run is never split between datagrams.
	runBits = 8 * 200
)

// Pace is what a mark adds to a character's row, so that moves can extrapolate the character.
type Pace struct {
	// Velocity is quantized, and in the space of the row.
	Velocity [3]int32
	// StopsIn is the quantized time until a braking character stops, or zero.
	StopsIn int32
	// Head is the network ID of the character on whose head it stands, or zero.
	Head uint32
	// InWorld replaces the row's position and yaw, and puts Velocity in world space. It is
	// for a character on a deck that the client's moves may not have.
	InWorld  bool
	Yaw      uint16
	Position [3]int32
	// Later is by how many milliseconds that position is newer than the row, which may have rested for long.
	Later int64
}

// Mark is a marked entity, on the server. List the most important marks first.
type Mark struct {
	Source *Source
	Pace   Pace
	// Distance is how near the entity can come to the centre of the viewer's Coverage, in metres.
	Distance float64
	// Optional entities give way to the other marked ones when a snapshot overflows.
	Optional bool
	// Sent is set by Write. It is false if the viewer does not show the source, or if there was no room.
	Sent bool
	slot int
}

// Marked is a marked entity, on a client.
type Marked struct {
	Replica *Replica
	Pace    Pace
	slot    int
}

// Coverage is a sphere in which every character is marked, unless the game hides
// it. The zero value covers nothing.
type Coverage struct {
	// centre and radius are in coverageSteps.
	centre [3]int32
	radius int32
}

// coverageSteps is how many steps make a metre.
const coverageSteps = 4

// NewCoverage returns a quantized sphere.
func NewCoverage(centre mgl64.Vec3, radius float64) (c Coverage) {
	const largest = 1 << 30
	for axis, v := range centre {
		c.centre[axis] = int32(math.Round(min(max(float64(v*coverageSteps), -largest), largest)))
	}
	c.radius = int32(min(float64(radius*coverageSteps), largest))
	return c
}

// Centre returns the sphere's centre.
func (c *Coverage) Centre() mgl64.Vec3 {
	return exact.Scale(mgl64.Vec3{float64(c.centre[0]), float64(c.centre[1]), float64(c.centre[2])}, 1.0/coverageSteps)
}

// Radius returns the sphere's radius in metres.
func (c *Coverage) Radius() float64 { return float64(c.radius) / coverageSteps }

// Exclude shrinks the sphere to leave out a character at a distance from its centre.
func (c *Coverage) Exclude(distance float64) {
	if distance <= c.Radius() {
		c.radius = max(int32(math.Ceil(float64(distance*coverageSteps)))-1, 0)
	}
}

// Contains reports whether another sphere lies within this one.
func (c *Coverage) Contains(centre mgl64.Vec3, radius float64) bool {
	return c.radius > 0 && exact.Distance(centre, c.Centre())+radius <= c.Radius()
}

// Shows reports whether the viewer shows a source. Asking again about the same source is quick.
func (v *Viewer) Shows(source *Source) bool { return v.slotOf(source) >= 0 }

func (v *Viewer) slotOf(source *Source) int {
	hint := &v.hints[uint32(source.Index)%uint32(len(v.hints))]
	if index := int(*hint) - 1; index >= 0 && v.slots[index].holds(source.Index) {
		return index
	}
	index := 0
	if at, known := v.unwatched[source.Index]; known {
		index = int(at)
	}
	for index < len(v.slots) && !v.slots[index].holds(source.Index) {
		index++
	}
	if index == len(v.slots) {
		return -1
	}
	v.unwatch(index)
	*hint = uint16(index + 1)
	return index
}

// pinMarks makes the marked slots due, as many as fit a budget of so many bits.
// It returns an estimate of the bits that the marks themselves will take.
func (v *Viewer) pinMarks(marks []Mark, budget int) (markBits int) {
	room := float64(markShare * float64(budget))
	for i := range marks {
		m := &marks[i]
		if m.slot = -1; i < sureMarks || room > 0 {
			m.slot = v.slotOf(m.Source)
		}
		if m.slot < 0 {
			continue
		}
		bits := restingMarkBits
		if m.Pace != (Pace{}) {
			bits = movingMarkBits
		}
		markBits += bits
		room -= float64(bits) + v.entryBits(&v.slots[m.slot])
		v.pin(m.slot, m.Optional)
	}
	return markBits
}

// entryBits estimates the size of a slot's entry in this snapshot.
func (v *Viewer) entryBits(s *slot) float64 {
	switch {
	case s.held == 0:
		return firstEntryBits
	case v.isMoving(s):
		return v.turns.cost
	}
	return 0
}

// pin puts a slot in this snapshot, and keeps it from taking turns.
func (v *Viewer) pin(index int, optional bool) {
	s, now := &v.slots[index], v.table.snapshot
	s.pinnedIn = uint16(now)
	s.isPinned, s.isOptional = true, optional
	s.level = 0
	switch {
	case s.state == queued:
		v.start(index)
	case s.state == asleep:
		return
	case s.rung > 0:
		v.startRamp(index, 0, false)
	}
	v.schedule(index, now)
}

// stillPinned reports whether a slot has been marked since about the last plan.
func (v *Viewer) stillPinned(s *slot) bool {
	s.isPinned = s.isPinned && uint16(v.table.snapshot)-s.pinnedIn <= planEvery
	return s.isPinned
}

// markRuns is one snapshot's marks, encoded in runs that each decode alone.
type markRuns struct {
	bits net.BitWriter
	// ends are the bit positions at which the runs end.
	ends []int
}

// writeMarks encodes the marks whose rows the client will have once this snapshot
// arrives. It shrinks the viewer's Coverage to leave out the others.
func (v *Viewer) writeMarks(runs *markRuns, marks []Mark) {
	w := &runs.bits
	w.Reset()
	runs.ends = runs.ends[:0]
	slices.SortFunc(marks, func(a, b Mark) int { return cmp.Compare(a.slot, b.slot) })
	anySent := false
	for i := range marks {
		m := &marks[i]
		m.Sent = m.slot >= 0 && v.slots[m.slot].audience != CharacterOwner && (v.slots[m.slot].sent|v.slots[m.slot].held)&1 != 0
		if anySent = anySent || m.Sent; !m.Sent {
			v.Coverage.Exclude(m.Distance)
		}
	}
	if !anySent && v.Coverage.radius == 0 {
		return
	}
	for coverage := v.Coverage; len(marks) > 0 || len(runs.ends) == 0; coverage = (Coverage{}) {
		w.Bool(true)
		coverage.write(w)
		marks = writeRun(w, marks)
		runs.ends = append(runs.ends, w.Len())
	}
}

// writeRun writes marks up to the length of a run, and returns the rest.
func writeRun(w *net.BitWriter, marks []Mark) []Mark {
	for next, end := 0, w.Len()+runBits; len(marks) > 0 && w.Len() < end; marks = marks[1:] {
		if m := &marks[0]; m.Sent {
			w.Bool(true)
			countCode.write(w, uint64(m.slot-next))
			m.Pace.write(w)
			next = m.slot + 1
		}
	}
	w.Bool(false)
	return marks
}

// readMarks reads the runs at the end of a datagram.
func (rc *Receiver) readMarks(r *net.BitReader) {
	rc.stagedMarks, rc.stagedCoverage = rc.stagedMarks[:0], Coverage{}
	for r.Bool() {
		rc.stagedCoverage.read(r)
		for slot := 0; r.Bool(); slot++ {
			slot += countCode.readUpTo(r, MaxSlots)
			mark := Marked{slot: slot}
			mark.Pace.read(r)
			if len(rc.stagedMarks) == MaxMarks {
				r.Fail(errTooLarge)
				return
			}
			rc.stagedMarks = append(rc.stagedMarks, mark)
		}
	}
}

func (c *Coverage) write(w *net.BitWriter) {
	if w.Bool(c.radius > 0); c.radius > 0 {
		w.Uint(uint64(c.radius))
		for _, v := range c.centre {
			w.Int(int64(v))
		}
	}
}

// read leaves the sphere unchanged if the run has none.
func (c *Coverage) read(r *net.BitReader) {
	if r.Bool() {
		c.radius = int32(r.Count(math.MaxInt32))
		for axis := range c.centre {
			c.centre[axis] = int32(r.Int())
		}
	}
}

// write spends one bit on a character at rest, and few on the numbers that are usually zero.
func (p *Pace) write(w *net.BitWriter) {
	if w.Bool(*p != Pace{}); *p == (Pace{}) {
		return
	}
	distanceCode.writeInt(w, int64(p.Velocity[0]))
	distanceCode.writeInt(w, int64(p.Velocity[2]))
	for _, v := range [...]int32{p.Velocity[1], p.StopsIn, int32(p.Head)} {
		if w.Bool(v != 0); v != 0 {
			distanceCode.writeInt(w, int64(v))
		}
	}
	if w.Bool(p.InWorld); p.InWorld {
		for _, v := range p.Position {
			w.Int(int64(v))
		}
		w.Bits(uint64(p.Yaw), 16)
		w.Int(p.Later)
	}
}

func (p *Pace) read(r *net.BitReader) {
	if !r.Bool() {
		return
	}
	unlessZero := func() int32 {
		if r.Bool() {
			return int32(distanceCode.readInt(r))
		}
		return 0
	}
	p.Velocity[0] = int32(distanceCode.readInt(r))
	p.Velocity[2] = int32(distanceCode.readInt(r))
	p.Velocity[1] = unlessZero()
	p.StopsIn = unlessZero()
	p.Head = uint32(unlessZero())
	if p.InWorld = r.Bool(); p.InWorld {
		for axis := range p.Position {
			p.Position[axis] = int32(r.Int())
		}
		p.Yaw = uint16(r.Bits(16))
		p.Later = r.Int()
	}
}

// Marks returns the newest snapshot's marks. It reports false until all of that snapshot has been read.
func (rc *Receiver) Marks() ([]Marked, bool) {
	if !rc.isWhole() {
		return nil, false
	}
	for i := range rc.marks {
		rc.marks[i].Replica = rc.at(rc.marks[i].slot)
	}
	rc.marks = slices.DeleteFunc(rc.marks, func(m Marked) bool { return m.Replica == nil })
	return rc.marks, true
}
