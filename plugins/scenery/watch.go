package scenery

import (
	"hash/crc32"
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
	// MaxWatched is how many zones a character is known to be in at once. It enters another when one is left.
	MaxWatched = 8
)

// These events are predicted, and reach the owner and the server. ID is zero for one of the level's zones.
type (
	// Entered comes in the first move that touches a zone.
	Entered struct {
		ID  components.NetID
		Tag uint16
	}
	// Left comes in the first move that does not, or once the zone is gone.
	Left Entered
)

// visit is a stay in one zone. The zero value is none.
type visit struct {
	zone Entered
	// name tells apart the level's zones.
	name uint32
}

func visitTo(z *collision.Zone) visit {
	return visit{Entered{z.ID, z.Tag}, crc32.ChecksumIEEE([]byte(z.Name))}
}

type visits struct {
	// A restored character enters its zones anew.
	in [MaxWatched]visit `save:"-"`
	// fresh has a bit for each that the last move began.
	fresh uint8 `save:"-"`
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
			if i := slices.Index(v.in[:], visitTo(z)); i >= 0 && v.fresh>>i&1 != 0 && !yield(z) {
				return
			}
		}
	}
}

type watching struct{}

func (watching) Build(app *ecs.App) error {
	state, entered, left := systems.Predicted[visits](app), systems.Event[Entered](app), systems.Event[Left](app)
	return systems.OnMove(app, systems.Finish, WatchStep, func(m *systems.Move) {
		var room [usual]*collision.Zone
		zones, v := crossed(m, room[:0]), state.Of(m)
		v.fresh = 0
		for i, old := range v.in {
			if old != (visit{}) && !slices.ContainsFunc(zones, func(z *collision.Zone) bool { return visitTo(z) == old }) {
				left.Emit(m, Left(old.zone))
				v.in[i] = visit{}
			}
		}
		for _, z := range zones {
			if free, now := slices.Index(v.in[:], visit{}), visitTo(z); free >= 0 && !slices.Contains(v.in[:], now) {
				entered.Emit(m, now.zone)
				v.in[free] = now
				v.fresh |= 1 << free
			}
		}
	})
}
