package level

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestALevelIsListedAndDrawnWithItsTextAsText(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "maps"), 0o700))
	file, svg := filepath.Join(dir, "maps", "A.TMX"), filepath.Join(dir, "a.svg")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "set.tsx"), []byte(`<tileset name="set"/>`), 0o600))
	require.NoError(t, os.WriteFile(file, []byte(`<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
		<tileset firstgid="1" source="../set.tsx"/><layer width="2" height="1"><data encoding="csv">1,1</data></layer>
		<objectgroup><object id="1" name="&lt;script&gt;&#10;" type="sign"/></objectgroup></map>`), 0o600))

	var out bytes.Buffer
	require.NoError(t, Main([]string{"-json", file, "-plot", svg}, &out, io.Discard))
	var got report
	require.NoError(t, json.Unmarshal(out.Bytes(), &got))
	assert.Equal(t, 12, got.Triangles)
	assert.Equal(t, []string{"<script>\n", "sign"}, []string{got.Objects[0].Name, got.Objects[0].Class})
	drawn, err := os.ReadFile(svg)
	require.NoError(t, err)
	assert.NoError(t, xml.Unmarshal(drawn, new(struct{})))
	assert.Contains(t, string(drawn), "&lt;script&gt;")

	out.Reset()
	require.NoError(t, Main([]string{file}, &out, io.Discard))
	assert.Equal(t, 5, bytes.Count(out.Bytes(), []byte("\n")), out.String())
}

func TestNothingSolidIsNoError(t *testing.T) {
	for name, text := range map[string]string{"a.obj": "v 0 0 0", "a.gltf": `{"asset": {"version": "2.0"}, "nodes": [{}]}`} {
		file := filepath.Join(t.TempDir(), name)
		require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
		var out bytes.Buffer
		require.NoError(t, Main([]string{"-json", file}, &out, io.Discard))
		assert.Contains(t, out.String(), `"triangles":0,`)
		assert.Contains(t, out.String(), `"objects":[]`)
	}
}
