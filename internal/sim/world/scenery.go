package world

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Scenery is the bodies and zones that the server has made during play, as one end
// knows them. It is the additions of that end's level.
type Scenery struct {
	// InUse says that the app has the plugin, which sets the two lists.
	InUse     bool
	Meshes    []*collision.Mesh
	Materials []string

	now time.Duration
	// slots are by number, and tracks are all that they hold.
	slots  []*Track
	tracks []*Track
	// last is the slot that was last given out, and waters counts the zones of water.
	last, waters int
	// levelBodies counts the level's own, whose numbers come first.
	levelBodies int
	filing
}

func (s *Scenery) at(index int) *Track {
	if slot := index + 1 - FirstNumber; slot >= 0 && slot < len(s.slots) {
		return s.slots[slot]
	}
	return nil
}

// Track returns that of a number, or nil.
func (s *Scenery) Track(number uint16) *Track { return s.at(int(number) - 1) }

// SetTime says what world time it is, at this end.
func (s *Scenery) SetTime(now time.Duration) { s.now = now }

// FreeNumber returns one that no piece has had for a while.
func (s *Scenery) FreeNumber() (uint16, error) {
	if s.levelBodies >= FirstNumber {
		return 0, fmt.Errorf("the level has %d bodies, and leaves room for scenery only with %d or fewer", s.levelBodies, FirstNumber-1)
	}
	for range MaxPieces {
		s.last = (s.last + 1) % MaxPieces
		if number := uint16(FirstNumber + s.last); s.Track(number) == nil {
			return number, nil
		}
	}
	return 0, fmt.Errorf("there are %d bodies and zones, with those removed in the last %v, which is the limit", MaxPieces, remembered)
}

// Check reports what is wrong with a piece.
func (s *Scenery) Check(c *components.Scenery) error {
	f := &c.Form
	zone := collision.Zone{Shape: f.Shape, Size: f.Size, Water: f.Water, Data: f.Data}
	switch {
	case c.Number < FirstNumber || c.Number >= FirstNumber+MaxPieces || int(f.Mesh) > len(s.Meshes) || int(f.Material) > len(s.Materials):
		return errors.New("it has a number that is out of range")
	case f.Mesh != 0:
		return (*Motion)(&c.Motion).Validate()
	}
	return cmp.Or(zone.Validate(), (*Motion)(&c.Motion).Validate())
}

// formOf returns the form of a piece that Check has passed.
func (s *Scenery) formOf(id components.NetID, c *components.Scenery) form {
	if k := s.Track(c.Number); k != nil && k.ID == id && k.of == c.Form {
		return k.form
	}
	of := &c.Form
	f := form{of: *of, body: collision.Body{ID: id, OneWay: of.OneWay}}
	f.zone = collision.Zone{ID: id, Shape: of.Shape, Size: of.Size, Water: of.Water, Tag: of.Tag, Data: of.Data}
	half := geom.From(of.Size).Scale(0.5)
	switch {
	case !of.Solid:
		arm := geom.Vec{X: half.X, Z: geom.Max(half.X, half.Z)}.Len()
		reach := geom.Vec{X: arm, Y: geom.Max(half.X, half.Y), Z: arm}
		f.swept = geom.Box{Lo: reach.Neg(), Hi: reach}
		return f
	case of.Mesh != 0:
		f.body.Mesh = s.Meshes[of.Mesh-1]
	default:
		box := collision.Box(half.Neg().Vec3(), half.Vec3())
		if of.Material != 0 {
			box = box.WithMaterial(s.Materials[of.Material-1])
		}
		f.body.Mesh, _ = collision.NewMesh(box) // Check has bounded its size
	}
	f.swept = (*geom.Tree)(f.body.Mesh).Swept()
	return f
}

// Note makes a track say what a component does, which Check has passed. With
// smooth, the shift of a body that has been steered is hidden.
func (s *Scenery) Note(id components.NetID, c *components.Scenery, smooth bool) {
	k := s.Track(c.Number)
	isNew := k == nil || k.ID != id || k.gone != forever || k.of != c.Form
	if isNew {
		k = s.add(id, c, smooth)
	}
	if motion := Motion(c.Motion); isNew || k.motions[len(k.motions)-1] != motion {
		k.steer(motion, smooth && !isNew && k.of.Solid && k.places == c.Places)
		s.refile(k)
	}
	k.places = c.Places
}

func (s *Scenery) add(id components.NetID, c *components.Scenery, onClient bool) *Track {
	k := &Track{form: s.formOf(id, c), ID: id, scenery: s, index: int(c.Number) - 1, born: s.now, gone: forever}
	if onClient {
		k.born = -forever // a client's time can go back
	}
	k.follow(k)
	if old := s.at(k.index); old != nil {
		old.gone = -forever
	}
	slot := int(c.Number) - FirstNumber
	s.slots = append(s.slots, make([]*Track, max(0, slot+1-len(s.slots)))...)
	s.slots[slot] = k
	s.tracks = append(s.tracks, k)
	if k.of.Water {
		s.waters++
	}
	return k
}

// Advance begins a frame at a world time. It ends the tracks whose entities are gone.
func (s *Scenery) Advance(now time.Duration, alive func(components.NetID) bool) {
	s.now = now
	s.tracks = slices.DeleteFunc(s.tracks, func(k *Track) bool {
		if k.gone == forever && !alive(k.ID) {
			k.gone = now
			k.Sent = nil
		}
		// Time starts afresh on another server.
		forgotten := k.gone < now-remembered || k.gone != forever && k.gone > now+remembered
		if forgotten && s.at(k.index) == k {
			s.slots[k.index+1-FirstNumber] = nil
		}
		if forgotten && k.of.Water {
			s.waters--
		}
		return forgotten
	})
	s.fileIfDue()
}

// Piece returns a piece as a row has it, or nil for one that no honest server sends.
func (s *Scenery) Piece(id components.NetID, c *components.Scenery) *Piece {
	k := s.Track(c.Number)
	if k != nil && k.ID != id {
		k = nil
	}
	if k != nil && k.Sent != nil && k.Sent.motion == Motion(c.Motion) && k.Sent.of == c.Form {
		return k.Sent
	}
	if s.Check(c) != nil {
		return nil
	}
	p := &Piece{form: s.formOf(id, c), motion: Motion(c.Motion), index: int(c.Number) - 1}
	p.follow(&p.motion)
	if k != nil && k.gone == forever {
		k.Sent = p
	}
	return p
}

// Body implements overlay.Additions. It also has one that has just gone, for its riders' past.
func (s *Scenery) Body(index int) *collision.Body {
	if k := s.at(index); k != nil {
		return k.asBody()
	}
	return nil
}

// Zone implements overlay.Additions.
func (s *Scenery) Zone(index int) *collision.Zone {
	if k := s.at(index); k != nil {
		return k.asZone()
	}
	return nil
}

// Exists implements overlay.Additions.
func (s *Scenery) Exists(index int, t time.Duration) bool { return s.at(index).exists(t) }
