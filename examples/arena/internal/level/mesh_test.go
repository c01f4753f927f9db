package level

import (
	"bytes"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestThePlotShowsTheMeshAndPaths(t *testing.T) {
	file, svg := filepath.Join(t.TempDir(), "l.obj"), filepath.Join(t.TempDir(), "l.svg")
	const shapedLikeAnL = "v 0 0 0\nv 0 0 2\nv 10 0 2\nv 10 0 0\nv 8 0 2\nv 8 0 30\nv 10 0 30\nf 1 2 3 4\nf 5 6 7 3\n"
	require.NoError(t, os.WriteFile(file, []byte(shapedLikeAnL), 0o600))
	var warnings bytes.Buffer
	require.NoError(t, Main([]string{file, "-plot", svg, "-path", "1,0,1:9,0,29", "-path", "50,0,50:1,0,1"}, io.Discard, &warnings))
	drawn, err := os.ReadFile(svg)
	require.NoError(t, err)
	require.NoError(t, xml.Unmarshal(drawn, new(struct{})))
	assert.Contains(t, string(drawn), `class="mesh"`)
	assert.Equal(t, 1, strings.Count(string(drawn), `class="route"`))
	assert.Contains(t, string(drawn), `class="route" d="M 64.0,96.0 `, "the start, at 40 pixels a metre")
	assert.Contains(t, warnings.String(), "the start [50 0 50] is not on the navigation mesh")

	assert.ErrorContains(t, Main([]string{file, "-plot", svg, "-path", "1,0,1"}, io.Discard, io.Discard), "want two points")
	assert.ErrorContains(t, Main([]string{file, "-mesh"}, io.Discard, io.Discard), "need -plot")
}
