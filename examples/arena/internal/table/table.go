// Package table shows the arena's connections in a terminal.
package table

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/systems"
)

// Row is one connection. Its counts run from its start.
type Row struct {
	Client components.ClientID
	// Name must be safe to print, as a game.Name is.
	Name, Delivery     string
	Score              int
	RTT                time.Duration
	Moves, Corrections uint64
	// Up is the bytes to the server, and Down those from it.
	Up, Down uint64
	// Causes counts corrections by cause. Only a client knows them.
	Causes map[systems.Causes]int
}

// Table redraws itself in place on a terminal. Anywhere else it prints one
// plain line of totals each time.
type Table struct {
	out io.Writer
	// size returns the terminal's size, and is nil if there is no terminal.
	size func() (width, height int)

	drawn  int
	last   map[components.ClientID]Row
	lastAt time.Duration
}

// New returns a table that writes to out, given the rows at time zero.
func New(out io.Writer, rows []Row) *Table {
	t := &Table{out: out}
	t.rates(0, rows)
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		t.size = func() (int, int) {
			width, height, _ := term.GetSize(int(file.Fd())) // zero if it is unknown
			return cmp.Or(width, 80), cmp.Or(height, 24)
		}
	}
	return t
}

// Interval is how often Show should be called.
func (t *Table) Interval() time.Duration {
	if t.size == nil {
		return 2 * time.Second
	}
	return 500 * time.Millisecond
}

// line is a Row with its counts turned into rates.
type line struct {
	Row
	moves, up, down float64
}

// Show draws the rows as they are at a time, with rates since the last call.
func (t *Table) Show(now time.Duration, rows []Row) {
	if lines := t.rates(now, rows); t.size == nil {
		fmt.Fprintln(t.out, strings.Join(summary(now, lines), ", "))
	} else {
		t.redraw(now, lines)
	}
}

func (t *Table) rates(now time.Duration, rows []Row) []line {
	seconds := max(now-t.lastAt, time.Millisecond).Seconds()
	lines, last := make([]line, len(rows)), t.last
	t.last, t.lastAt = make(map[components.ClientID]Row, len(rows)), now
	for i, row := range rows {
		before := last[row.Client]
		t.last[row.Client] = row
		lines[i] = line{
			Row:   row,
			moves: float64(row.Moves-before.Moves) / seconds,
			up:    float64(row.Up-before.Up) / seconds,
			down:  float64(row.Down-before.Down) / seconds,
		}
	}
	return lines
}

// summary is in two parts, each of which fits a narrow terminal.
func summary(now time.Duration, lines []line) []string {
	total := line{Row: Row{Causes: map[systems.Causes]int{}}}
	for _, l := range lines {
		total.RTT += l.RTT / time.Duration(len(lines))
		total.Corrections += l.Corrections
		total.moves = total.moves + l.moves
		total.up = total.up + l.up
		total.down = total.down + l.down
		for cause, n := range l.Causes {
			total.Causes[cause] += n
		}
	}
	traffic := fmt.Sprintf("%.0fs: %d players, rtt %d ms, %.0f moves/s, %.1f kB/s up, %.1f kB/s down",
		now.Seconds(), len(lines), total.RTT.Round(time.Millisecond).Milliseconds(), total.moves, total.up/1000, total.down/1000)
	corrections := fmt.Sprint(total.Corrections, " corrections")
	if len(total.Causes) > 0 {
		corrections += " (" + causes(total.Causes) + ")"
	}
	return []string{traffic, corrections}
}

// causes lists the commonest first.
func causes(counts map[systems.Causes]int) string {
	var parts []string
	for _, cause := range slices.SortedFunc(maps.Keys(counts), func(a, b systems.Causes) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	}) {
		parts = append(parts, fmt.Sprint(cause, " ", counts[cause]))
	}
	return strings.Join(parts, ", ")
}
