package world

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
)

// editLog is the edits that an owner's recent moves had, so that a shot is judged among them. Only the server keeps it.
type editLog struct {
	entries []loggedEdit
	// last is the level that was last made from them.
	last *editedLevel
}

// loggedEdit counts from the end of the move that made it, so a shot hits the wall that its own move removes.
type loggedEdit struct {
	Edit
	place       int
	from, until time.Duration
}

type editedLevel struct {
	edits   Edits
	under   *collision.Level
	overlay overlay
	level   *collision.Level
}

// NoteEdits records a character's edits after a move between two world times.
func (h *Views) NoteEdits(edits *Edits, from, to time.Duration) {
	log := &h.edits
	if len(log.entries) == 0 && edits.IsEmpty() {
		log.last = nil
		return
	}
	var logged uint64
	for i := range log.entries {
		switch entry := &log.entries[i]; {
		case entry.until != forever:
		case edits.List[entry.place].First == entry.First:
			entry.Edit = edits.List[entry.place]
			logged |= 1 << entry.place
		default:
			entry.until = from
		}
	}
	log.entries = slices.DeleteFunc(log.entries, func(entry loggedEdit) bool { return entry.until < to-remembered/2 })
	for place, e := range edits.All {
		if logged>>place&1 == 0 {
			log.entries = append(log.entries, loggedEdit{*e, place, to, forever})
		}
	}
}

// over returns a level, whose additions are a view, with the edits of a world time laid over it.
func (log *editLog) over(level *collision.Level, view *viewed, switches []collision.Switch, t time.Duration) collision.Moment {
	var edits Edits
	for i := range log.entries {
		if entry := &log.entries[i]; entry.from <= t && t < entry.until {
			edits.List[entry.place] = entry.Edit
			edits.Used |= 1 << entry.place
		}
	}
	if edits.IsEmpty() {
		return level.At(t, switches)
	}
	if log.last == nil || log.last.under != level || log.last.edits != edits {
		edited := &editedLevel{edits: edits, under: level, overlay: overlay{source: view, scenery: view.scenery, shapes: &view.scenery.shapes}}
		edited.overlay.lay(&edited.edits)
		edited.level = level.With(&edited.overlay)
		log.last = edited
	}
	return log.last.level.At(t, edits.switchOver(switches, new([]collision.Switch)))
}
