package world

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

const (
	// MaxPieces is how many bodies and zones can be in play at once.
	MaxPieces = 60_000
	// MaxSlots is above every slot.
	MaxSlots = MaxPieces + MaxEdits
	// A piece's number, which Movement.Deck holds, counts down from topNumber as its slot
	// counts up from zero. A level's own bodies count up from 1.
	topNumber = math.MaxUint16 - 1
)

// NumberOf returns the number of the piece in a slot, and SlotOf is its inverse.
func NumberOf(slot int) uint16 { return uint16(topNumber - slot) }

// SlotOf is the inverse of NumberOf.
func SlotOf(number uint16) int { return topNumber - int(number) }

// indexOf turns a slot into a level's index, and an index into a slot.
func indexOf(slot int) int { return topNumber - 1 - slot }

// Scenery is the bodies and zones that the server has made during play, as one end
// knows them. It is the additions of that end's level.
type Scenery struct {
	// InUse says that the app has the plugin, which sets the other exported fields.
	InUse     bool
	Meshes    []*collision.Mesh
	Materials []string
	// Reach is how far from its character an owner must know the scenery, in metres.
	Reach float64
	// Flights are by Form.Loose, less one. HolderPose says where this end draws a character.
	Flights    []Flight
	HolderPose func(character components.NetID) (collision.Pose, bool)

	world *World
	// now is the world time at this end, and advancedTo that of the last Advance.
	now, advancedTo time.Duration
	// tracks and latest are by slot. A free slot's track is nil.
	tracks []*Track
	latest []latest
	// keptFrom is the oldest snapshot for which every track still has its version.
	keptFrom        int64
	filings         filings
	shapes          shapeCache
	tree, looseTree geom.BoxTree
	busy, loose     []*Track
	// live counts the pieces, and hasWater says that any has ever been water.
	live     int
	hasWater bool
	// levelBodies counts the level's own bodies.
	levelBodies int
	// inFlight says that a client's queries are those of a loose object's flight.
	inFlight bool

	publishing
	editing
}

// InSlot returns a track, or nil.
func (s *Scenery) InSlot(slot int) *Track {
	if uint(slot) < uint(len(s.tracks)) {
		return s.tracks[slot]
	}
	return nil
}

// Track returns the track of a number, or nil if it has had no piece.
func (s *Scenery) Track(number uint16) *Track { return s.at(int(number) - 1) }

func (s *Scenery) at(index int) *Track {
	if k := s.InSlot(indexOf(index)); k != nil && k.Shape != nil {
		return k
	}
	return nil
}

// Slots returns a number above every slot.
func (s *Scenery) Slots() int { return len(s.tracks) }

// Len counts the pieces.
func (s *Scenery) Len() int { return s.live }

// SetTime says what world time it is, at this end.
func (s *Scenery) SetTime(now time.Duration) { s.now = now }

// Clear forgets every piece, as a client does when its connection ends.
func (s *Scenery) Clear() {
	clear(s.slots)
	*s = Scenery{
		InUse: s.InUse, Meshes: s.Meshes, Materials: s.Materials, Reach: s.Reach, Flights: s.Flights, HolderPose: s.HolderPose,
		world: s.world, levelBodies: s.levelBodies, editing: s.editing, filings: s.filings,
	}
}

// Check reports what is wrong with a piece.
func (s *Scenery) Check(c *components.Scenery) error {
	if uint(SlotOf(c.Number)) >= MaxSlots {
		return errRange
	}
	return s.CheckPiece(&c.Form, (*Motion)(&c.Motion))
}

var errRange = errors.New("it has a number that is out of range")

// CheckPiece is Check for a piece that has no number.
func (s *Scenery) CheckPiece(f *components.Form, m *Motion) error {
	zone := collision.Zone{Shape: f.Shape, Size: f.Size, Water: f.Water, Data: f.Data}
	switch {
	case int(f.Mesh) > len(s.Meshes) || int(f.Material) > len(s.Materials) || int(f.Loose) > len(s.Flights):
		return errRange
	case f.Loose != 0 && (f.Mesh != 0 || m.For > longestFlight || m.For%FlightStep != 0):
		return errors.New("it is loose, and has a mesh or a flight of the wrong length")
	case f.Mesh != 0 && f.Solid:
		return m.Validate()
	}
	return cmp.Or(zone.Validate(), m.Validate())
}

// FreeNumber returns a number for a new piece. It takes that of a piece which has only just gone if there is no other.
func (s *Scenery) FreeNumber() (uint16, error) {
	first := s.reservedSlots()
	limit := min(first+MaxPieces, topNumber-s.levelBodies)
	for len(s.vacant) > 0 {
		if slot := s.vacant[0]; slot < limit && s.tracks[slot] == nil {
			return NumberOf(slot), nil
		}
		s.vacant = s.vacant[1:]
	}
	if next := max(first, len(s.tracks)); next < limit {
		return NumberOf(next), nil
	}
	for n := 0; n < limit && first+s.live < limit; n++ {
		if s.searched = (s.searched + 1) % limit; s.searched >= first && !s.tracks[s.searched].IsLive() {
			return NumberOf(s.searched), nil
		}
	}
	return 0, fmt.Errorf("there are %d bodies and zones, which is the limit in a level with %d bodies of its own", s.live, s.levelBodies)
}

func (s *Scenery) trackFor(slot int) *Track {
	s.tracks = append(s.tracks, make([]*Track, max(0, slot+1-len(s.tracks)))...)
	if s.tracks[slot] == nil {
		s.tracks[slot] = &Track{Slot: slot, scenery: s, gone: -forever}
	}
	return s.tracks[slot]
}

func (s *Scenery) free(k *Track) {
	s.unfile(k)
	k.isBusy = false
	s.tracks[k.Slot] = nil
	if s.publishes {
		s.vacant = append(s.vacant, k.Slot)
	}
}

// Note makes a track say what a component does, which Check has passed. With
// smooth, the shift of a body that has been steered is hidden.
func (s *Scenery) Note(id components.NetID, c *components.Scenery, smooth bool) {
	k := s.trackFor(SlotOf(c.Number))
	isNew := !k.IsLive() || k.ID != id || k.form != c.Form
	if isNew {
		s.Remove(c.Number)
		s.live++
		k.object = s.shapes.of(s, &c.Form).on(k, id)
		k.ID = id
		k.chosenBy = 0
		s.noteSlot(id, k.Slot)
		s.noteLoose(k)
		k.motions = k.motions[:0]
		k.born, k.gone = -forever, forever // a client's time can go back
		if s.publishes {
			k.born, k.Built = s.now, c.Motion.Position
		}
		s.hasWater = s.hasWater || c.Form.Water
	}
	if motion := Motion(c.Motion); isNew || k.motions[len(k.motions)-1] != motion {
		if k.loose != nil && k.places != c.Places {
			k.motions, *k.loose = k.motions[:0], looseTrack{}
		}
		k.steer(motion, smooth && !isNew && k.form.Solid && k.loose == nil && k.places == c.Places)
		k.off = isOff(&k.form, &motion)
		from, to := s.window(k)
		if !isNew {
			from = min(s.now, motion.Since) // the box holds its past already
		}
		s.widen(k, k.bounds(from, to))
	}
	k.places = c.Places
	s.touch(k)
}

// Remove ends the piece that has a number, if any does.
func (s *Scenery) Remove(number uint16) {
	if k := s.Track(number); k.IsLive() {
		s.live--
		s.discredit(k)
		k.gone = s.now
		s.window(k)
		s.widen(k, k.filed)
		s.touch(k)
	}
}

// Erase is Remove, for the past too. It is for a client, whose time can go back, and for a change of level.
func (s *Scenery) Erase(number uint16) {
	if k := s.Track(number); k != nil {
		s.Remove(number)
		k.gone = -forever
	}
}

// Near implements collision.Additions.
func (s *Scenery) Near(dst []int, v collision.Volume, from, to time.Duration) []int {
	if s.inFlight {
		return s.dropUnbuilt(s, s.near(s, nil, dst, v, from, to), len(dst), to)
	}
	return s.near(s, nil, dst, v, from, to)
}

func (s *Scenery) bounds(index int, from, to time.Duration) (_ geom.Box, exists bool) {
	if k := s.at(index); k != nil && to >= k.born && from < k.gone && !k.off {
		return k.bounds(from, to), true
	}
	return geom.Box{}, false
}

func (s *Scenery) sample(index int) (Sample, bool) {
	if k := s.at(index); k.IsLive() {
		return Sample{k.Shape, k.ID, &k.motions[len(k.motions)-1], index}, true
	}
	return Sample{}, false
}

// Body implements collision.Additions. It also has a body that has just gone, for its riders' past.
func (s *Scenery) Body(index int) *collision.Body {
	if k := s.at(index); k != nil {
		return k.body
	}
	return nil
}

// Zone implements collision.Additions.
func (s *Scenery) Zone(index int) *collision.Zone {
	if k := s.at(index); k != nil {
		return k.zone
	}
	return nil
}

// Exists implements collision.Additions.
func (s *Scenery) Exists(index int, t time.Duration) bool { return s.at(index).exists(t) }

// Motion implements motor.Pieces.
func (s *Scenery) Motion(index int) *components.Motion {
	if k := s.at(index); k != nil {
		return (*components.Motion)(&k.motions[len(k.motions)-1])
	}
	return nil
}

// HasNews implements motor.Pieces. The server's own moves follow each change as it is made.
func (s *Scenery) HasNews() bool { return false }

// Believed implements motor.Pieces.
func (s *Scenery) Believed(int, time.Duration) (collision.Pose, bool) { return collision.Pose{}, false }

// BelievedNear implements motor.Pieces.
func (s *Scenery) BelievedNear(dst []int, _ collision.Volume, _ time.Duration) []int { return dst }
