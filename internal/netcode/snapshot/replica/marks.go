package replica

import "slices"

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
