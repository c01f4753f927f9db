package scenery

import (
	"fmt"
	"iter"
	"slices"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// WatchStep finds the zones that a move has entered and left, in systems.Finish.
	WatchStep = "scenery.watch"
	// MaxWatched is how many zones a character can be in at once. When it touches
	// more, Update returns an error, and each extra zone is entered once there is room.
	MaxWatched = 128
)

// These events are predicted, and reach the owner and the server. ID is zero for one of the level's zones.
type (
	// Entered comes in the first move that touches a zone.
	Entered struct {
		ID  components.NetID `net:"subject"`
		Tag uint16           `net:"subject"`
	}
	// Left comes in the first move that no longer touches the zone, or once the zone is gone. It also
	// comes when the character is respawned or despawned: see systems.Span.
	Left Entered
)

// visit identifies a zone that a character is in. The low 32 bits are the zone's
// network ID, or a checksum of its name and its level's if it belongs to the level. The tag follows.
type visit uint64

const (
	tagShift       = 32
	ofLevel  visit = 1 << 48
)

func visitTo(m *systems.Move, z *collision.Zone) visit {
	tag := visit(z.Tag) << tagShift
	if z.ID != 0 {
		return tag | visit(z.ID)
	}
	return tag | visit(checksum(m.LevelName(), z.Name)) | ofLevel
}

// checksum is FNV-1a over some names.
func checksum(names ...string) uint32 {
	const basis, prime = 2166136261, 16777619
	sum := uint32(basis)
	for _, name := range names {
		for i := range len(name) {
			sum = (sum ^ uint32(name[i])) * prime
		}
		sum *= prime
	}
	return sum
}

// zone returns what events say about the visited zone.
func (v visit) zone() Entered {
	if v&ofLevel != 0 {
		return Entered{Tag: uint16(v >> tagShift)}
	}
	return Entered{ID: components.NetID(v), Tag: uint16(v >> tagShift)}
}

// visits lists the zones that a character is in, oldest first. None of it is
// saved, so a restored character enters its zones anew.
type visits struct {
	// used has a bit for each pair of entries in use, so that the rest of the list costs a move nothing.
	used uint64 `net:"used" save:"-"`
	// count is the length of the list. The last move added the final fresh entries.
	count, fresh uint16 `save:"-"`
	// extra is by how many the zones that the last move touched were over MaxWatched.
	extra uint32            `save:"-"`
	in    [MaxWatched]visit `save:"-"`
}

// Watcher tells a step which zones its move has entered.
type Watcher struct{ state systems.StateHandle[visits] }

// Watch gives characters the events Entered and Left. Call it from a plugin's Build.
func Watch(app *ecs.App) Watcher {
	app.Include(watching{})
	return Watcher{systems.Predicted[visits](app)}
}

// Entered yields the zones that this move has entered. Ask in systems.Finish, after WatchStep.
func (w Watcher) Entered(m *systems.Move) iter.Seq[*collision.Zone] {
	return func(yield func(*collision.Zone) bool) {
		v := w.state.Of(m)
		if v.fresh == 0 {
			return
		}
		var room [usual]*collision.Zone
		for _, z := range crossed(m, room[:0]) {
			if slices.Contains(v.in[v.count-v.fresh:v.count], visitTo(m, z)) && !yield(z) {
				return
			}
		}
	}
}

type watching struct{}

func (watching) Build(app *ecs.App) error {
	state, entered, left := systems.Predicted[visits](app), systems.Event[Entered](app), systems.Event[Left](app)
	stays := systems.Span[Entered, Left]{
		Start: entered, End: left,
		EndOf: func(start Entered) Left { return Left(start) },
		Ongoing: func(e ecs.Entity, report func(Entered)) {
			if v := ecs.Get[visits](app, e); v != nil {
				for _, stay := range v.in[:v.count] {
					report(stay.zone())
				}
			}
		},
	}
	if err := systems.Pair(app, stays); err != nil {
		return err
	}
	return systems.OnMove(app, systems.Finish, WatchStep, func(m *systems.Move) {
		var zoneRoom [usual]*collision.Zone
		var visitRoom [usual]visit
		touched := visitRoom[:0]
		for _, z := range crossed(m, zoneRoom[:0]) {
			touched = append(touched, visitTo(m, z))
		}
		v := state.Of(m)
		v.leaveAllBut(m, touched, left)
		v.enter(m, touched, entered)
	})
}

// leaveAllBut ends the visits to zones that the move has not touched.
func (v *visits) leaveAllBut(m *systems.Move, touched []visit, left systems.EventHandle[Left]) {
	kept := v.in[:0]
	for _, old := range v.in[:v.count] {
		if slices.Contains(touched, old) {
			kept = append(kept, old)
		} else {
			left.Emit(m, Left(old.zone()))
		}
	}
	clear(v.in[len(kept):v.count])
	v.count, v.fresh = uint16(len(kept)), 0
}

// enter begins a visit to each touched zone that has none.
func (v *visits) enter(m *systems.Move, touched []visit, entered systems.EventHandle[Entered]) {
	for _, now := range touched {
		if v.count < MaxWatched && !slices.Contains(v.in[:v.count], now) {
			entered.Emit(m, now.zone())
			v.in[v.count] = now
			v.count++
			v.fresh++
		}
	}
	v.used = 1<<((v.count+1)/2) - 1
	if len(touched) > MaxWatched && v.extra == 0 {
		m.Fail(fmt.Errorf("it touches %d zones at once, over scenery.MaxWatched of %d: the rest have no Entered until it leaves some", len(touched), MaxWatched))
	}
	v.extra = uint32(max(len(touched)-MaxWatched, 0))
}
