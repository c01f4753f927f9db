package table

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"
)

const (
	nameColumns = 16
	// headroom keeps the lines above the table, which hold the URL, in sight.
	headroom = 6
)

func (t *Table) redraw(now time.Duration, lines []line) {
	columns, height := t.size()
	text := []string{fit("player", nameColumns) + " delivery     score rtt ms moves/s B/s up   down corrections"}
	shown := min(len(lines), max(0, height-headroom-4))
	for _, l := range lines[:shown] {
		text = append(text, fmt.Sprintf("%s %-12s %5d %6d %7.0f %6.0f %6.0f %3d %s", fit(l.Name, nameColumns), l.Delivery,
			l.Score, l.RTT.Round(time.Millisecond).Milliseconds(), l.moves, l.up, l.down, l.Corrections, causes(l.Causes)))
	}
	if shown < len(lines) {
		text = append(text, fmt.Sprintf("and %d more", len(lines)-shown))
	}
	text = append(text, summary(now, lines)...)

	var screen strings.Builder
	if t.drawn > 0 {
		fmt.Fprintf(&screen, "\r\x1b[%dA", t.drawn)
	}
	for _, s := range text {
		// A line that wrapped would throw off the count to go back up by.
		screen.WriteString(strings.TrimRight(fit(s, columns-1), " ") + "\x1b[K\n")
	}
	fmt.Fprint(t.out, screen.String(), "\x1b[J")
	t.drawn = len(text)
}

// fit cuts or pads text to so many columns of a terminal.
func fit(text string, columns int) string {
	for i, r := range text {
		if columnsOf(r) > columns {
			text = text[:i]
			break
		}
		columns -= columnsOf(r)
	}
	return text + strings.Repeat(" ", max(0, columns))
}

func columnsOf(r rune) int {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return 2
	}
	return 1
}
