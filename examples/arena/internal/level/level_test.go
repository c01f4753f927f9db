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
	assert.Equal(t, 8, bytes.Count(out.Bytes(), []byte("\n")), out.String())
}

func TestEachLayerIsExplainedUnderTheGivenRules(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.tmx")
	require.NoError(t, os.WriteFile(file, []byte(`<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
		<tileset firstgid="1" name="set"/><layer name="art" width="2" height="1"><data encoding="csv">1,2</data></layer>
		<objectgroup name="Collision"><object id="1" width="8" height="8"/><object id="2" name="lift" width="8" height="8"/></objectgroup></map>`), 0o600))
	run := func(flags ...string) (got report, stderr string) {
		var out, warnings bytes.Buffer
		require.NoError(t, Main(append(flags, "-json", file), &out, &warnings))
		require.NoError(t, json.Unmarshal(out.Bytes(), &got))
		return got, warnings.String()
	}
	got, warnings := run()
	assert.Equal(t, []decision{{"left out", "the file says what collides", 2}}, got.Layers[0].Decisions)
	assert.Equal(t, []groupReport{{"Collision", 2, []decision{{"solid", `the name "Collision"`, 2}}}}, got.Groups)
	assert.Empty(t, warnings)

	got, warnings = run("-solid", "art,grund", "-zones", "set:1", "-platforms", "lift")
	assert.Equal(t, []decision{{"solid", `Rules.Solid "art"`, 1}, {"zone", `Rules.Zones "set:1"`, 1}}, got.Layers[0].Decisions)
	assert.Equal(t, []int{1, 1, 0}, []int{got.Platforms, got.Zones, got.Ladders})
	assert.Equal(t, "warning: Rules.Solid \"grund\" picks nothing\n", warnings)
}

func TestNothingSolidIsNoError(t *testing.T) {
	for name, text := range map[string]string{"a.obj": "v 0 0 0", "a.gltf": `{"asset": {"version": "2.0"}, "nodes": [{}]}`} {
		file := filepath.Join(t.TempDir(), name)
		require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
		var out bytes.Buffer
		require.NoError(t, Main([]string{"-json", file}, &out, io.Discard))
		assert.Contains(t, out.String(), `"triangles":0,`)
		assert.Contains(t, out.String(), `"objects":[]`)
		assert.Contains(t, out.String(), `"warnings":["nothing is solid`)
	}
}
