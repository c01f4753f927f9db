package table

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/systems"
)

func TestAPipeGetsPlainLinesOfRates(t *testing.T) {
	var out strings.Builder
	table := New(&out, []Row{{Client: 1, Moves: 1000, Up: 9000}})
	table.Show(2*time.Second, []Row{
		{Client: 1, RTT: 100 * time.Millisecond, Moves: 1120, Up: 13000, Corrections: 1, Causes: map[systems.Causes]int{0: 1}},
		{Client: 2, RTT: 200 * time.Millisecond, Moves: 60, Down: 3000, Corrections: 2, Causes: map[systems.Causes]int{systems.CauseEffect: 2}},
	})
	assert.Equal(t, "2s: 2 players, rtt 150 ms, 90 moves/s, 2.0 kB/s up, 1.5 kB/s down, 3 corrections (effect 2, desync 1)\n", out.String())
}

func TestATerminalIsRedrawnInPlaceAndNeverOverflows(t *testing.T) {
	var out strings.Builder
	table := New(&out, nil)
	table.size = func() (int, int) { return 60, 12 }
	var rows []Row
	for i := range 10 {
		rows = append(rows, Row{Client: components.ClientID(i), Name: strings.Repeat("山", 16), Delivery: "immediate"})
	}
	table.Show(time.Second, rows)
	lines := strings.Split(strings.TrimSuffix(out.String(), "\x1b[K\n\x1b[J"), "\x1b[K\n")
	assert.Len(t, lines, 6)
	assert.True(t, strings.HasPrefix(lines[1], strings.Repeat("山", 8)+" immediate"), lines[1])
	assert.Equal(t, "and 8 more", lines[3])
	for _, line := range lines {
		assert.True(t, strings.HasPrefix(fit(line, 59), line), line)
	}

	out.Reset()
	table.Show(2*time.Second, nil)
	assert.True(t, strings.HasPrefix(out.String(), "\r\x1b[6A"))
}
