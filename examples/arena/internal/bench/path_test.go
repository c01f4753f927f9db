package bench

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPathWritesLengthsAndWalksThem(t *testing.T) {
	if _, err := processTime(); err != nil {
		t.Skip(err)
	}
	const island = "v 0 9 0\nv 0 9 4\nv 4 9 4\nv 4 9 0\nf -4 -3 -2 -1\n"
	level, lengths := write(t, "floor.obj", floor+island), filepath.Join(t.TempDir(), "lengths")
	got := figures(t, "path", level, write(t, "pairs", "0 0 0 6 0 8\n0 0 0 2 9 2\n"), lengths)
	assert.Equal(t, 1.0, got["walked"])
	assert.Equal(t, 0.5, got["complete"])
	assert.Positive(t, got["build_ms"])

	text, err := os.ReadFile(lengths)
	require.NoError(t, err)
	lines := strings.Fields(string(text))
	require.Len(t, lines, 2)
	length, err := strconv.ParseFloat(lines[0], 64)
	require.NoError(t, err)
	assert.InDelta(t, 10, length, 1e-3)
	assert.Equal(t, "-1", lines[1])

	assert.ErrorContains(t, Main([]string{"path", level}, io.Discard, io.Discard), "a level, its pairs and a file for the lengths")
	assert.ErrorContains(t, Main([]string{"path", level, write(t, "short", "1 2 3\n"), lengths}, io.Discard, io.Discard), "line 1: 3 values, want 6")
}
